// Walls end, curve, turn, and are made of pieces. Only their true surface may act on a body.
#include "tests/ranks/specimens.hpp"

namespace scree {
namespace {

class Walls : public testing::TestWithParam<Kind> {};

INSTANTIATE_TEST_SUITE_P(, Walls, testing::Values(Kind::grain, Kind::ball), kind_name);

std::string fixed(const std::string& name, const std::string& shape, const Vec3d& position) {
  return body_table(name, shape) + "fixed = true\nposition = " + toml(position) + "\n";
}

std::string mesh_in(const TemporaryFile& file) {
  return "type = 'mesh', file = '" + file.path() + "'";
}

/// Each has an edge along y through the origin, or a circle that touches one. All of it lies at
/// x ≤ 0 and z ≤ 0.
std::vector<std::string> ledges(const TemporaryFile& square) {
  return {fixed("ledge", mesh_in(square), {-0.25, 0, 0}),
          fixed("ledge", "type = 'box', size = [0.5, 0.5, 0.1]", {-0.25, 0, -0.05}),
          fixed("ledge", "type = 'cylinder', radius = 0.25, length = 0.1", {-0.25, 0, -0.05}),
          fixed("ledge", "type = 'revolved', profile = [[0, 0], [0.25, 0]]", {-0.25, 0, 0}),
          fixed("ledge", "type = 'tank', size = [0.5, 0.5, 0.1]", {-0.25, 0, -0.1})};
}

/// How far an unturned specimen extends along a unit vector in the plane of x and z.
double extent_along(const Specimen& specimen, const Vec3d& way) {
  const Vec3d stretched = scale(specimen.half, way);
  if (specimen.shape == pill.shape) return 0.008 * std::fabs(way.x) + 0.006;
  const bool has_corners = specimen.shape == block.shape || specimen.shape == disc.shape;
  return has_corners ? taxicab_length(stretched) : length(stretched);
}

TEST_P(Walls, ABodyThatPassesAnEdgeKeepsItsVelocityExactly) {
  const TemporaryFile square("square.obj", flat_mesh(0.25, 2));
  Dice dice(3);
  for (const std::string& ledge : ledges(square)) {
    for (const Specimen& specimen : specimens) {
      for (int round = 0; round < 10; ++round) {
        const Vec3d aside = rotate(turned({}, {0, dice.between(0.05, pi / 2), 0}), Vec3d{0, 0, 1});
        const Vec3d way = Vec3d{aside.z, 0, -aside.x} * (round % 2 == 0 ? 1.0 : -1.0);
        const double clearance = r * dice.between(0.005, 0.05);
        const Vec3d nearest = aside * (extent_along(specimen, aside) + clearance);
        const Grain start{.position = nearest - way * dice.between(0.03, 0.04),
                          .velocity = way * dice.between(1, 8)};
        Trial trial(GetParam(), specimen, start, {.tables = ledge, .overrides = {no_gravity}});
        const Grain end = trial.at(0.07 / length(start.velocity));
        EXPECT_TRUE(is_near(end.velocity, start.velocity, 0)) << ledge << specimen.shape << round;
      }
    }
  }
}

/// Floors at z = 0 with a seam at x = 0.
std::vector<std::string> seamed_floors(const TemporaryFile& square) {
  const std::string slab = "type = 'box', size = [0.5, 0.5, 0.1]";
  const std::string left_mesh = fixed("left", mesh_in(square), {-0.25, 0, 0});
  const std::string left_slab = fixed("left", slab, {-0.25, 0, -0.05});
  const std::string right_mesh = fixed("right", mesh_in(square), {0.25, 0, 0});
  const std::string right_slab = fixed("right", slab, {0.25, 0, -0.05});
  const std::string strips =
      "type = 'box', size = [0.007, 0.5, 0.1], repeat = { count = 40, angle = 0, shift = 0.007, "
      "axis = [1, 0, 0] }";
  return {
      left_mesh + right_mesh,
      left_slab + right_slab,
      left_mesh + right_slab,
      left_slab + right_mesh,
      floor_at() + right_mesh,
      left_slab + fixed("right", "type = 'revolved', profile = [[0, 0], [0.26, 0]]", {0.25, 0, 0}),
      fixed("strips", strips, {-0.1, 0, -0.05})};
}

TEST_P(Walls, FlushPiecesActAsOnePlane) {
  const TemporaryFile square("square.obj", flat_mesh(0.25, 2));
  Dice dice(4);
  for (const std::string& floor : seamed_floors(square)) {
    for (const Specimen& specimen : specimens) {
      for (const std::string friction : {"0", "0.3"}) {
        const Grain start{.position = {dice.between(-0.04, -0.03), 0, specimen.half.z},
                          .velocity = {dice.between(0.8, 2), dice.between(-0.2, 0.2), 0}};
        const std::vector<std::string> overrides{"material.glass.friction=" + friction};
        const double time = std::ceil(80 / start.velocity.x) * time_step;
        const Grain whole =
            Trial(GetParam(), specimen, start, {.tables = floor_at(), .overrides = overrides})
                .at(time);
        const Grain pieced =
            Trial(GetParam(), specimen, start, {.tables = floor, .overrides = overrides}).at(time);
        EXPECT_TRUE(is_near(pieced.velocity, whole.velocity, 0.002 * start.velocity.x))
            << floor << specimen.shape << friction;
        EXPECT_NEAR(pieced.position.z, whole.position.z, 1e-3 * r) << floor << specimen.shape;
      }
    }
  }
}

TEST_P(Walls, ABlockThatStartsFromRestSlidesDownFlushPieces) {
  const TemporaryFile square("square.obj", flat_mesh(0.25, 2));
  Dice dice(9);
  for (const std::string& floor : seamed_floors(square)) {
    for (int round = 0; round < 6; ++round) {
      const Specimen& specimen = round % 2 == 0 ? block : disc;
      Trial trial(GetParam(), specimen,
                  {.position = {dice.between(-0.07, -0.02), 0, specimen.half.z}},
                  {.tables = floor,
                   .overrides = {"world.gravity=[6, 0, -8]", "time.step=5e-3",
                                 "material.glass.restitution=0.8"}});
      EXPECT_TRUE(is_near(trial.at(0.25).velocity, {(6 - glass_friction * 8) * 0.25, 0, 0}, 0.004))
          << floor << round;
    }
  }
}

TEST_P(Walls, ABodyThatFrictionHoldsStaysWhereItIsOnATurntable) {
  for (const std::string shape :
       {"type = 'plane'",
        "type = 'cylinder', radius = 1, length = 0.1, position = [0, 0, -0.05]"}) {
    Trial trial(GetParam(), block,
                {.position = {0.3, 0, block.half.z},
                 .velocity = {0, 0.9, 0},
                 .angular_velocity = {0, 0, 3}},
                {.tables = body_table("table", shape) + "motion = { angle = '3 * t' }\n",
                 .overrides = {"time.step=5e-3"}});
    const Vec3d end = trial.at(5).position;
    EXPECT_NEAR(std::hypot(end.x, end.y), 0.3, 3e-4) << shape;
  }
}

TEST_P(Walls, AStepUpStillStopsABlock) {
  const std::string slab = "type = 'box', size = [0.5, 0.5, 0.1]";
  Trial trial(
      GetParam(), block, {.position = {-0.02, 0, block.half.z}, .velocity = {0.05, 0, 0}},
      {.tables = fixed("left", slab, {-0.25, 0, -0.05}) + fixed("right", slab, {0.25, 0, -0.0495}),
       .overrides = {no_friction}});
  EXPECT_LT(trial.at(0.4).position.x, -block.half.x + 1e-4);
}

TEST_P(Walls, ABodyOfFlushPartsSlidesOverABumpAsAWholeOneDoes) {
  const Specimen whole{
      "{ type = 'box', size = [0.2, 0.04, 0.01] }", length(Vec3d{0.1, 0.02, 0.005}), {}};
  const Specimen parted{
      "{ type = 'box', size = [0.025, 0.04, 0.01], position = [-0.0875, 0, 0], repeat = { count = "
      "8, angle = 0, "
      "shift = 0.025, axis = [1, 0, 0] } }",
      whole.radius,
      {}};
  std::string bumps;
  for (int i = 0; i < 4; ++i) {
    bumps += fixed("bump" + std::to_string(i), "type = 'sphere', radius = 0.005",
                   {i < 2 ? -0.04 : 0.04, i % 2 == 0 ? -0.01 : 0.01, -0.005});
  }
  for (const Specimen& sledge : {whole, parted}) {
    Trial trial(GetParam(), sledge, {.position = {-0.03, 0, 0.005}, .velocity = {1, 0, 0}},
                {.tables = bumps, .overrides = {no_friction}});
    EXPECT_TRUE(is_near(trial.at(0.06).velocity, {1, 0, 0}, 1e-3)) << sledge.shape;
  }
}

TEST_P(Walls, ABodyKeepsItsSpeedRoundADrumWhetherThatTurnsOrNot) {
  constexpr double drum = 0.15;
  for (const std::string motion : {"fixed = true", "motion = { angle = '-20 * t' }"}) {
    const std::string restitution = motion == "fixed = true" ? "0.8" : "0";
    for (const Specimen& specimen : {ball, block, egg}) {
      // The block rests on its corners.
      const double out = specimen.shape == block.shape
                             ? std::sqrt(drum * drum - square(block.half.y)) - block.half.x
                             : drum - specimen.half.x;
      const Vec3d spin{0, 0, specimen.shape == ball.shape ? 0 : 2 / out};
      Trial trial(
          GetParam(), specimen,
          {.position = {out, 0, 0}, .velocity = {0, 2, 0}, .angular_velocity = spin},
          {.tables = body_table("drum", "type = 'revolved', profile = [[0.15, -1], [0.15, 1]]") +
                     motion + "\n",
           .overrides = {no_gravity, no_friction, "material.glass.restitution=" + restitution}});
      EXPECT_NEAR(length(trial.at(1).velocity), 2, 0.004) << motion << specimen.shape;
    }
  }
}

TEST_P(Walls, ABallInABowlOfSegmentsLosesOnlyWhatTheKinksTake) {
  constexpr int segments = 100;
  constexpr double kink = pi / 2 / segments;
  constexpr double swing = 1;  // rad
  std::string profile;
  for (int i = 0; i <= segments; ++i)
    profile +=
        "[" + toml(0.11 * std::sin(i * kink)) + ", " + toml(-0.11 * std::cos(i * kink)) + "],";
  Trial trial(GetParam(), ball, {.position = Vec3d{std::sin(swing), 0, -std::cos(swing)} * 0.09999},
              {.tables = body_table("bowl", "type = 'revolved', profile = [" + profile + "]"),
               .overrides = {no_friction}});
  // Each kink takes the share sin² of the kinetic energy.
  double expected = g * 0.1 * (1 - std::cos(swing));
  for (int step = 0; step < 1500; ++step) {
    trial->step();
    const double speed = length(trial.state().velocity);
    expected -= speed * speed / 2 * kink * speed * time_step / 0.1;
  }
  const Grain end = trial.state();
  EXPECT_NEAR((dot(end.velocity, end.velocity) / 2 + g * (end.position.z + 0.1)) / expected, 1,
              0.02);
}

const std::string blade =
    "v -0.2 0 -0.05\nv 0.2 0 -0.05\nv 0.2 0 0.05\nv -0.2 0 0.05\nf 1 2 3\nf 1 3 4\n";

TEST_P(Walls, ABladeThrowsABeadAsCoriolisSays) {
  const TemporaryFile mesh("blade.obj", blade);
  const Specimen bead{"{ type = 'sphere', radius = 0.002 }", 0.002, {}};
  for (const std::string& shape :
       {mesh_in(mesh), std::string("type = 'box', size = [0.4, 0.0001, 0.1]")}) {
    for (const double rate : {100.0, 1500.0}) {
      Trial trial(
          GetParam(), bead, {.position = {0.06, 0.08, 0}},
          {.tables = body_table("blade", shape) + "motion = { angle = '" + toml(rate) + " * t' }\n",
           .overrides = {no_gravity, no_friction}});
      const double thrown = rate * std::sqrt(2 * 0.2 * 0.2 - 0.1 * 0.1);
      EXPECT_NEAR(length(trial.at(3 / rate).velocity), thrown, 0.015 * thrown) << shape << rate;
    }
  }
}

TEST_P(Walls, NoBodyEndsOutsideAClosedWallThatTumbles) {
  const TemporaryFile octahedron(
      "octahedron.obj",
      "v 0.1 0 0\nv -0.1 0 0\nv 0 0.1 0\nv 0 -0.1 0\nv 0 0 0.1\nv 0 0 -0.1\n"
      "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n");
  Dice dice(5);
  for (const std::string& shape :
       {mesh_in(octahedron),
        std::string("type = 'revolved', profile = [[0, -0.1], [0.1, 0], [0, 0.1]]")}) {
    for (const Specimen& specimen : specimens) {
      const std::string motion =
          "motion = { x = '0.02 * sin(60 * t)', axis = " + toml(dice.vector(1)) + ", angle = '" +
          toml(dice.between(20, 200)) + " * t' }\n";
      Trial trial(GetParam(), specimen,
                  {.velocity = dice.vector(15), .angular_velocity = dice.vector(100)},
                  {.tables = body_table("cage", shape) + motion,
                   .overrides = {"material.glass.restitution=0.5"}});
      const Vec3d end = trial.at(0.04).position;
      const Vec3d own = to_local(trial->body("cage").pose, end);
      const bool is_mesh = shape == mesh_in(octahedron);
      EXPECT_LT(is_mesh ? taxicab_length(own) : std::hypot(own.x, own.y) + std::fabs(own.z),
                0.1 - specimen.half.z / 2)
          << shape << specimen.shape;
    }
  }
}

TEST(WallsAndKinds, NamingAGrainOrAddingAFarBodyChangesNothing) {
  const TemporaryFile square("square.obj", flat_mesh(0.25, 2));
  Dice dice(6);
  for (const std::string& ledge : ledges(square)) {
    for (const Specimen& specimen : specimens) {
      const Grain start{.position = {dice.between(-0.006, 0.006), 0, 0.02},
                        .orientation = turned({}, dice.vector(1)),
                        .velocity = Vec3d{0, 0, -1} + dice.vector(0.1)};
      Recipe recipe{.tables = ledge,
                    .overrides = {no_gravity, "material.glass.restitution=0.5", "time.step=1e-4",
                                  "material.glass.cohesion_force=0.1"}};
      const Grain alone = Trial(Kind::grain, specimen, start, recipe).at(0.018);
      EXPECT_TRUE(is_near(Trial(Kind::ball, specimen, start, recipe).at(0.018).velocity,
                          alone.velocity, 0.02))
          << ledge << specimen.shape;
      recipe.tables +=
          body_table("far", "type = 'sphere', radius = 0.001") + "position = [5, 0, 0]\n";
      EXPECT_TRUE(is_near(Trial(Kind::grain, specimen, start, recipe).at(0.018).velocity,
                          alone.velocity, 0.02))
          << ledge << specimen.shape;
    }
  }
}

}  // namespace
}  // namespace scree
