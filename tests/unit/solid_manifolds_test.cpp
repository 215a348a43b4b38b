// Solids that rest on each other get manifolds that carry them, and that jitter does not change.
#include <gtest/gtest.h>

#include "tests/unit/solids_fixture.hpp"

namespace scree {
namespace {

const Quaternion lying = turned({}, {0, pi / 2, 0});

struct SolidManifolds : testing::Test, Solids {
  const PlacedShape floor{box({10, 10, 2}), {{0, 0, -1}}};

  PlacedShape jittered(PlacedShape solid, double jitter) {
    solid.pose.position += direction() * jitter;
    solid.pose.orientation = turned(solid.pose.orientation, direction() * jitter);
    return solid;
  }

  std::vector<ContactPoint> steady_manifold(const PlacedShape& a, const PlacedShape& b,
                                            double jitter) {
    std::vector<ContactPoint> first = collide(a, b, 0.01);
    for (int i = 0; i < 30; ++i) {
      const auto next = collide(jittered(a, jitter), jittered(b, jitter), 0.01);
      EXPECT_EQ(next.size(), first.size());
      for (size_t k = 0; k < std::min(next.size(), first.size()); ++k) {
        EXPECT_EQ(next[k].feature, first[k].feature);
        EXPECT_LT(length(next[k].point - first[k].point), 1e-4);
        EXPECT_LT(length(next[k].normal - first[k].normal), 1e-4);
      }
    }
    return first;
  }

