// Restitution, resistance to rolling and spinning, and cohesion.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

class Laws : public testing::TestWithParam<Kind> {};

INSTANTIATE_TEST_SUITE_P(, Laws, testing::Values(Kind::grain, Kind::ball), kind_name);

std::string glass_has(const std::string& key, double value) {
  return "material.glass." + key + "=" + toml(value);
}

TEST_P(Laws, SphereLeavesAnyFlatWallAtHalfItsSpeedWheneverInTheStepItHits) {
  constexpr double radius = 0.5e-3;
  constexpr double speed = 0.61;
  const TemporaryFile mesh("flat.obj", flat_mesh(0.004, 8));
  const std::string of_mesh = body_table("floor", "type = 'mesh', file = '" + mesh.path() + "'");
  const std::string of_box = body_table("floor", "type = 'box', size = [1, 1, 1]") +
                             "position = [0, 0, -0.5]\nfixed = true\n";
  const std::vector<std::pair<std::string, Vec3d>> targets{{floor_at(), {}},
                                                           {of_box, {}},
                                                           {of_mesh, {3e-4, 1e-4, 0}},
                                                           {of_mesh, {5e-4, 0, 0}},
                                                           {of_mesh, {}}};
  for (const auto& [wall, spot] : targets) {
    for (const double steps_away : {1.0, 1.001, 1.37, 1.999}) {
      const Vec3d start = spot + Vec3d{0, 0, radius + steps_away * speed * time_step};
      Experiment drop(
          as(GetParam(),
             {.grains = {{.position = start, .velocity = {0, 0, -speed}, .radius = radius}},
              .tables = wall,
              .overrides = {no_gravity, glass_has("restitution", 0.5)}}));
      drop.step(4);
      EXPECT_TRUE(is_near(drop.sphere(0).velocity, {0, 0, speed / 2}, 1e-3 * speed))
          << wall << steps_away;
      EXPECT_TRUE(is_near(drop.sphere(0).angular_velocity * radius, {}, 1e-6 * speed));
    }
  }
}

TEST(Restitution, OneImpactTakesNothingFromThoseThatFollowElsewhere) {
  Spheres grains(20);
  for (int i = 0; i < 20; ++i)
    grains[i] = {
        .position = {4 * r * i, 0, r + 2.3e-4 * i}, .velocity = {0, 0, -0.61}, .radius = r};
  for (const double rolling : {0.0, 0.1}) {
    Experiment drop({.grains = grains,
                     .tables = floor_at(),
                     .overrides = {no_gravity, glass_has("restitution", 0.5),
                                   glass_has("rolling_friction", rolling)}});
    drop.step(10);
    for (const Grain& grain : drop.spheres()) EXPECT_NEAR(grain.velocity.z, 0.305, 1e-3);
  }
}

TEST(RollingResistance, ALongCylinderRollsOnItsOwnRadius) {
  Experiment roll({.tables = body_table("floor", "type = 'box', size = [1, 1, 0.002]") +
                             "position = [0, 0, -0.001]\nfixed = true\n" +
                             body_table("rod", "type = 'cylinder', radius = 0.005, length = 0.2") +
                             "position = [0, 0, 0.005]\norientation = [1, 1, 0, 0]\nvelocity = "
                             "[0.2, 0, 0]\nangular_velocity = [0, 40, 0]\n",
                   .overrides = {glass_has("rolling_friction", 0.1)}});
  roll.step(100);
  EXPECT_NEAR(roll.body("rod").velocity.x, 0.2 - 2.0 / 3 * 0.1 * g * 0.1, 1e-3);
}

// The torque of the velocity pass must stay out of the position correction.
TEST(RollingResistance, DoesNotTurnABodyWhileOverlapsAreRemoved) {
  // A deep heap of overlapping grains keeps the correction at work.
  Experiment roll({.grains = lattice_of(3, r, 1.2 * r, {0, 1, r}),
                   .tables = floor_at() +
                             body_table("rod", "type = 'cylinder', radius = 0.005, length = 0.02") +
                             "position = [0, 0, 0.005]\norientation = [1, 1, 0, 0]\nvelocity = "
                             "[0.2, 0, 0]\nangular_velocity = [0, 40, 0]\n",
                   .overrides = {glass_has("rolling_friction", 0.5)}});
  roll.step();
  const Pose start = roll.body("rod").pose;
  roll.step(5);
  ASSERT_GT(roll.report().max_overlap, 0.01 * r);
  const Pose end = roll.body("rod").pose;
  const double turn = 2 * std::asin((end.orientation * inverse(start.orientation)).v.y);
  EXPECT_NEAR(turn * 0.005 / (end.position.x - start.position.x), 1, 0.005);
}

