// Walls for tests, and what every answer about them must satisfy.
#pragma once

#include <gtest/gtest.h>

#include "kernels/narrow/collide.hpp"
#include "src/scene/shapes/mesh_build.hpp"
#include "tests/unit/solids_fixture.hpp"

namespace scree {

/// The corners are in the frame, and must outlive the result.
inline ConvexShape convex_polygon(const Vec3d* corners, Index count) {
  ConvexShape convex;
  convex.type = ShapeType::mesh;
  convex.vertices = {corners, count};
  for (Index i = 0; i < count; ++i) convex.bound = max(convex.bound, length(corners[i]));
  return convex;
}

using WallPoints = std::vector<ContactPoint>;

inline constexpr Vec3d upward{0, 0, 1};

inline void add_quad(TriangleSoup& soup, const Vec3d& a, const Vec3d& b, const Vec3d& c,
                     const Vec3d& d) {
  soup.push_back({a, b, c});
  soup.push_back({a, d, c});  // wound the other way, which must not matter
}

/// The triangles between `place(i, j)` for a grid of numbers.
template <class Place>
TriangleSoup sheet(int columns, int rows, const Place& place) {
  TriangleSoup soup;
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < rows; ++j)
      add_quad(soup, place(i, j), place(i + 1, j), place(i + 1, j + 1), place(i, j + 1));
  }
  return soup;
}

struct Walls : Solids {
  PlacedShape mesh(const TriangleSoup& soup) { return {add_mesh(soup, geometry).shape}; }

  PlacedShape revolved(const std::vector<ProfilePoint>& profile) {
    const Shape shape{.type = ShapeType::revolved,
                      .first_point = static_cast<Index>(geometry.profiles.size()),
                      .point_count = static_cast<Index>(profile.size())};
    geometry.profiles.insert(geometry.profiles.end(), profile.begin(), profile.end());
    return {shape};
  }

  /// As the hulls of a scene do.
  [[nodiscard]] bool holds_its_origin(const PlacedShape& solid) const {
    return level(solid, solid.pose.position) < -0.02;
  }

  /// In the order of their features.
  [[nodiscard]] WallPoints meet(const PlacedShape& solid, const PlacedShape& wall,
                                double reach) const {
    WallPoints found(200);
    ContactPoints points{host_span(found)};
    WallQuery query;
    const SharedShape named{wall.shape, wall.pose};
    scree::collide({}, view_of(geometry), solid, named, {}, {}, reach, query, points);
    EXPECT_LE(points.count, found.size());
    ContactPoints counted;
    scree::collide({}, view_of(geometry), solid, named, {}, {}, reach, query, counted);
    EXPECT_EQ(counted.count, points.count);
    found.resize(points.count);
    std::ranges::sort(found, {}, &ContactPoint::feature);
    EXPECT_EQ(std::ranges::adjacent_find(found, {}, &ContactPoint::feature), found.end());
    for (const ContactPoint& point : found) {
      EXPECT_LE(point.gap, reach);
      EXPECT_NEAR(length(point.normal), 1, 1e-9);
    }
    return found;
  }

  /// The nearest of all the polygons, to a solid that is clear of them. The wall is at the origin.
  template <class Polygons>
  [[nodiscard]] Separation nearest(const PlacedShape& solid, const Polygons& polygons,
                                   double reach) const {
    const ConvexShape convex = convex_of(view_of(geometry), solid, {});
    DistanceWorkspace work;
    Separation best{.distance = reach};
    for (const auto& polygon : polygons) {
      Box box;
      for (const Vec3d& corner : polygon) box = combine(box, {corner, corner});
      if (!intersect(box, box_around(convex.centre, convex.bound + best.distance))) continue;
      const Separation found =
          separation(convex, convex_polygon(polygon.data(), polygon.size()), best.distance, work);
      if (found.distance < best.distance) best = found;
      if (best.distance < 0) break;
    }
    return best;
  }

  /// Puts solids of all kinds near a wall at random, then up to it, and then a little into it. Each
  /// time, the least gap must be the distance to the polygons, and no point outside the solid.
  template <class Polygons>
  void expect_true_gaps(const PlacedShape& wall, const Polygons& polygons, const Box& region,
                        int trials, double tolerance) {
    const double reach = 0.3;
    int exact = 0;
    for (int done = 0; done < trials;) {
      PlacedShape solid{any(solid_types[done % 6]), {{}, orientation()}, uniform(0.3, 1)};
      for (int axis = 0; axis < 3; ++axis)
        solid.pose.position[axis] = uniform(region.low[axis], region.high[axis]);
      const Separation truth = nearest(solid, polygons, reach);
      if (!holds_its_origin(solid) || truth.distance < 0.01 || truth.distance > reach - 0.01)
        continue;
      const Vec3d start = solid.pose.position;
      for (double gap : {truth.distance, 0.0, -3 * tolerance}) {
        solid.pose.position = start - truth.normal * (truth.distance - gap);
        // A sharp corner may slip past a rim.
        const double clearance = gap < 0 ? nearest(solid, polygons, 0.01).distance : 0;
        if (clearance > 0) gap = clearance;
        const WallPoints found = meet(solid, wall, reach);
        // A corner that is pressed in may have a shorter way out. And a plane that goes on beneath
        // a hollow may come before the wall, but never makes an overlap.
        const double least = deepest_of(found).gap;
        EXPECT_LE(least, max(gap, 0.0) + tolerance) << "trial " << done;
        EXPECT_GE(least, min(gap, 0.0) - tolerance) << "trial " << done;
        exact += std::fabs(least - gap) <= tolerance ? 1 : 0;
        for (const ContactPoint& point : found) EXPECT_LT(level(solid, point.point), 0.003);
      }
      ++done;
    }
    EXPECT_GT(exact, 0.9 * 3 * trials);
  }
};

/// Those that touch, and push along a direction.
inline WallPoints pushing(const WallPoints& points, const Vec3d& normal, double tolerance = 1e-9) {
  WallPoints chosen;
  for (const ContactPoint& point : points) {
    if (std::fabs(point.gap) <= tolerance && length(point.normal - normal) <= tolerance)
      chosen.push_back(point);
  }
  return chosen;
}

inline Box extent_of(const WallPoints& points) {
  Box box;
  for (const ContactPoint& point : points) box = combine(box, {point.point, point.point});
  return box;
}

}  // namespace scree
