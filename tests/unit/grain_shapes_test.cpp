// Grains that are not spheres, or whose sizes follow a sieve curve: placing and drawing them.
#include <algorithm>

#include "src/scene/shapes/surface.hpp"
#include "src/setup/population.hpp"
#include "src/setup/slot_filling.hpp"
#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

const std::string brick_shape = "shape = { type = 'box', size = [0.02, 0.04, 0.04] }\n";
const std::string glass_grains = "[grains.g]\nmaterial = 'glass'\n";

std::string filling_a_cube(int count, double side = 1) {
  const std::string length = std::to_string(side);
  return glass_grains + "count = " + std::to_string(count) +
         "\nregion = { type = 'box', min = [0, 0, 0], max = [" + length + ", " + length + ", " +
         length + "] }\n";
}

Population population_of(const std::string& text) {
  return populate(scene_with(text), Communicator{});
}

TEST(ShapedGrains, AreCentredOnTheirMassWithinTheLeastSphere) {
  const Scene scene = scene_with(
      filling_a_cube(1) +
      "shape = [{ type = 'box', size = [2, 2, 1] }, { type = 'box', size = [2, 2, 3], position = "
      "[0, 0, 2] }]");
  const GrainShape& shape = *scene.grains[0].shape;
  EXPECT_EQ(shape.parts[0].pose.position, (Vec3d{0, 0, -1.5}));
  EXPECT_DOUBLE_EQ(shape.radius, root(6.0));
  EXPECT_DOUBLE_EQ(shape.fullness * sphere_volume(shape.radius), 16);
  EXPECT_DOUBLE_EQ(shape.inertia.z.z, 8.0 / 12 / 6);
  EXPECT_FALSE(
      scene_with(filling_a_cube(1) + "shape = [{ type = 'sphere', radius = 1 }]").grains[0].shape);
}

TEST(ShapedGrains, AreScaledWeighedAndTurnedEveryWayAlike) {
  const Population all = population_of(filling_a_cube(2000, 2) + brick_shape + "scale = [1, 2]");
  double mass = 0;
  Vec3d mean;
  Vec3d mean_square;
  for (const Grain& grain : all.grains) {
    const double factor = grain.radius / 0.03;
    ASSERT_TRUE(factor >= 1 && factor <= 2);
    mass += 2500 * 32e-6 * factor * factor * factor;
    const Vec3d axis = rotate(grain.orientation, Vec3d{0.6, 0, 0.8});
    mean += axis / 2000.0;
    mean_square += scale(axis, axis) / 2000.0;
  }
  EXPECT_NEAR(all.census.groups[0].mass / mass, 1, 1e-12);
  EXPECT_LT(length(mean), 0.06);
  EXPECT_LT(length(mean_square - Vec3d{1, 1, 1} / 3.0), 0.03);
  EXPECT_EQ(population_of(filling_a_cube(1) + brick_shape + "orientation = [0, 0, 2, 0]")
                .grains[0]
                .orientation.v.y,
            1);
}

TEST(ShapedGrains, FromAFileHaveTheShapesSizeUnlessItGivesOne) {
  const Folder folder;
  const auto grain_in = [&](const std::string& rows) {
    return population_of(glass_grains + brick_shape + "file = '" +
                         folder.write("g.csv", rows).string() + "'")
        .grains[0];
  };
  const Grain turned = grain_in("x,y,z,qw,qx,qy,qz\n1,2,3,0,3,0,0");
  EXPECT_DOUBLE_EQ(turned.radius, 0.03);
  EXPECT_EQ(turned.orientation.v.x, 1);
  EXPECT_EQ(grain_in("x,y,z,r\n1,2,3,0.5").radius, 0.5);
}

TEST(ShapedGrains, AStaggeredLayoutIsABrickWall) {
  const std::string wall = glass_grains + brick_shape +
                           "layout = { origin = [10, 20, 30], spacing = [2, 3, 4], counts = [2, '1 "
                           "+ 1', 3], stagger = true }";
  std::vector<Vec3d> centres(10);
  const Population all = population_of(wall);
  ASSERT_EQ(all.grains.size(), 10U);
  for (const Grain& grain : all.grains) {
    centres.at(grain.id) = grain.position;
    EXPECT_EQ(grain.orientation.w, 1);
    EXPECT_DOUBLE_EQ(grain.radius, 0.03);
  }
  EXPECT_EQ(centres, (std::vector<Vec3d>{{10, 20, 30},
                                         {12, 20, 30},
                                         {10, 23, 30},
                                         {12, 23, 30},
                                         {11, 20, 34},
                                         {11, 23, 34},
                                         {10, 20, 38},
                                         {12, 20, 38},
                                         {10, 23, 38},
                                         {12, 23, 38}}));
  EXPECT_EQ(
      populate(scene_with(wall, {"grains.g.layout.stagger=false"}), Communicator{}).grains.size(),
      12U);
  EXPECT_THAT(refusal(wall, {"grains.g.layout.counts[0]=1"}), says("s.toml:4", "two grains"));
  EXPECT_THAT(refusal(wall, {"grains.g.layout.spacing[2]=0"}), says("s.toml:4", "positive in z"));
  EXPECT_THAT(refusal(wall + "\ncount = 3"), says("s.toml:5", "cannot go with"));
}

