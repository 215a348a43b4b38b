#include "src/render/trace/crowd.hpp"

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

void Crowd::add(const Posed& posed, const Rgb& colour, bool has_rims) {
  const Actor& actor = moulds_.cast().actors[posed.group];
  const Paint paint{posed.group, colour};
  if (actor.form == no_index) {
    spheres_.push_back({space_.point(posed.pose.position), space_.span(posed.radius)});
    sphere_paints_.push_back(paint);
    return;
  }
  const double growth = actor.kind == Actor::Kind::grains ? posed.radius / actor.radius : 1;
  for (const Mould& mould : moulds_.of(actor.form, has_rims)) {
    const Pose pose = posed.pose * Pose{mould.pose.position * growth, mould.pose.orientation};
    const Vec3d stretch = mould.stretch * (growth / space_.unit);
    Casting casting{&mould, {}, static_cast<float>(stretch.x), paint};
    Transform transform;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d along;
      along[axis] = 1;
      along = rotate(pose.orientation, along);
      transform[axis] = to_float(along * stretch[axis]);
      casting.normal_axes[axis] = to_float(along * (stretch.x / stretch[axis]));
    }
    transform[3] = space_.point(pose.position);
    scene_.add_copy(mould.scene, transform);
    castings_.push_back(casting);
  }
}

void Crowd::add(const Posed& posed, const Surface& surface, const std::vector<Rgb>& colours) {
  for (std::size_t i = 0; i < colours.size(); ++i) {
    Facet& facet = facets_.emplace_back();
    for (int k = 0; k < 3; ++k)
      facet.corners[k] =
          space_.point(to_world(posed.pose, surface.points[surface.triangles[i][k]]));
    facet_paints_.push_back({posed.group, colours[i]});
  }
}

void Crowd::finish() {
  if (!facets_.empty()) facet_list_ = scene_.add_facets(std::exchange(facets_, {}));
  if (!spheres_.empty()) scene_.add_spheres(std::exchange(spheres_, {}));
  scene_.finish();
}

std::optional<Sighting> Crowd::first_hit(const Ray& ray) const {
  const std::optional<RayHit> hit = scene_.first_hit(ray);
  if (!hit) return std::nullopt;
  if (hit->copy == no_index) {
    const Vec3f normal = facing(hit->normal, -ray.direction);
    const std::vector<Paint>& paints = hit->list == facet_list_ ? facet_paints_ : sphere_paints_;
    return Sighting{hit->distance, normal, normal, paints[hit->item]};
  }

  const Casting& casting = castings_[hit->copy];
  const Vec3f normal = facing(blend(casting.normal_axes, hit->normal), -ray.direction);
  Sighting sighting{hit->distance, normal, normal, casting.paint, casting.size};
  sighting.is_rim = hit->list == casting.mould->rim_list;
  if (hit->list != casting.mould->facet_list) return sighting;

  const Facet& facet = casting.mould->facets[hit->item];
  const Vec3f shares{1 - hit->u - hit->v, hit->u, hit->v};
  sighting.smooth_normal = facing(blend(casting.normal_axes, blend(facet.normals, shares)), normal);
  for (int i = 0; i < 3; ++i) {
    if (facet.heights[i] > 0)
      sighting.to_crease = min(sighting.to_crease, shares[i] * facet.heights[i] * casting.size);
  }
  return sighting;
}

}  // namespace scree::render
