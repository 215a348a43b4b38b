#include "src/render/trace/prototypes.hpp"

#include <algorithm>

namespace scree::render {
namespace {

/// An ellipsoid is a scaled unit sphere, so it needs no triangles and is exact.
Prototype ellipsoid_prototype(const FormPart& part) {
  Prototype prototype{.pose = part.pose, .stretch = part.shape.size / 2.0};
  prototype.scene.add_spheres(std::array{RaySphere{{}, 1}});
  prototype.scene.finish();
  return prototype;
}

/// One prototype for all shapes of a form but its ellipsoids. It has no rims if `rim_radius` is 0.
Prototype main_prototype(const Form& form, double rim_radius) {
  double size = 1e-30;
  for (const Vec3d& point : outline_of(form)) size = max(size, length(point));

  std::vector<RaySphere> spheres;
  std::vector<RaySphere> capsule_ends;
  Facets flat;
  for (const FormPart& part : form) {
    const auto sphere_at = [&](double z) {
      return RaySphere{to_float(to_world(part.pose, {0, 0, z}) / size),
                       static_cast<float>(part.shape.radius / size)};
    };
    const ShapeType type = part.shape.type;
    const double half = part.shape.size.z / 2;
    if (type == ShapeType::sphere || (type == ShapeType::capsule && half == 0)) {
      spheres.push_back(sphere_at(0));
    } else if (type == ShapeType::capsule) {
      capsule_ends.insert(capsule_ends.end(), {sphere_at(-half), sphere_at(half)});
    } else if (type != ShapeType::ellipsoid) {
      Surface surface = triangles_of(part, 96);
      for (Vec3d& point : surface.points) point = point / size;
      add_facets(surface, type != ShapeType::convex, flat);
    }
  }
  std::vector<RaySphere> rim_ends;
  for (const auto& crease : flat.creases) {
    for (const Vec3f& end : crease)
      rim_ends.push_back({end, static_cast<float>(rim_radius / size)});
  }

  Prototype prototype{.stretch = {size, size, size}, .facets = std::move(flat.facets)};
  if (!spheres.empty()) prototype.scene.add_spheres(spheres);
  if (!capsule_ends.empty()) prototype.scene.add_capsules(capsule_ends);
  if (!prototype.facets.empty())
    prototype.facet_list = prototype.scene.add_facets(prototype.facets);
  if (!rim_ends.empty() && rim_radius > 0)
    prototype.rim_list = prototype.scene.add_capsules(rim_ends);
  prototype.scene.finish();
  return prototype;
}

}  // namespace

const std::vector<Prototype>& PrototypeCache::of(Index form, bool has_rims) {
  const auto entered = made_.try_emplace({form, has_rims});
  std::vector<Prototype>& prototypes = entered.first->second;
  if (!entered.second) return prototypes;
  const Form& parts = catalogue_.forms[form];
  for (const FormPart& part : parts) {
    if (part.shape.type == ShapeType::ellipsoid) prototypes.push_back(ellipsoid_prototype(part));
  }
  if (prototypes.size() < parts.size())
    prototypes.push_back(main_prototype(parts, has_rims ? rim_radius_ : 0));
  return prototypes;
}

std::vector<Vec3d> outline_of(const Form& form) {
  std::vector<Vec3d> points;
  for (const FormPart& part : form) {
    const Surface surface = triangles_of(part, 16);
    points.insert(points.end(), surface.points.begin(), surface.points.end());
  }
  std::vector<Vec3d> outline;
  for (int i = 0; i < 125 && !points.empty(); ++i) {
    const Vec3<int> steps{i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
    const Vec3d direction{1.0 * steps.x, 1.0 * steps.y, 1.0 * steps.z};
    const Vec3d furthest =
        std::ranges::max(points, {}, [&](const Vec3d& point) { return dot(point, direction); });
    if (std::find(outline.begin(), outline.end(), furthest) == outline.end())
      outline.push_back(furthest);
  }
  return outline;
}

}  // namespace scree::render
