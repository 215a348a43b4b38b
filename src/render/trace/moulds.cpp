#include "src/render/trace/moulds.hpp"

#include <algorithm>

namespace scree::render {
namespace {

/// An ellipsoid is a scaled unit sphere, so it needs no triangles and is exact.
Mould ellipsoid_mould(const Figure& figure) {
  Mould mould{.pose = figure.pose, .stretch = figure.shape.size / 2.0};
  mould.scene.add_spheres(std::array{Globe{{}, 1}});
  mould.scene.finish();
  return mould;
}

/// One prototype for all shapes of a form but its ellipsoids. It has no rims if `rim_radius` is 0.
Mould main_mould(const Form& form, double rim_radius) {
  double size = 1e-30;
  for (const Vec3d& point : outline_of(form)) size = max(size, length(point));

  std::vector<Globe> spheres;
  std::vector<Globe> capsule_ends;
  Facets flat;
  for (const Figure& figure : form) {
    const auto globe_at = [&](double z) {
      return Globe{to_float(to_world(figure.pose, {0, 0, z}) / size),
                   static_cast<float>(figure.shape.radius / size)};
    };
    const ShapeType type = figure.shape.type;
    const double half = figure.shape.size.z / 2;
    if (type == ShapeType::sphere || (type == ShapeType::capsule && half == 0)) {
      spheres.push_back(globe_at(0));
    } else if (type == ShapeType::capsule) {
      capsule_ends.insert(capsule_ends.end(), {globe_at(-half), globe_at(half)});
    } else if (type != ShapeType::ellipsoid) {
      Surface surface = triangles_of(figure, 96);
      for (Vec3d& point : surface.points) point = point / size;
      add_facets(surface, type != ShapeType::convex, flat);
    }
  }
  std::vector<Globe> rim_ends;
  for (const auto& crease : flat.creases) {
    for (const Vec3f& end : crease)
      rim_ends.push_back({end, static_cast<float>(rim_radius / size)});
  }

  Mould mould{.stretch = {size, size, size}, .facets = std::move(flat.facets)};
  if (!spheres.empty()) mould.scene.add_spheres(spheres);
  if (!capsule_ends.empty()) mould.scene.add_capsules(capsule_ends);
  if (!mould.facets.empty()) mould.facet_list = mould.scene.add_facets(mould.facets);
  if (!rim_ends.empty() && rim_radius > 0) mould.rim_list = mould.scene.add_capsules(rim_ends);
  mould.scene.finish();
  return mould;
}

}  // namespace

const std::vector<Mould>& Moulds::of(Index form, bool has_rims) {
  const auto entered = made_.try_emplace({form, has_rims});
  std::vector<Mould>& moulds = entered.first->second;
  if (!entered.second) return moulds;
  const Form& figures = cast_.forms[form];
  for (const Figure& figure : figures) {
    if (figure.shape.type == ShapeType::ellipsoid) moulds.push_back(ellipsoid_mould(figure));
  }
  if (moulds.size() < figures.size())
    moulds.push_back(main_mould(figures, has_rims ? rim_radius_ : 0));
  return moulds;
}

std::vector<Vec3d> outline_of(const Form& form) {
  std::vector<Vec3d> points;
  for (const Figure& figure : form) {
    const Surface surface = triangles_of(figure, 16);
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