TEST_P(Laws, UnequalSpheresPartAsNewtonSaid) {
  for (const double e : {0.3, 1.0}) {
    Experiment hit(as(GetParam(), {.grains = {{.velocity = {1, 0, 0}, .radius = r},
                                              {.position = {3.25 * r, 0, 0}, .radius = 2 * r}},
                                   .overrides = {no_gravity, glass_has("restitution", e)}}));
    hit.step(5);
    EXPECT_NEAR(hit.sphere(0).velocity.x, (1 - 8 * e) / 9, 1e-4);
    EXPECT_NEAR(hit.sphere(1).velocity.x, (1 + e) / 9, 1e-4);
  }
}

TEST_P(Laws, ASlidingImpactLosesFrictionTimesItsWholeImpulse) {
  const Grain start{.position = {0, 0, 1.15 * r}, .velocity = {5, 0, -1}, .radius = r};
  Experiment hit(as(GetParam(), {.grains = {start},
                                 .tables = floor_at(),
                                 .overrides = {no_gravity, glass_has("restitution", 0.8)}}));
  double impulse = 0;
  for (int step = 0; step < 4; ++step) {
    hit.step();
    impulse -= hit.body("floor").force.z * time_step;
  }
  EXPECT_TRUE(is_near(hit.sphere(0).velocity, {5 - glass_friction * 1.8, 0, 0.8}, 1e-3));
  EXPECT_NEAR(impulse / mass_of(start), 1.8, 1e-3);
}

TEST(Restitution, ALivelyBedStillComesToRest) {
  Spheres grains = lattice_of(4, r, 2.2 * r, {-3.3 * r, -3.3 * r, 1.5 * r});
  Dice dice(4);
  for (Grain& grain : grains) grain.velocity = dice.vector(0.3);
  Experiment bed(
      {.grains = grains,
       .tables = body_table("floor", "type = 'tank', size = [0.09, 0.09, 1]"),
       .overrides = {glass_has("restitution", 0.9), "time.step=2e-3", "solver.iterations=50"},
       .ranks = Communicator{}});
  bed.step(100);
  const double lively = bed.report().kinetic_energy;
  bed.step(900);
  EXPECT_LT(bed.report().kinetic_energy, 1e-3 * lively);
  EXPECT_NEAR(-bed.body("floor").force.z / (64 * mass_of(grains[0]) * g), 1, 0.01);
}

TEST(Restitution, ADenseSwarmNeverGainsEnergy) {
  Spheres grains = lattice_of(4, r, 2 * r, {-3 * r, -3 * r, r});
  Dice dice(5);
  double energy = 0;
  for (Grain& grain : grains) {
    grain.velocity = dice.vector(0.3);
    energy += mass_of(grain) * dot(grain.velocity, grain.velocity) / 2;
  }
  Experiment swarm({.grains = grains,
                    .tables = body_table("floor", "type = 'tank', size = [0.08, 0.08, 1]"),
                    .overrides = {no_gravity, glass_has("restitution", 0.97),
                                  glass_has("friction", 0), "solver.tolerance=1e-6"},
                    .ranks = Communicator{}});
  for (int step = 0; step < 30; ++step) {
    swarm.step();
    EXPECT_LT(swarm.report().kinetic_energy, 1.001 * energy) << step;
    energy = swarm.report().kinetic_energy;
  }
}

TEST_P(Laws, RollingResistanceSlowsASphereAtFiveSeventhsOfItsShareOfGravity) {
  Experiment roll(as(GetParam(), {.grains = {{.position = {0, 0, r},
                                              .velocity = {0.1, 0, 0},
                                              .angular_velocity = {0, 0.1 / r, 0},
                                              .radius = r}},
                                  .tables = floor_at(),
                                  .overrides = {glass_has("rolling_friction", 0.1)}}));
  const double slowing = 5.0 / 7 * 0.1 * g;
  roll.step(100);
  EXPECT_NEAR(roll.sphere(0).velocity.x, 0.1 - slowing * 0.1, 1e-4);
  roll.step(100);
  EXPECT_TRUE(is_near(roll.sphere(0).velocity, {}, 1e-4));
  EXPECT_NEAR(roll.sphere(0).position.x / (0.1 * 0.1 / (2 * slowing)), 1, 0.01);
}

