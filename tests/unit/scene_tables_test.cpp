// What a valid scene file means.
#include <algorithm>

#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;

std::uint64_t steps_for(const std::string& end, const std::string& step) {
  return scene_with("", {"time.end=" + end, "time.step=" + step}).step_count;
}

TEST(SceneTables, WhatIsLeftOutHasItsDefault) {
  const Scene scene = scene_with("");
  EXPECT_EQ(scene.gravity, (Vec3d{0, 0, -9.81}));
  EXPECT_EQ(scene.solver.iterations, SolverSettings{}.iterations);
  EXPECT_EQ(scene.solver.omega, SolverSettings{}.omega);
  EXPECT_FALSE(scene.tolerance || scene.margin);
  EXPECT_DOUBLE_EQ(scene.frame_interval, 0.02);
  EXPECT_EQ(scene.series_interval, 1e-3);
  EXPECT_EQ(scene.until({}), 0);
  EXPECT_EQ(scene.step_place, "s.toml:3");
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
}

TEST(SceneTables, RoundingNeverAddsOrLosesAStep) {
  EXPECT_EQ(steps_for("0.3", "0.1"), 3U);
  EXPECT_EQ(steps_for("0.07", "0.01"), 7U);
  EXPECT_EQ(steps_for("0.31", "0.1"), 4U);
  EXPECT_EQ(steps_for("1e-9", "0.1"), 1U);
  EXPECT_EQ(steps_for("0", "0.1"), 0U);
  EXPECT_EQ(steps_for("1e6", "1e-6"), 1'000'000'000'000U);
}

TEST(SceneTables, PgjHasThePapersOmega) {
  const Scene scene = scene_with(
      "[solver]\nmethod = 'pgj'\nlambda = 0.5\nfriction_model = 'relaxed'\ntolerance = 0");
  EXPECT_EQ(scene.solver.method, Method::pgj);
  EXPECT_EQ(scene.solver.friction_model, FrictionModel::relaxed);
  EXPECT_EQ(scene.solver.omega, 0.2);
  EXPECT_EQ(scene.solver.lambda, 0.5);
  EXPECT_EQ(scene.tolerance, 0.0);
}

TEST(SceneTables, TwoMaterialsTakeTheSmallerFrictionUnlessAPairGivesIt) {
  const Scene scene = scene_with(R"(
      material.steel = { density = 7800, friction = 0.2, restitution = 0 }
      material.rubber = { density = 1100, friction = 0.9 }
      pair.rubber.steel.friction = 0.7)");
  std::vector<double> frictions(scene.laws.size());
  std::ranges::transform(scene.laws, frictions.begin(), &SurfaceLaw::friction);
  EXPECT_THAT(frictions, ElementsAre(0.2, 0.7, 0.2, 0.7, 0.9, 0.4, 0.2, 0.4, 0.4));
}

TEST(SceneTables, APairReplacesOnlyWhatItGives) {
  const Scene scene = scene_with(R"(
      material.a = { density = 1, friction = 1, restitution = 0.9, rolling_friction = 0.1, cohesion_force = 3 }
      material.b = { density = 1, friction = 1, restitution = 0.5, rolling_friction = 0.2 }
      pair.b.a.spinning_friction = 0.3)");
  const SurfaceLaw& law = scene.laws[1];
  EXPECT_EQ(law.restitution, 0.5);
  EXPECT_EQ(law.rolling_friction, 0.1);
  EXPECT_EQ(law.spinning_friction, 0.3);
  EXPECT_EQ(law.cohesion_force, 0);
  EXPECT_EQ(scene.laws[0].cohesion_force, 3);
}

TEST(SceneTables, GroupsKeepTheOrderOfTheFileWithGrainsFirst) {
  const Scene scene = scene_with(R"(
      [body.zebra]
      fixed = true
      ignore = ["apple", "sand"]
      [grains.sand]
      material = "glass"
      file = "sand.csv"
      [body."mañana 2"]
      fixed = true
      [grains.gravel]
      material = "glass"
      file = "gravel.csv")",
                                 {"body.apple.fixed=true"});
  std::vector<std::string> names;
  names.reserve(scene.group_count());
  for (Index group = 0; group < scene.group_count(); ++group) {
    names.push_back(scene.group_name(group));
  }
  EXPECT_THAT(names, ElementsAre("sand", "gravel", "zebra", "mañana 2", "apple"));
  EXPECT_THAT(scene.bodies[0].ignored_groups, ElementsAre(4, 0));
}

