// Solids against meshes: flat ones against the plane, and others against all their triangles.
#include "kernels/narrow/distance.hpp"
#include "tests/unit/walls_fixture.hpp"

namespace scree {
namespace {

PlacedShape sphere_at(double radius, const Vec3d& centre) { return {{.radius = radius}, {centre}}; }

/// Squares of side 5 about the origin: regular, random, of slivers, and with T-junctions.
std::vector<TriangleSoup> floors(Walls& walls) {
  std::vector<Vec3d> shaken(25 * 25);
  for (Vec3d& shift : shaken) shift = {walls.uniform(-0.05, 0.05), walls.uniform(-0.05, 0.05), 0};
  const auto regular = [](int i, int j) { return Vec3d{i / 4.8 - 2.5, j / 4.8 - 2.5, 0}; };
  TriangleSoup seamed = sheet(1, 7, [](int i, int j) { return Vec3d{2.5 * i, j / 1.4 - 2.5, 0}; });
  add_quad(seamed, {-2.5, -2.5, 0}, {0, -2.5, 0}, {0, 2.5, 0}, {-2.5, 2.5, 0});
  return {sheet(24, 24, regular),
          sheet(24, 24, [&](int i, int j) { return regular(i, j) + shaken[25 * i + j]; }),
          sheet(1, 500,
                [](int i, int j) {
                  return Vec3d{5 * i - 2.5, j / 100.0 - 2.5, 0};
                }),
          seamed};
}

void expect_same(const WallPoints& found, const WallPoints& expected, double tolerance) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    EXPECT_EQ(found[i].feature, expected[i].feature);
    EXPECT_NEAR(found[i].gap, expected[i].gap, tolerance);
    EXPECT_LE(length(found[i].normal - expected[i].normal), tolerance);
  }
}

/// The floor lies at `pose` within its mesh.
void expect_plane(Walls& walls, const TriangleSoup& soup, const Pose& pose, double tolerance) {
  const PlacedShape mesh = walls.mesh(soup);
  for (int trial = 0; trial < 48; ++trial) {
    const Vec3d side = trial % 5 == 0 ? -upward : upward;
    const PlacedShape plane{{.type = ShapeType::plane, .normal = side}, pose};
    const Quaternion turn =
        trial % 12 < 6 ? walls.orientation() : turned({}, upward * walls.uniform(0, 7));
    PlacedShape solid{walls.any(solid_types[trial % 6]), {{}, turn}, 0.3};
    // Over a vertex, over an edge, or anywhere.
    Vec3d place{walls.uniform(-1, 1), walls.uniform(-1, 1), 0};
    place = scale(place, {trial % 7 < 4 ? 0.0 : 1.0, trial % 7 < 2 ? 0.0 : 1.0, 0});
    const double gaps[] = {0, 0.02, -0.002, 0};
    solid.pose.position = place + side * (walls.extent(solid, -side) + gaps[trial / 12]);
    solid.pose = pose * solid.pose;
    WallPoints expected = walls.meet(solid, plane, 0.05);
    if (solid.shape.type == ShapeType::sphere) expected[0].feature = hash_ids(0, 1);
    SCOPED_TRACE(trial);
    expect_same(walls.meet(solid, mesh, 0.05), expected, tolerance);
  }
}

TEST(Meshes, FlatOnesActAsThePlane) {
  Walls walls;
  for (const TriangleSoup& soup : floors(walls)) expect_plane(walls, soup, {}, 1e-15);
}

TEST(Meshes, FlatOnesActAsThePlaneWhenTiltedAndRoundedOrFarAway) {
  Walls walls;
  for (const bool is_rounded : {true, false}) {
    for (TriangleSoup soup : floors(walls)) {
      const Pose pose{walls.direction() * (is_rounded ? 20 : 1e4), walls.orientation()};
      for (auto& triangle : soup) {
        for (Vec3d& corner : triangle) {
          corner = to_world(pose, corner);
          if (is_rounded) corner = to_double(to_float(corner));
        }
      }
      expect_plane(walls, soup, pose, is_rounded ? 2e-6 : 1e-10);
    }
  }
}

TriangleSoup hills(int cells) {
  return sheet(cells, cells, [&](int i, int j) {
    const double x = 6.0 * i / cells - 3;
    const double y = 6.0 * j / cells - 3;
    return Vec3d{x, y, 0.6 * std::sin(1.5 * x) * std::cos(1.1 * y)};
  });
}