TEST_P(Laws, RollingResistanceHoldsASphereOnASlopeUpToItsCoefficient) {
  const auto travel = [&](double slope) {
    Experiment rest(
        as(GetParam(), {.grains = {{.position = {0, 0, r}, .radius = r}},
                        .tables = floor_at(),
                        .overrides = {glass_has("rolling_friction", 0.2),
                                      "world.gravity=" + toml(Vec3d{slope * g, 0, -g})}}));
    rest.step(200);
    return rest.sphere(0).position.x;
  };
  EXPECT_LT(travel(0.198), 1e-3 * r);
  EXPECT_NEAR(travel(0.25) / (5.0 / 7 * 0.05 * g * 0.2 * 0.2 / 2), 1, 0.02);
}

TEST_P(Laws, SpinningResistanceBrakesATopEvenly) {
  Experiment top(as(
      GetParam(), {.grains = {{.position = {0, 0, r}, .angular_velocity = {0, 0, 20}, .radius = r}},
                   .tables = floor_at(),
                   .overrides = {glass_has("spinning_friction", 0.05)}}));
  top.step(100);
  EXPECT_TRUE(
      is_near(top.sphere(0).angular_velocity, {0, 0, 20 - 0.1 * 0.05 * g / (0.4 * r)}, 0.02));
}

TEST_P(Laws, CohesionHoldsAChainUnderACeilingUpToItsForce) {
  const Spheres chain = stack_of(3, r, {0, 0, -6 * r});
  const auto drop = [&](double share_of_weight) {
    Experiment hang(as(
        GetParam(),
        {.grains = chain,
         .tables = floor_at({}, {0, 0, -1}),
         .overrides = {glass_has("cohesion_force", share_of_weight * 3 * mass_of(chain[0]) * g)}}));
    hang.step(100);
    EXPECT_NEAR(gap_between(hang.sphere(0), hang.sphere(1)), 0, 1e-3 * r);
    return chain[2].position.z - hang.sphere(2).position.z;
  };
  EXPECT_LT(drop(1.02), 1e-3 * r);
  EXPECT_GT(drop(0.9), r);
}

TEST(Cohesion, APatchPullsAsOnePointDoes) {
  const double weight = glass_density * 1e-3 * g;
  const auto drop = [&](double force) {
    Experiment hang({.tables = floor_at({}, {0, 0, -1}) +
                               body_table("box", "type = 'box', size = [0.1, 0.1, 0.1]") +
                               "position = [0, 0, -0.05]\n",
                     .overrides = {glass_has("cohesion_force", force)}});
    hang.step(100);
    return -0.05 - hang.body("box").pose.position.z;
  };
  EXPECT_LT(drop(1.02 * weight), 1e-5);
  EXPECT_GT(drop(0.9 * weight), 1e-3);
}

TEST(Cohesion, AllLawsTogetherKeepTheSameBits) {
  Spheres grains = lattice_of(4, r, 2.01 * r, {0, 0, r});
  Dice dice(6);
  for (Grain& grain : grains) {
    grain.velocity = dice.vector(1);
    grain.angular_velocity = dice.vector(50);
    grain.group = grain.position.z < 4 * r ? 0 : 1;
  }
  expect_same_hashes(
      {.grains = grains,
       .balls = {{.position = {3 * r, 3 * r, 10 * r}, .velocity = {0, 1, -4}, .radius = 1.5 * r}},
       .tables = floor_at() + "[world.periodic]\nx = [0, 0.0804]\n"
                              "[material.clay]\ndensity = 1500\nfriction = 0.5\nrestitution = 0.2\n"
                              "[pair.clay.glass]\nrolling_friction = 0.1\nspinning_friction = 0.1\n"
                              "[pair.clay.clay]\ncohesion_force = 0.3\n",
       .overrides = {glass_has("restitution", 0.7), "grains.given1.material=clay",
                     "solver.iterations=20"}},
      12);
}

}  // namespace
}  // namespace scree
