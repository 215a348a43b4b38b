// Solids against planes, tanks and revolved walls.
#include "kernels/narrow/distance.hpp"
#include "tests/unit/walls_fixture.hpp"

namespace scree {
namespace {

const PlacedShape open_tank{{.type = ShapeType::tank, .size = {4, 6, 3}}};

TEST(Walls, EachSolidInATanksCornerTouchesThreeFaces) {
  Walls walls;
  for (int trial = 0; trial < 60; ++trial) {
    PlacedShape solid{walls.any(solid_types[trial % 6]), {{}, walls.orientation()}, 0.5};
    solid.pose.position = {2 - walls.extent(solid, {1, 0, 0}), walls.extent(solid, {0, -1, 0}) - 3,
                           walls.extent(solid, -upward)};
    const WallPoints found = walls.meet(solid, open_tank, 0.1);
    for (const Vec3d& normal : {upward, Vec3d{-1, 0, 0}, Vec3d{0, 1, 0}})
      EXPECT_FALSE(pushing(found, normal).empty());
    EXPECT_NEAR(deepest_of(found).gap, 0, 1e-12);
  }
}

TEST(Walls, LeastGapIsTheDistanceToATank) {
  const Vec3d corners[] = {{-2, -3, 0}, {2, -3, 0}, {2, 3, 0}, {-2, 3, 0}};
  TriangleSoup soup;
  add_quad(soup, corners[0], corners[1], corners[2], corners[3]);
  for (int i = 0; i < 4; ++i) {
    const Vec3d& next = corners[(i + 1) % 4];
    add_quad(soup, corners[i], next, next + upward * 3.0, corners[i] + upward * 3.0);
  }
  Walls().expect_true_gaps(open_tank, soup, {{-3, -4, -1}, {3, 4, 4}}, 300, 1e-4);
}

TEST(Walls, DistanceIsNegativeOnlyInASolidOrBehindAPlane) {
  const auto distance = [](const Shape& shape, const Vec3d& point) {
    return distance_within(Geometry{}, shape, point, infinity);
  };
  EXPECT_NEAR(distance(open_tank.shape, {1.5, 0, 1}), 0.5, 1e-15);
  EXPECT_NEAR(distance({.type = ShapeType::plane}, {7, 8, -2}), -2, 1e-15);
  EXPECT_NEAR(distance(Solids::box({4, 6, 3}), {1.5, 0, 0}), -0.5, 1e-15);
  EXPECT_NEAR(distance(Solids::round(ShapeType::cylinder, 1, 2), {4, 0, 5}), 5, 1e-15);
}

TEST(Walls, PlankLeansOnATanksRim) {
  // Its centre is outside, and its foot is inside and below the rim.
  const Quaternion turn = turned({}, {0, -0.5, 0});
  const Vec3d normal = rotate(turn, upward);
  const PlacedShape plank{Solids::box({3, 1, 0.1}),
                          {Vec3d{2, 0, 3} + rotate(turn, Vec3d{0.3, 0, 0.05}), turn}};
  const WallPoints found = Walls().meet(plank, open_tank, 0.05);
  EXPECT_EQ(found.size(), 2);
  const Box extent = extent_of(pushing(found, normal, 1e-7));
  EXPECT_LT(length(extent.high - extent.low - Vec3d{0, 1, 0}), 1e-6);
}

TEST(Walls, LeastGapIsTheDistanceToARevolvedWall) {
  const std::vector<std::vector<ProfilePoint>> profiles{
      {{0, -1}, {2, 1}},                           // a cone
      {{0.6, -1.5}, {0.6, -1}, {2, 0}, {2, 1.5}},  // a silo with a spout
      {{0, -1}, {1.5, -1}, {1.5, 1}, {0.7, 1}}};   // a drum with a hole
  for (const auto& profile : profiles) {
    // These facets stray from the wall by under 3e-4.
    constexpr int facets = 200;
    const TriangleSoup soup =
        sheet(facets, static_cast<int>(profile.size()) - 1, [&](int i, int j) {
          const double angle = 2 * pi * i / facets;
          return Vec3d{profile[j].r * std::cos(angle), profile[j].r * std::sin(angle),
                       profile[j].z};
        });
    Walls walls;
    walls.expect_true_gaps(walls.revolved(profile), soup, {{-2.5, -1, -2}, {2.5, 1, 2}}, 48, 5e-4);
  }
}

TEST(Walls, BoxInADrumRestsOnItsCorners) {
  Walls walls;
  const PlacedShape drum = walls.revolved({{0, -2}, {1.3, -2}, {1.3, 2}, {0, 2}});
  // Its corners are at x = 1.2 and y = ±0.5, so 1.3 from the axis.
  const WallPoints found = walls.meet({Solids::box({0.4, 1, 1}), {{1, 0, 0}}}, drum, 0.1);
  EXPECT_EQ(found.size(), 4);
  for (const double y : {-0.5, 0.5}) EXPECT_EQ(pushing(found, Vec3d{-1.2, y, 0} / 1.3).size(), 2);
}

TEST(Walls, ConeHoldsEachUprightSolidFromAllSides) {
  Walls walls;
  const PlacedShape cone = walls.revolved({{0, 0}, {3, 3}});
  const Vec3d slope = Vec3d{1, 0, -1} / std::sqrt(2.0);
  const Vec3d diagonal = Vec3d{0.5, 0.5, slope.z};
  for (const Shape& shape :
       {Shape{.radius = 0.5}, Shape{.type = ShapeType::ellipsoid, .size = {1, 0.6, 0.8}},
        Solids::box({1, 1, 0.5}), Solids::round(ShapeType::cylinder, 0.5, 1),
        Solids::round(ShapeType::capsule, 0.5, 1), walls.prism(6, 0.5, 1)}) {
    PlacedShape solid{shape};
    solid.pose.position.z =
        std::sqrt(2.0) * walls.extent(solid, shape.type == ShapeType::box ? diagonal : slope);
    Vec3d sum;
    for (const ContactPoint& point : walls.meet(solid, cone, 0.01)) {
      EXPECT_NEAR(point.gap, 0, 1e-9);
      EXPECT_NEAR(point.normal.z, -slope.z, 1e-9);
      sum += point.normal;
    }
    EXPECT_GT(sum.z, 1.4);
    EXPECT_LT(std::hypot(sum.x, sum.y), 1e-6);
  }
}

TEST(Walls, PlankLiesAcrossAPipesMouthAndAlongItsSide) {
  Walls walls;
  const PlacedShape pipe = walls.revolved({{1, -4}, {1, 0}});
  const WallPoints across = walls.meet({Solids::box({3, 0.2, 0.1}), {{0.2, 0, 0.05}}}, pipe, 0.02);
  EXPECT_EQ(pushing(across, upward, 1e-6).size(), across.size());
  EXPECT_LT(length(extent_of(across).low - Vec3d{-1, -0.1, 0}), 0.02);
  EXPECT_LT(length(extent_of(across).high - Vec3d{1, 0.1, 0}), 0.02);

  const WallPoints along = walls.meet({Solids::box({0.2, 1, 2}), {{1.1, 0.3, -2}}}, pipe, 0.01);
  EXPECT_EQ(along.size(), 2);
  const Box extent = extent_of(pushing(along, {1, 0, 0}, 1e-5));
  EXPECT_LT(length(extent.low - Vec3d{1, 0, -3}) + length(extent.high - Vec3d{1, 0, -1}), 1e-4);
}

}  // namespace
}  // namespace scree