TriangleSoup litter(Walls& walls, int count) {
  TriangleSoup soup(count);
  for (auto& triangle : soup) {
    const Vec3d centre = walls.direction() * walls.uniform(0, 3);
    for (Vec3d& corner : triangle) corner = centre + walls.direction();
  }
  return soup;
}

TEST(Meshes, LeastGapIsTheDistanceToTheNearestTriangle) {
  Walls walls;
  for (const TriangleSoup& soup : {hills(5), hills(20), litter(walls, 25)})
    walls.expect_true_gaps(walls.mesh(soup), soup, {{-3.5, -3.5, -1}, {3.5, 3.5, 1}}, 90, 1e-4);
}

TEST(Meshes, DistanceOfAPointIsThatToTheNearestTriangle) {
  Walls walls;
  for (const TriangleSoup& soup : {hills(8), litter(walls, 60)}) {
    const Shape shape = walls.mesh(soup).shape;
    for (int trial = 0; trial < 60; ++trial) {
      const Vec3d point = walls.direction() * walls.uniform(0, 6);
      const double truth = walls.nearest(sphere_at(0, point), soup, 100).distance;
      const Geometry geometry = view_of(walls.geometry);
      EXPECT_NEAR(distance_within(geometry, shape, point, infinity), truth, 1e-6);
      EXPECT_NEAR(min(distance_within(geometry, shape, point, 0.5), 0.5), min(truth, 0.5), 1e-6);
    }
  }
}

/// The surface that a line of points (x, z) sweeps from y = -2 to 2.
TriangleSoup swept(const std::vector<ProfilePoint>& line) {
  return sheet(static_cast<int>(line.size()) - 1, 16, [&](int i, int j) {
    return Vec3d{line[i].r, j / 4.0 - 2, line[i].z};
  });
}

TEST(Meshes, ChannelHoldsASphereByFloorAndSides) {
  Walls walls;
  const PlacedShape channel = walls.mesh(swept({{-0.5, 2}, {-0.5, 0}, {0.5, 0}, {0.5, 2}}));
  const WallPoints found = walls.meet(sphere_at(0.5, {0, 0.25, 0.5}), channel, 0.4);
  EXPECT_EQ(found.size(), 3);
  for (const Vec3d& normal : {upward, Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}})
    EXPECT_EQ(pushing(found, normal).size(), 1);
}

TEST(Meshes, BoxThatOverhangsARimRestsOnItAndOnTwoCorners) {
  Walls walls;
  for (const TriangleSoup& soup : {swept({{-2, 0}, {0, 0}}), swept({{-2, 0}, {0, 0}, {0, -1}})}) {
    const PlacedShape table = walls.mesh(soup);
    for (const double gap : {0.0, 1e-4, -1e-4}) {
      const PlacedShape box{Solids::box({1, 2.2, 0.4}), {{-0.2, 0.03, 0.2 + gap}}};
      const WallPoints found = walls.meet(box, table, 0.1);
      EXPECT_EQ(found.size(), 4);
      const Box extent = extent_of(pushing(found, upward, 1.1e-4));
      EXPECT_LT(length(extent.low - Vec3d{-0.7, -1.07, gap}), 1e-3);
      EXPECT_LT(length(extent.high - Vec3d{0, 1.13, gap}), 1e-3);
    }
    const WallPoints found = walls.meet(sphere_at(0.5, {0.3, 0.5, 0.4}), table, 0.4);
    EXPECT_EQ(found.size(), 1);
    EXPECT_EQ(pushing(found, {0.6, 0, 0.8}).size(), 1);
  }
}

TEST(Meshes, BoxMeetsARampBeforeItGetsThere) {
  Walls walls;
  const PlacedShape ramp = walls.mesh(swept({{-3, 0}, {0, 0}, {4, 3}}));
  const WallPoints found = walls.meet({Solids::box({1, 1, 1}), {{-0.55, 0.1, 0.5}}}, ramp, 0.1);
  EXPECT_EQ(found.size(), 6);
  EXPECT_EQ(pushing(found, upward).size(), 4);
  for (const ContactPoint& point : found) {
    if (point.normal == upward) continue;
    EXPECT_LT(length(point.normal - Vec3d{-0.6, 0, 0.8}), 1e-12);
    EXPECT_NEAR(point.gap, 0.05 * 0.6, 1e-12);
  }
}

