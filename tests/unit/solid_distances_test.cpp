// The distances of all pairs of solids, against brute force and geometry.
#include <gtest/gtest.h>

#include "tests/unit/solids_fixture.hpp"

namespace scree {
namespace {

struct SolidDistances : testing::Test, Solids {
  template <class Check>
  void for_all_pairs(int cases, const Check& check) {
    for (const ShapeType first : solid_types) {
      for (const ShapeType second : solid_types) {
        for (int i = 0; i < cases; ++i) {
          SCOPED_TRACE(testing::Message() << int(first) << " and " << int(second) << ", " << i);
          PlacedShape a{any(first), {direction() * 5.0, orientation()}, uniform(0.7, 1.3)};
          PlacedShape b{any(second), {{}, orientation()}, uniform(0.7, 1.3)};
          check(a, b, i);
        }
      }
    }
  }

  /// Moves a towards b, from afar.
  void set_gap(PlacedShape& a, const PlacedShape& b, double gap) const {
    const ContactPoint apart = deepest_of(collide(a, b, infinity));
    a.pose.position += apart.normal * (gap - apart.gap);
  }

  Quaternion quarter_turns() {
    Quaternion q;
    for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
      q = turned(q, axis * (static_cast<double>(engine() % 4) * pi / 2));
    }
    return q;
  }

  void expect_sound(const PlacedShape& a, const PlacedShape& b, double reach, double tolerance) {
    const std::vector<ContactPoint> points = collide(a, b, reach);
    ASSERT_TRUE(!points.empty() && points.size() <= 4);
    const ContactPoint deepest = deepest_of(points);
    EXPECT_NEAR(length(deepest.normal), 1, 1e-12);
    EXPECT_NEAR(deepest.gap, slab(a, b, deepest.normal), tolerance);
    EXPECT_NEAR(deepest.gap, widest_slab(a, b, deepest.normal), tolerance);
    EXPECT_NEAR(level(a, deepest.point), 0, 2e-3);
    EXPECT_NEAR(level(b, deepest.point - deepest.normal * deepest.gap), 0, 2e-3);
    for (const ContactPoint& point : points) {
      EXPECT_TRUE(point.normal == deepest.normal && point.gap <= reach);
      EXPECT_LT(level(a, point.point), 5e-3);
      EXPECT_LT(level(b, point.point - point.normal * point.gap), 5e-3);
      EXPECT_EQ(std::ranges::count(points, point.feature, &ContactPoint::feature), 1);
    }
  }
};

constexpr double gaps[] = {0.04, 1e-5, 1e-11, 0, -1e-11, -1e-5, -0.01};

TEST_F(SolidDistances, AreTheWidestSlabBetweenThem) {
  for_all_pairs(14, [&](PlacedShape& a, PlacedShape& b, int i) {
    set_gap(a, b, gaps[i % 7]);
    expect_sound(a, b, 0.05, 2e-8);
  });
}

TEST_F(SolidDistances, HoldForAlignedShapes) {
  for_all_pairs(14, [&](PlacedShape& a, PlacedShape& b, int i) {
    a.pose = {{i % 2 * 0.2, i % 3 * 2.0, 5}, quarter_turns()};
    b.pose.orientation = quarter_turns();
    set_gap(a, b, gaps[i % 7]);
    expect_sound(a, b, 0.05, 2e-8);
  });
}

TEST_F(SolidDistances, HoldForDeepOverlapsAndCoincidentShapes) {
  for_all_pairs(6, [&](PlacedShape& a, PlacedShape& b, int i) {
    a.pose.position = direction() * (0.04 * i);
    if (i == 0) a.pose = b.pose;
    if (i == 0 && a.shape.type == b.shape.type) a = b;
    expect_sound(a, b, 1, 1e-5);
  });
}

TEST_F(SolidDistances, DecideWhatIsWithinReach) {
  for_all_pairs(4, [&](PlacedShape& a, PlacedShape& b, int) {
    set_gap(a, b, 0.1);
    EXPECT_TRUE(collide(a, b, 0.1 - 1e-7).empty());
    EXPECT_FALSE(collide(a, b, 0.1 + 1e-7).empty());
  });
}

TEST_F(SolidDistances, AreTheSameFromEitherSideAtAnySizeAndPlace) {
  for_all_pairs(6, [&](PlacedShape& a, PlacedShape& b, int i) {
    set_gap(a, b, i % 2 == 0 ? 0.01 : -0.01);
    const ContactPoint first = deepest_of(collide(a, b, 0.05));
    const double factor = i < 3 ? 25e-6 : 10;
    const Pose far{{1e4, -1e4, 1e4}, orientation()};
    for (PlacedShape* solid : {&a, &b}) {
      solid->scale *= factor;
      solid->pose = far * Pose{solid->pose.position * factor, solid->pose.orientation};
    }
    const ContactPoint second = deepest_of(collide(b, a, 0.05 * factor));
    EXPECT_NEAR(second.gap, first.gap * factor, 1e-11 + 1e-8 * factor);
    EXPECT_LT(length(second.normal + rotate(far.orientation, first.normal)), 1e-4);
  });
}

TEST_F(SolidDistances, MatchGeometry) {
  const auto gap = [&](const Shape& a, const Pose& pose, const Shape& b, const Quaternion& q = {}) {
    return deepest_of(collide({a, pose}, {b, {{}, q}}, 10)).gap;
  };
  const Shape ball = round(ShapeType::sphere, 0.5, 0);
  const Shape cube = box({2, 2, 2});
  const Shape can = round(ShapeType::cylinder, 1, 2);
  const Shape pill = round(ShapeType::capsule, 0.25, 2);
  const Shape egg{.type = ShapeType::ellipsoid, .size = {6, 4, 2}};
  const Quaternion lying = turned({}, {pi / 2, 0, 0});
  EXPECT_NEAR(gap(ball, {{2, 3, 3}}, cube), 2.5, 1e-14);
  EXPECT_NEAR(gap(ball, {{2, 3, 3}}, box_hull({2, 2, 2})), 2.5, 1e-14);
  EXPECT_NEAR(gap(ball, {{0, 4, 5}}, can), 4.5, 1e-14);
  EXPECT_NEAR(gap(pill, {{0.75, 0, 0}, lying}, pill), 0.25, 1e-14);
  EXPECT_NEAR(gap(pill, {{}, lying}, pill), -0.5, 1e-14);
  EXPECT_NEAR(gap(can, {{2.5, 0, 0}, lying}, can), 0.5, 1e-9);
  EXPECT_NEAR(gap(egg, {{7, 0, 0}}, egg), 1, 1e-14);
  // Crossed edges of two cubes, each √2 from its centre.
  EXPECT_NEAR(gap(cube, {{0, 0, 3}, turned({}, {pi / 4, 0, 0})}, cube, turned({}, {0, pi / 4, 0})),
              3 - 2 * std::sqrt(2), 1e-14);
  // From x on an ellipse's long axis, within its evolute, the nearest points are off that axis.
  EXPECT_NEAR(gap(ball, {{1, 0, 0}}, egg), -0.5 - std::sqrt(1 - 1.0 / (9 - 1)), 1e-14);
}

}  // namespace
}  // namespace scree