TEST(ShapedGrains, KeepClearOfSolidsAndMeshes) {
  const Folder folder;
  const std::string mesh =
      shape_from("mesh", folder.write("m.obj", "v -1 -1 .8\nv 4 -1 .8\nv -1 4 .8\nf 1 2 3"));
  const std::string slab = "{ type = 'box', size = [3, 3, 0.3], position = [0, 0, 0.35] }";
  const Population all =
      population_of(body_of("[" + mesh + ", " + slab + "]") + filling_a_cube(800) + brick_shape);
  ASSERT_EQ(all.grains.size(), 800U);
  for (const Grain& grain : all.grains) {
    ASSERT_GE(std::fabs(grain.position.z - 0.8), 0.03 - 1e-12);
    ASSERT_GE(std::fabs(grain.position.z - 0.35), 0.18 - 1e-12);
  }
}

TEST(ShapedGrains, AreDrawnWithTheirVolume) {
  const Folder folder;
  for (const std::string& shape : std::vector<std::string>{
           "{ type = 'box', size = [1, 2, 3] }", "{ type = 'ellipsoid', radii = [1, 2, 3] }",
           "{ type = 'cylinder', radius = 1, length = 3 }",
           "{ type = 'capsule', radius = 1, length = 3 }",
           shape_from("convex", folder.write("cube.obj", cube_obj)),
           shape_from("clump", folder.write("two.csv", "x,y,z,r\n0,0,0,1\n5,0,0,2"))}) {
    const Scene scene = scene_with(filling_a_cube(0) + "shape = " + shape);
    const GrainShape& grain = *scene.grains[0].shape;
    const Surface surface = unit_surface_of(grain, scene.geometry);
    double volume = 0;
    double furthest = 0;
    for (const auto& [a, b, c] : surface.triangles) {
      volume += dot(surface.points[a], cross(surface.points[b], surface.points[c])) / 6;
      furthest = max(furthest, length(surface.points[a]));
    }
    // Facets cut inside a round surface.
    EXPECT_NEAR(volume / (grain.fullness * sphere_volume(1)), 0.965, 0.036) << shape;
    EXPECT_NEAR(furthest, 1, 1e-12) << shape;
  }
}

double share_passing(const std::vector<double>& radii, double diameter) {
  double passing = 0;
  double all = 0;
  for (const double radius : radii) {
    all += sphere_volume(radius);
    if (2 * radius < diameter) passing += sphere_volume(radius);
  }
  return passing / all;
}

TEST(SieveCurves, AreMetByMassOverAHundredfoldRange) {
  const Scene scene =
      scene_with(filling_a_cube(30'000, 0.42) + "sieve = [[0.1, 1], [0.01, 0.05], [0.001, 0]]");
  const Population all = populate(scene, Communicator{});
  std::vector<double> placed;
  std::vector<bool> has_id(30'000);
  for (const Grain& grain : all.grains) {
    placed.push_back(grain.radius);
    has_id.at(grain.id) = true;
  }
  EXPECT_EQ(std::ranges::count(has_id, true), 30'000);
  const GrainBatch sizes = batch_of(std::get<GrainFill>(scene.grains[0].source), 0);
  std::vector<double> poured(30'000);
  for (std::size_t i = 0; i < poured.size(); ++i) poured[i] = poured_radius(sizes, i);
  for (const auto& [diameter, share] :
       {std::pair{0.001, 0.0}, {0.00316, 0.025}, {0.01, 0.05}, {0.02, 0.336}, {0.0316, 0.525}}) {
    EXPECT_NEAR(share_passing(placed, diameter), share, 0.05 * share) << diameter;
    EXPECT_NEAR(share_passing(poured, diameter), share, 0.05 * share) << diameter;
  }
}

TEST(SieveCurves, HaveNoGrainsWhereTheyAreFlat) {
  const SieveSizes sizes({{1, 0}, {2, 0.2}, {5, 0.2}, {10, 1}}, 1000);
  int in_gap = 0;
  for (int rank = 0; rank < 1000; ++rank) {
    in_gap += sizes.radius(rank) > 2 && sizes.radius(rank) < 5 ? 1 : 0;
  }
  // One grain's slice may span it.
  EXPECT_LE(in_gap, 1);
}

TEST(SieveCurves, FillARegionDenselyWithoutOverlap) {
  const Population all =
      population_of(filling_a_cube(3000, 0.033) + "sieve = [[0.001, 0], [0.01, 1]]");
  EXPECT_GT(all.census.groups[0].mass / 2500 / (0.033 * 0.033 * 0.033), 0.29);
  for (const Grain& a : all.grains) {
    for (const Grain* b = all.grains.data(); b < &a; ++b) {
      if (std::fabs(a.position.x - b->position.x) > a.radius + b->radius) continue;
      ASSERT_GE(length(a.position - b->position), (a.radius + b->radius) * (1 - 1e-9));
    }
  }
}

TEST(SieveCurves, SizeAShapeAsTheSphereOfItsVolume) {
  const Population all =
      population_of(filling_a_cube(10) + brick_shape + "sieve = [[0.1, 0], [0.100001, 1]]");
  EXPECT_NEAR(all.census.groups[0].mass / (10 * 2500 * sphere_volume(0.05)), 1, 1e-4);
}

}  // namespace
}  // namespace scree::scene_fixture