TEST(SceneTables, GrainsFillARegion) {
  const Scene scene = scene_with(R"([grains.bed]
      material = "glass"
      count = "0.3 / 0.1 * 1000"
      seed = 9007199254740993
      radius = [0.01, "2 * 0.01"]
      region = { type = "cylinder", base = [0, 0, 1], axis = [0, 5, 0], radius = 2, height = 3 })");
  const auto& fill = std::get<GrainFill>(scene.grains[0].source);
  EXPECT_EQ(fill.count, 3000U);
  EXPECT_EQ(fill.seed, 9007199254740993U);
  EXPECT_EQ(fill.min_radius, 0.01);
  EXPECT_EQ(fill.max_radius, 0.02);
  EXPECT_TRUE(fill.region == Region(CylinderRegion{{0, 0, 1}, {0, 1, 0}, 2, 0, 3}));
  EXPECT_EQ(scene.grains[0].place, "s.toml:3");
}

TEST(SceneTables, AWallIsFixedUnlessItHasAMotion) {
  const Scene scene = scene_with(R"(
      [body.silo]
      material = "glass"
      shape = [{ type = "revolved", profile = [[1, 0], [1, 2]] },
               { type = "revolved", profile = [[0, 0], [0.5, 0], [1, 1]], position = [0, 0, -1] }]
      [body.lid]
      material = "glass"
      shape = { type = "plane", normal = [0, 0, -2] }
      motion = { x = "2 * t", z = "free" }
      mass = 3
      active = false)");
  const BodyTable& silo = scene.bodies[0];
  ASSERT_TRUE(silo.motion && silo.motion->offset[2] && silo.motion->angle);
  EXPECT_EQ(silo.shapes[1].shape.first_point, 2U);
  EXPECT_EQ(silo.shapes[1].shape.point_count, 3U);
  EXPECT_EQ(silo.shapes[1].pose.position.z, -1);
  EXPECT_EQ(scene.geometry.profiles[3].r, 0.5);

  const BodyTable& lid = scene.bodies[1];
  EXPECT_EQ(lid.shapes[0].shape.normal, (Vec3d{0, 0, -1}));
  EXPECT_EQ((*lid.motion->offset[0])(std::vector{1.5}), 3);
  EXPECT_FALSE(lid.motion->offset[2]);
  EXPECT_EQ(lid.mass.mass, 3);
  EXPECT_EQ(lid.active({}), 0);
}

TEST(SceneTables, ABallOfGivenMassHasTwoFifthsMRSquared) {
  const Scene scene = scene_with(
      "body.ball = { material = 'glass', shape = { type = 'sphere', radius = 0.5 }, mass = 10 }");
  EXPECT_FALSE(scene.bodies[0].motion);
  EXPECT_DOUBLE_EQ(scene.bodies[0].mass.inertia[1].y, 1.0);
}

TEST(SceneTables, ADumbbellHasTheInertiaOfParallelAxes) {
  const Scene scene = scene_with(R"([body.dumbbell]
      material = "glass"
      shape = [{ type = "sphere", radius = 1 }, { type = "sphere", radius = 1, position = [2, 4, 0] }])");
  const MassProperties& found = scene.bodies[0].mass;
  const double mass = 2 * 2500 * 4 * pi / 3;
  EXPECT_DOUBLE_EQ(found.mass, mass);
  EXPECT_EQ(found.centre, (Vec3d{1, 2, 0}));
  EXPECT_DOUBLE_EQ(found.inertia[0].x, mass * 4.4);
  EXPECT_DOUBLE_EQ(found.inertia[1].y, mass * 1.4);
  EXPECT_DOUBLE_EQ(found.inertia[2].z, mass * 5.4);
  EXPECT_DOUBLE_EQ(found.inertia[0].y, -mass * 2);
}

