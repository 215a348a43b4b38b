// The shapes of a scene, and their mass properties.
#include <random>

#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

constexpr double glass_density = 2500;

MassProperties body_mass_of(const std::string& shape) {
  return scene_with(body_of(shape)).bodies[0].mass;
}

/// `gyration` is the inertia ÷ the mass.
void expect_mass(const std::string& shape, double volume, const Vec3d& centre,
                 const Vec3d& gyration, double error = 1e-14) {
  SCOPED_TRACE(shape);
  const MassProperties found = body_mass_of(shape);
  EXPECT_NEAR(found.mass / glass_density / volume, 1, error);
  EXPECT_LE(length(found.centre - centre), error * root(gyration.x + gyration.y));
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d row;
    row[axis] = gyration[axis];
    EXPECT_LE(length(found.inertia[axis] / found.mass - row), error * gyration[axis]);
  }
}

TEST(SceneShapes, SolidsHaveTheMassesOfTheTextbooks) {
  expect_mass("{ type = 'box', size = [1, 2, 3] }", 6, {}, Vec3d{13, 10, 5} / 12.0);
  expect_mass("{ type = 'ellipsoid', radii = [1, 2, 3] }", 8 * pi, {}, Vec3d{13, 10, 5} / 5.0);
  expect_mass("{ type = 'cylinder', radius = 2, length = 6, orientation = [1, 1, 0, 0] }", 24 * pi,
              {}, {4, 2, 4});
  // Of radius 1 and length 2, the barrel has 0.6 of the mass.
  const double across = 0.6 * (1.0 / 4 + 4.0 / 12) + 0.4 * (0.4 + 1 + 0.75);
  expect_mass("{ type = 'capsule', radius = 1, length = 2, position = [5, 0, 0] }", 10 * pi / 3,
              {5, 0, 0}, {across, across, 0.6 * 0.5 + 0.4 * 0.4});
  expect_mass(
      "{ type = 'convex', points = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [0, 0, 4]] }",
      16.0 / 3, {0, 0, 1}, {0.2 + 0.6, 0.2 + 0.6, 0.4});
}

TEST(SceneShapes, PartsThatOnlyTouchAreSummedExactly) {
  expect_mass(
      "[{ type = 'box', size = [1, 2, 3] }, { type = 'box', size = [3, 2, 3], position = [2, 0, 0] "
      "}]",
      24, {1.5, 0, 0}, Vec3d{13, 25, 20} / 12.0);
}

TEST(SceneShapes, WhatPartsShareCountsOnce) {
  expect_mass(
      "[{ type = 'box', size = [3, 2, 3] }, { type = 'box', size = [3, 2, 3], position = [1, 0, 0] "
      "}]",
      24, {0.5, 0, 0}, Vec3d{13, 25, 20} / 12.0, 1e-4);
  // All lie within the first.
  expect_mass(R"([{ type = "ellipsoid", radii = [2, 3, 4] },
                  { type = "cylinder", radius = 1.5, length = 4 },
                  { type = "capsule", radius = 1, length = 4, position = [0.5, 0, 0] },
                  { type = "convex", points = [[2, 0, 0], [0, 3, 0], [0, 0, 4], [-1, -1, -1]] }])",
              32 * pi, {}, Vec3d{25, 20, 13} / 5.0, 1e-4);
}

TEST(SceneShapes, AClumpOfTwoSpheresLacksTheirLens) {
  const Folder folder;
  // Each is the part of a unit ball above z = -1/2. Its integrals of 1, x² and (z + 1/2)² are:
  const double volume = 9 * pi / 8;
  const double across = 153 * pi / 640 / volume;
  const double along = 189 * pi / 320 / volume;
  const auto file = folder.write("pair.csv", "x,y,z,r\n0,0,0,10\n0,0,10,10\n");
  expect_mass(shape_from("clump", file, ", scale = 0.1"), 2 * volume, {0, 0, 0.5},
              {across + along, across + along, 2 * across}, 1e-4);
}

TEST(SceneShapes, ManySpheresInOnePlaceWeighAsMuchAsOne) {
  const Folder folder;
  std::string rows = "x,y,z,r\n";
  for (int i = 0; i < 12; ++i) rows += "7,0,0,1\n";
  expect_mass(shape_from("clump", folder.write("same.csv", rows)), 4 * pi / 3, {7, 0, 0},
              {0.4, 0.4, 0.4}, 2e-4);
}

