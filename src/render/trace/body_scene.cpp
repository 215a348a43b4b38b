#include "src/render/trace/body_scene.hpp"

#include <utility>

namespace scree::render {
namespace {

Vec3f blend(const std::array<Vec3f, 3>& vectors, const Vec3f& shares) {
  return vectors[0] * shares.x + vectors[1] * shares.y + vectors[2] * shares.z;
}

Vec3f facing(const Vec3f& normal, const Vec3f& side) {
  return unit(dot(normal, side) < 0 ? -normal : normal);
}

}  // namespace

void BodyScene::add(const PosedBody& posed, const Rgb& colour, bool has_rims) {
  const GroupInfo& info = prototypes_.catalogue().groups[posed.group];
  const Paint paint{posed.group, colour};
  if (info.form == no_index) {
    spheres_.push_back({space_.point(posed.pose.position), space_.span(posed.radius)});
    sphere_paints_.push_back(paint);
    return;
  }
  const double growth = info.kind == GroupInfo::Kind::grains ? posed.radius / info.radius : 1;
  for (const Prototype& prototype : prototypes_.of(info.form, has_rims)) {
    const Pose pose =
        posed.pose * Pose{prototype.pose.position * growth, prototype.pose.orientation};
    const Vec3d stretch = prototype.stretch * (growth / space_.unit);
    PrototypeInstance instance{&prototype, {}, static_cast<float>(stretch.x), paint};
    Transform transform;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d along;
      along[axis] = 1;
      along = rotate(pose.orientation, along);
      transform[axis] = to_float(along * stretch[axis]);
      instance.normal_axes[axis] = to_float(along * (stretch.x / stretch[axis]));
    }
    transform[3] = space_.point(pose.position);
    scene_.add_instance(prototype.scene, transform);
    instances_.push_back(instance);
  }
}

void BodyScene::add(const PosedBody& posed, const Surface& surface,
                    const std::vector<Rgb>& colours) {
  for (std::size_t i = 0; i < colours.size(); ++i) {
    Facet& facet = facets_.emplace_back();
    for (int k = 0; k < 3; ++k)
      facet.corners[k] =
          space_.point(to_world(posed.pose, surface.points[surface.triangles[i][k]]));
    facet_paints_.push_back({posed.group, colours[i]});
  }
}

void BodyScene::finish() {
  if (!facets_.empty()) facet_list_ = scene_.add_facets(std::exchange(facets_, {}));
  if (!spheres_.empty()) scene_.add_spheres(std::exchange(spheres_, {}));
  scene_.finish();
}

std::optional<SurfaceHit> BodyScene::first_hit(const Ray& ray) const {
  const std::optional<RayHit> hit = scene_.first_hit(ray);
  if (!hit) return std::nullopt;
  if (hit->instance == no_index) {
    const Vec3f normal = facing(hit->normal, -ray.direction);
    const std::vector<Paint>& paints = hit->list == facet_list_ ? facet_paints_ : sphere_paints_;
    return SurfaceHit{hit->distance, normal, normal, paints[hit->item]};
  }

  const PrototypeInstance& instance = instances_[hit->instance];
  const Vec3f normal = facing(blend(instance.normal_axes, hit->normal), -ray.direction);
  SurfaceHit surface_hit{hit->distance, normal, normal, instance.paint, instance.size};
  surface_hit.is_rim = hit->list == instance.prototype->rim_list;
  if (hit->list != instance.prototype->facet_list) return surface_hit;

  const Facet& facet = instance.prototype->facets[hit->item];
  const Vec3f shares{1 - hit->u - hit->v, hit->u, hit->v};
  surface_hit.smooth_normal =
      facing(blend(instance.normal_axes, blend(facet.normals, shares)), normal);
  for (int i = 0; i < 3; ++i) {
    if (facet.heights[i] > 0)
      surface_hit.to_crease =
          min(surface_hit.to_crease, shares[i] * facet.heights[i] * instance.size);
  }
  return surface_hit;
}

}  // namespace scree::render