  static void expect_points(const std::vector<ContactPoint>& points,
                            const std::vector<Vec3d>& expected, double tolerance = 1e-9) {
    EXPECT_EQ(points.size(), expected.size());
    for (const Vec3d& place : expected) {
      const auto is_there = [&](const ContactPoint& p) {
        return length(p.point - place) < tolerance;
      };
      EXPECT_EQ(std::ranges::count_if(points, is_there), 1)
          << place.x << " " << place.y << " " << place.z;
    }
  }
};

TEST_F(SolidManifolds, BricksRestOnTheCornersOfTheirOverlap) {
  for (const Shape& brick : {box({2, 1, 0.5}), box_hull({2, 1, 0.5})}) {
    for (const double shift : {0.0, 1.0}) {
      expect_points(
          steady_manifold({brick, {{shift, 0, 0.5}}}, {brick}, 1e-6),
          {{shift - 1, -0.5, 0.25}, {shift - 1, 0.5, 0.25}, {1, -0.5, 0.25}, {1, 0.5, 0.25}});
    }
  }
}

TEST_F(SolidManifolds, AllTwentySixNeighboursOfABrickKeepTheirManifolds) {
  const Pose wall{{100, 200, 30}, orientation()};
  for (const Shape& brick : {box({2, 1, 0.5}), box_hull({2, 1, 0.5})}) {
    for (int i = 0; i < 27; ++i) {
      const Vec3<int> cell{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
      if (dot(cell, cell) == 0) continue;
      SCOPED_TRACE(i);
      const Pose place{{cell.x * 2.0, cell.y * 1.0, cell.z * 0.5}};
      const auto points = steady_manifold({brick, wall * place}, {brick, wall}, 1e-12);
      EXPECT_EQ(points.size(), 8U >> dot(cell, cell));
      for (const ContactPoint& point : points) EXPECT_NEAR(point.gap, 0, 1e-12);
    }
  }
}

TEST_F(SolidManifolds, ATiltedBoxHasAllFourCornersWithinReach) {
  for (const Shape& cube : {box({1, 1, 1}), box_hull({1, 1, 1})}) {
    const PlacedShape a{cube, {{0, 0, 0.6}, turned({}, {0.05, 0.03, 0.4})}};
    std::vector<Vec3d> corners;
    for (const double x : {-0.5, 0.5}) {
      for (const double y : {-0.5, 0.5}) corners.push_back(to_world(a.pose, {x, y, -0.5}));
    }
    const auto points = collide(a, floor, 0.2);
    expect_points(points, corners);
    for (const ContactPoint& point : points) EXPECT_NEAR(point.gap, point.point.z, 1e-14);
    std::erase_if(corners, [](const Vec3d& corner) { return corner.z > 0.1; });
    expect_points(collide(a, floor, 0.1), corners);
  }
}

TEST_F(SolidManifolds, RodsLieOnBothEnds) {
  for (const ShapeType type : {ShapeType::cylinder, ShapeType::capsule}) {
    const Shape rod = round(type, 0.5, 2);
    expect_points(steady_manifold({rod, {{0, 0, 0.5}, lying}}, floor, 1e-7),
                  {{-1, 0, 0}, {1, 0, 0}});
    expect_points(steady_manifold(floor, {rod, {{0, 0, 0.5}, lying}}, 1e-7),
                  {{-1, 0, 0}, {1, 0, 0}});
    expect_points(steady_manifold({rod, {{4.5, 0, 0.5}, lying}}, floor, 1e-7),
                  {{3.5, 0, 0}, {5, 0, 0}});
    expect_points(steady_manifold({rod, {{0.5, 0, 1}, lying}}, {rod, {{}, lying}}, 1e-7),
                  {{-0.5, 0, 0.5}, {1, 0, 0.5}}, 1e-5);
    expect_points(steady_manifold({rod, {{1, 0, 0}, turned({}, {1, 0, 0})}}, {rod}, 1e-7),
                  {{0.5, 0, 0}}, 1e-5);
  }
}

TEST_F(SolidManifolds, ACylinderStandsOnFourPointsThatTurnWithIt) {
  const Shape can = round(ShapeType::cylinder, 1, 1);
  const PlacedShape a{can, {{0, 0, 0.5}, turned({}, {0, 0, 0.3})}};
  const Vec3d x = rotate(a.pose.orientation, Vec3d{1, 0, 0});
  const Vec3d y = rotate(a.pose.orientation, Vec3d{0, 1, 0});
  expect_points(steady_manifold(a, floor, 1e-6), {x, y, -x, -y});
  expect_points(steady_manifold(a, {can, {{0, 0, -0.5}, a.pose.orientation}}, 1e-6),
                {x, y, -x, -y});
}

TEST_F(SolidManifolds, ManySidedOverlapsKeepFourPointsAroundTheirCentre) {
  const Quaternion twist = turned({}, {0, 0, pi / 4});
  for (const Shape& shape :
       {box({1, 1, 1}), prism(6, 1, 1), prism(20, 1, 1), round(ShapeType::cylinder, 1, 1)}) {
    const auto points = steady_manifold({shape, {{0, 0, 1}, twist}}, {shape}, 1e-6);
    EXPECT_EQ(points.size(), 4U);
    for (int i = 0; i < 36; ++i) {
      const Vec3d outwards{std::cos(i * pi / 18), std::sin(i * pi / 18), 0};
      EXPECT_TRUE(std::ranges::any_of(
          points, [&](const ContactPoint& p) { return dot(p.point, outwards) > 0.3; }));
    }
  }
}

TEST_F(SolidManifolds, AWedgeStandsOnBothEndsOfItsEdge) {
  // Its end faces are nearer to level than those beside the edge.
  const Shape wedge =
      hull({{-1, 0, 0}, {1, 0, 0}, {-3, 0.1, 1}, {3, 0.1, 1}, {-3, -0.2, 1}, {3, -0.2, 1}});
  expect_points(steady_manifold({wedge}, floor, 1e-6), {{-1, 0, 0}, {1, 0, 0}});
}

TEST_F(SolidManifolds, ASmallBoxStandsAnywhereNearTheRimOfADisc) {
  const PlacedShape disc{round(ShapeType::cylinder, 1, 0.2), {{0, 0, -0.1}}};
  for (int i = 0; i < 40; ++i) {
    const Vec3d place{0.99 * std::cos(i), 0.99 * std::sin(i), 0.005};
    EXPECT_EQ(collide({box({0.01, 0.01, 0.01}), {place}}, disc, 1e-4).size(), 4U);
  }
}

}  // namespace
}  // namespace scree