TEST(SceneShapes, AWheelOfOverlappingSpokesIsBalanced) {
  EXPECT_EQ(refusal(body_of(R"toml([{ type = "sphere", radius = 1, position = [1, 0, 0] },
      { type = "sphere", radius = 1, position = [-0.5, "sqrt(0.75)", 0] },
      { type = "sphere", radius = 1, position = [-0.5, "-sqrt(0.75)", 0] }])toml") +
                    "motion.angle = 'free'"),
            "accepted");
}

TEST(SceneShapes, AHullHasOneFaceForEachPlaneInSpiteOfRounding) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> inside(-1, 1);
  const Quaternion turn = normalised({1, {2, 3, 4}});
  std::ostringstream points;
  points.precision(8);
  for (int i = 0; i < 200; ++i) {
    // The corners of a cube, and then points on its faces.
    Vec3d point{inside(random), inside(random), inside(random)};
    point[i % 3] = i % 2 == 0 ? 1 : -1;
    if (i < 8) point = {(i & 1) * 2 - 1.0, (i & 2) - 1.0, (i & 4) * 0.5 - 1};
    const Vec3f rounded = to_float(rotate(turn, point) + Vec3d{3, 0, 0});
    points << '[' << rounded.x << ", " << rounded.y << ", " << rounded.z << "], ";
  }
  const Scene scene = scene_with(body_of("{ type = 'convex', points = [" + points.str() + "] }"));
  const BodyShape& hull = scene.bodies[0].shapes[0];
  EXPECT_EQ(hull.shape.point_count, 8U);
  EXPECT_EQ(hull.shape.face_count, 6U);
  EXPECT_NEAR(hull.shape.bound, root(3.0), 1e-5);
  EXPECT_LT(length(hull.pose.position - Vec3d{3, 0, 0}), 1e-5);
  for (const HullFace& face : scene.geometry.faces) EXPECT_NEAR(face.offset, 1, 1e-5);
  EXPECT_FALSE(scene.bodies[0].motion);
}

TEST(SceneShapes, AMeshIsAWallUnlessItIsSetFree) {
  const Folder folder;
  const std::string mesh = shape_from("mesh", folder.write("cube.obj", cube_obj));
  EXPECT_FALSE(is_free(scene_with(body_of(mesh)).bodies[0]));
  EXPECT_FALSE(scene_with(body_of(mesh) + "fixed = false").bodies[0].motion);
  EXPECT_THAT(scene_with(body_of(mesh) + "mass = 1").warnings,
              ElementsAre(says("s.toml:4", "fixed = false")));
}

TEST(SceneShapes, AMeshInMillimetresGetsAHint) {
  const Folder folder;
  const auto file = folder.write("cube.obj", cube_obj);
  const std::string grains = "[grains.g]\nmaterial = 'glass'\nfile = '" +
                             folder.write("g.csv", "x,y,z,r\n0,0,0,1e-4\n0,0,8e-4,1e-4").string() +
                             "'";
  EXPECT_THAT(scene_with(body_of(shape_from("mesh", file)) + grains).warnings,
              ElementsAre(says("s.toml:1", "1000 times as large")));
  EXPECT_THAT(scene_with(body_of(shape_from("mesh", file, ", scale = 0.001")) + grains).warnings,
              testing::IsEmpty());
}

TEST(SceneAsRun, KnowsAShapeByItsContentAndNotByItsFolder) {
  const Folder folder;
  const auto as_run = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((folder.path() / name).parent_path());
    const auto file = folder.write(name, text);
    const Scene scene = scene_with(body_of(shape_from("mesh", file)) +
                                   "[grains.g]\nmaterial = 'glass'\nfile = 'g.csv'\nshape = [" +
                                   shape_from("convex", file) + "]\n[start]\nfrom = 'then'");
    EXPECT_THAT(scene.input_files(), testing::Contains(file));
    std::string run = scene_as_run(scene, {});
    EXPECT_EQ(scene_as_run(parse_scene(run, "/elsewhere/scene.toml"), {}), run);
    std::filesystem::remove(file);
    return run;
  };
  const std::string then = as_run("a/cube.obj", cube_obj);
  EXPECT_EQ(first_difference(then, as_run("b/cube.obj", cube_obj)), std::nullopt);
  EXPECT_THAT(first_difference(then, as_run("a/cube.obj", cube_obj + std::string("f 1 2 7"))),
              Optional(HasSubstr("checksum")));
  EXPECT_THAT(grain_shape_in(then, "g"), Optional(HasSubstr("convex")));
}

}  // namespace
}  // namespace scree::scene_fixture