TEST(Meshes, BoxThatHasSunkInALittleDoesNotFeelARibBeneathTheFloor) {
  Walls walls;
  TriangleSoup soup = swept({{-3, 0}, {0, 0}, {3, 0}});
  for (const auto& triangle : swept({{0, 0}, {0, -1}})) soup.push_back(triangle);
  const PlacedShape floor = walls.mesh(soup);
  for (const double x : {-0.55, -0.5, -0.49, 0.0}) {
    const WallPoints found = walls.meet({Solids::box({1, 1, 1}), {{x, 0.1, 0.499}}}, floor, 0.1);
    EXPECT_EQ(found.size(), 4);
    EXPECT_EQ(pushing(found, upward, 0.0011).size(), 4);
  }
}

TEST(Meshes, SlightBumpsTripNothing) {
  Walls walls;
  const PlacedShape floor = walls.mesh(sheet(20, 20, [](int i, int j) {
    return Vec3d{i / 5.0 - 2, j / 5.0 - 2, 5e-4 * std::sin(7 * i + 3 * j * j)};
  }));
  for (int trial = 0; trial < 30; ++trial) {
    PlacedShape solid{
        walls.any(solid_types[trial % 6]), {{}, turned({}, upward * walls.uniform(0, 7))}, 0.4};
    solid.pose.position = {walls.uniform(-1, 1), walls.uniform(-1, 1),
                           walls.extent(solid, -upward)};
    const WallPoints found = walls.meet(solid, floor, 0.05);
    EXPECT_FALSE(found.empty());
    for (const ContactPoint& point : found) EXPECT_LT(length(point.normal - upward), 0.07);
  }
}

TEST(Meshes, FineGrainsDoNotLeakBetweenSliversFarAway) {
  Walls walls;
  PlacedShape floor = walls.mesh(floors(walls)[2]);
  floor.pose = {{1e4, -3e3, 500}, walls.orientation()};
  const PlacedShape plane{{.type = ShapeType::plane}, floor.pose};
  for (int trial = 0; trial < 100; ++trial) {
    PlacedShape solid{walls.any(solid_types[1 + trial % 5]), {{}, walls.orientation()}, 25e-6};
    solid.pose.position = {walls.uniform(-2, 2), trial / 100.0, walls.extent(solid, -upward)};
    solid.pose = floor.pose * solid.pose;
    expect_same(walls.meet(solid, floor, 5e-6), walls.meet(solid, plane, 5e-6), 1e-15);
  }
}

TEST(Meshes, FineCurvesGiveFewPoints) {
  Walls walls;
  const PlacedShape bowl = walls.mesh(sheet(60, 60, [](int i, int j) {
    const Vec3d flat{i / 50.0 - 0.6, j / 50.0 - 0.6, 0};
    return flat + upward * (dot(flat, flat) / 4);
  }));
  for (const double z : {0.2, -0.2}) {
    const std::size_t points = walls.meet(sphere_at(0.2, {0.013, 0.004, z}), bowl, 0.1).size();
    EXPECT_TRUE(points >= 1 && points <= 4) << points;
  }
  const PlacedShape box{Solids::box({0.6, 0.6, 0.2}), {{0, 0, 0.145}}};
  const WallPoints found = walls.meet(box, bowl, 0.05);
  EXPECT_LE(found.size(), 16);
  EXPECT_LT(length(extent_of(found).high - extent_of(found).low - Vec3d{0.6, 0.6, 0}), 1e-9);
}

TEST(Meshes, UselessTrianglesAreCountedAndSkipped) {
  const Vec3d a{0, 0, 0};
  const Vec3d b{2, 0, 0};
  const Vec3d c{0, 1, 0};
  const Vec3d middle{1, -0.0, 0};
  // A tetrahedron with one face split, and a triangle without area to close the T-junction.
  TriangleSoup soup{{a, b, c},           {a, c, upward}, {b, c, upward}, {a, middle, upward},
                    {middle, b, upward}, {a, middle, b}, {a, a, c},      {c, b, a}};
  HostGeometry geometry;
  const BuiltMesh built = add_mesh(soup, geometry);
  EXPECT_EQ(built.zero_area, 2);
  EXPECT_EQ(built.duplicates, 1);
  EXPECT_EQ(built.shape.face_count, 5);
  EXPECT_EQ(built.shape.point_count, 5);
  EXPECT_EQ(built.shape.bound, 2);
  EXPECT_TRUE(built.is_closed);
  soup.erase(soup.begin() + 1);
  EXPECT_FALSE(add_mesh(soup, geometry).is_closed);
  EXPECT_EQ(add_mesh({{a, a, a}}, geometry).shape.face_count, 0);
}

}  // namespace
}  // namespace scree