TEST(SceneTables, KeysWithoutEffectGetAWarning) {
  const Scene scene = scene_with("body.post = { fixed = true, force = [1, 0, 0] }");
  EXPECT_THAT(scene.warnings, ElementsAre(says("s.toml:1", "body.post.force has no effect")));
}

TEST(SceneOverrides, ReachIntoInlineTablesListsAndNewTables) {
  const Scene scene = scene_with(
      "body.'left wall' = { material = 'glass', shape = { type = 'tank', size = [1, 1, 1] } }",
      {"body.left wall.shape.size[2]=4", "body.\"left wall\".shape.size.0 = 2 * a",
       "parameters.a=1.5", "solver.method=pgj", "world.gravity=[0, 0, -1.62]", "time.end=9",
       "time.end=2*pi", "time.until=t >= 2"});
  EXPECT_EQ(scene.bodies[0].shapes[0].shape.size, (Vec3d{3, 1, 4}));
  EXPECT_EQ(scene.solver.method, Method::pgj);
  EXPECT_EQ(scene.gravity.z, -1.62);
  EXPECT_EQ(scene.step_count, 6284U);
  EXPECT_EQ(scene.until(std::vector{2.0}), 1);
}

TEST(SceneFiles, AreReadAsWindowsSavesThem) {
  const Folder folder;
  const std::string utf8 = "\xEF\xBB\xBF[time]\r\nstep = 0.5\r\nend = 2\r\n";
  EXPECT_EQ(read_scene(folder.write("a.toml", utf8)).step_count, 4U);
  const std::string utf16 = in_utf16(u"[time]\r\nstep = 0.5 # µ\r\nend = 2\r\n");
  EXPECT_EQ(read_scene(folder.write("b.toml", utf16)).step_count, 4U);
}

TEST(SceneAsRun, ReadsBackAsTheSameSceneFromAnyFolder) {
  const Scene first = scene_with(R"(
      parameters = { third = "1 / 3" }
      grains.z = { material = "glass", file = 'in "put"/bed.csv', group = "bed" }
      [body."é b"]
      material = "glass"
      shape = [{ type = "sphere", radius = 0.1 }, { type = "sphere", radius = "third", position = [1, 2, 3] }]
      orientation = [1, 2, 3, 4]
      position = [0.30000000000000004, -0.0, 1e-300]
      mass = 7
      [body.a]
      motion = { x = "third * t + body.é b.x" })",
                                 {"solver.iterations=77"});
  const SolverSettings solver{.tolerance = 1e-5 / 3, .margin = 1e-4 / 7};
  const std::string text = scene_as_run(first, solver);
  const Scene second = parse_scene(text, "/elsewhere/scene.toml");

  EXPECT_EQ(scene_as_run(second, solver), text);
  EXPECT_THAT(text, testing::HasSubstr("gravity = [0.0, 0.0, -9.81]"));
  EXPECT_EQ(second.tolerance, solver.tolerance);
  EXPECT_EQ(second.margin, solver.margin);
  EXPECT_EQ(second.solver.iterations, 77);
  EXPECT_EQ(second.frame_interval, first.frame_interval);
  EXPECT_EQ(std::get<GrainFile>(second.grains[0].source).path,
            std::filesystem::current_path() / "in \"put\"/bed.csv");
  EXPECT_FALSE(second.grains[0].velocity);

  const BodyTable& before = first.bodies[0];
  const BodyTable& after = second.bodies[0];
  EXPECT_EQ(after.name, "é b");
  EXPECT_EQ(after.pose.position, (Vec3d{0.30000000000000004, 0, 1e-300}));
  EXPECT_TRUE(std::signbit(after.pose.position.y));
  EXPECT_EQ(after.pose.orientation.v, before.pose.orientation.v);
  EXPECT_EQ(after.mass.centre, before.mass.centre);
  EXPECT_EQ(after.mass.inertia, before.mass.inertia);
  std::vector<double> readings(step_columns.size() + 1, 1.0);
  EXPECT_EQ((*second.bodies[1].motion->offset[0])(readings), 1.0 / 3 + 1);
}

}  // namespace
}  // namespace scree::scene_fixture
