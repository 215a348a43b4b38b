// Contacts with a Young's modulus obey Hertz and Mindlin at any step.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

constexpr double young = 1e9;
constexpr double poisson = 0.2;
constexpr double bead = 0.002;  // m, its radius
// Of two bodies of that material.
constexpr double normal_modulus = young / (2 * (1 - poisson * poisson));
constexpr double shear_modulus = young / (4 * (2 - poisson) * (1 + poisson));

using Beads = testing::TestWithParam<Kind>;
INSTANTIATE_TEST_SUITE_P(, Beads, testing::Values(Kind::grain, Kind::ball), kind_name);

std::vector<std::string> elastic(double restitution, const std::vector<std::string>& more) {
  std::vector<std::string> all{"material.glass.youngs_modulus=" + toml(young),
                               "material.glass.poissons_ratio=" + toml(poisson),
                               "material.glass.restitution=" + toml(restitution)};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

double hertz_overlap(double force, double reduced_radius, double modulus = normal_modulus) {
  return std::pow(0.75 * force / (modulus * std::sqrt(reduced_radius)), 2.0 / 3);
}

TEST(Elasticity, TwoSpheresOverlapAsHertzSaysAtAnyStep) {
  for (const std::string step : {"time.step=2e-6", "time.step=1e-2", chosen_steps.c_str()}) {
    Experiment pair({.balls = {{.radius = bead}, {.position = {2 * bead, 0, 0}, .radius = bead}},
                     .overrides = elastic(0.5, {no_gravity, step, "body.ball0.force=[1, 0, 0]",
                                                "body.ball1.force=[-1, 0, 0]"})});
    pair.run_until(2e-3);
    EXPECT_NEAR(-gap_between(pair.sphere(0), pair.sphere(1)) / hertz_overlap(1, bead / 2), 1, 1e-3)
        << step;
    EXPECT_LT(pair.tally().worst_overlap, 1e-4 * bead) << "an elastic overlap is no error";
  }
}

TEST(Elasticity, AForceThatBeginsAfterALongStepIsNoBlow) {
  Experiment pair({.balls = {{.radius = bead}, {.position = {2 * bead, 0, 0}, .radius = bead}},
                   .overrides = elastic(
                       0.5, {no_gravity, "time.step=1e-2", "body.ball0.force=['t > 0.015', 0, 0]",
                             "body.ball1.force=['-(t > 0.015)', 0, 0]"})});
  pair.step(3);
  EXPECT_NEAR(-gap_between(pair.sphere(0), pair.sphere(1)) / hertz_overlap(1, bead / 2), 1, 1e-3);
}

TEST(Elasticity, ASteelBallBearsAPressOfAMillionTimesItsWeight) {
  Experiment press({.balls = {{.position = {0, 0, r}, .radius = r}},
                    .tables = floor_at() +
                              body_table("lid", "type = 'plane', normal = [0, 0, -1]") +
                              "position = [0, 0, 0.02]\nmotion = { z = '-min(t, 0.1) * 0.008' }\n",
                    .overrides = elastic(0.5, {chosen_steps, "material.glass.youngs_modulus=2e11"}),
                    .ranks = Communicator{}});
  press.run_until(0.12);
  EXPECT_NEAR(hertz_overlap(press.body("lid").force.z, r, 200 * normal_modulus) / 4e-4, 1, 0.01);
}

TEST_P(Beads, EachContactOfAStackSinksUnderItsOwnLoad) {
  const Spheres stack = stack_of(8, r);
  Experiment pile(
      as(GetParam(), {.grains = stack,
                      .tables = floor_at() + "[material.rigid]\ndensity = 1\nfriction = 1\n",
                      .overrides = elastic(0, {chosen_steps, "body.floor.material='rigid'"})}));
  pile.run_until(0.3);
  const double weight = mass_of(stack[0]) * g;
  const Spheres settled = pile.spheres();
  EXPECT_NEAR((r - settled[0].position.z) / hertz_overlap(8 * weight, r, 2 * normal_modulus), 1,
              0.01);
  for (int i = 1; i < 8; ++i) {
    EXPECT_NEAR(-gap_between(settled[i - 1], settled[i]) / hertz_overlap((8 - i) * weight, r / 2),
                1, 0.01)
        << i;
  }
}

TEST(Elasticity, ThreeFeetShareALoadByTheirStiffness) {
  // Rigid feet could share it in any way. Hertz's stiffness goes as the root of a foot's radius.
  const std::string foot = "{ type = 'sphere', radius = ";
  Experiment bench({.tables = "[body.bench]\nmaterial = 'glass'\nmass = 2\nshape = [" + foot +
                              "0.01, position = [-0.1, 0, 0.01] }, " + foot +
                              "0.04, position = [0, 0, 0.04] }, " + foot +
                              "0.01, position = [0.1, 0, 0.01] }]\nmotion = { z = 'free' }\n" +
                              floor_at(),
                    .overrides = elastic(0, {chosen_steps})});
  bench.run_until(0.3);
  EXPECT_NEAR(-bench.body("bench").pose.position.z / hertz_overlap(2 * g / 4, 0.01), 1, 0.01);
}

TEST(Elasticity, AShapedGrainSinksByTheCurvatureWhereItRests) {
  const auto sinking = [](const std::string& shape, double height) {
    Experiment rest({.tables = floor_at() + "[grains.one]\nmaterial = 'glass'\nshape = " + shape +
                               "\nlayout = { origin = " + toml(Vec3d{0, 0, height}) +
                               ", spacing = [1, 1, 1], counts = [1, 1, 1] }\n",
                     .overrides = elastic(0, {chosen_steps})});
    rest.run_until(0.2);
    return height - rest.sphere(0).position.z;
  };
  const double weight = mass_of({.radius = r}) * g;
  // The lens is four spheres in mass, and its pole has four times their radius.
  EXPECT_NEAR(sinking("{ type = 'ellipsoid', radii = [0.02, 0.02, 0.01] }", r) /
                  hertz_overlap(4 * weight, 4 * r),
              1, 0.01);
  EXPECT_NEAR(sinking("[{ type = 'sphere', radius = 0.01, position = [0.02, 0, 0] }, "
                      "{ type = 'sphere', radius = 0.01, position = [-0.02, 0, 0] }]",
                      r) /
                  hertz_overlap(weight, r),
              1, 0.01);
}

TEST_P(Beads, PartAtTheirRestitutionAtAnySpeed) {
  for (const double restitution : {1.0, 0.9, 0.5, 0.1}) {
    for (const double speed : {0.03, 3.0}) {
      Experiment pair(
          as(GetParam(), {.grains = {{.velocity = {speed, 0, 0}, .radius = bead},
                                     {.position = {2.013 * bead, 0, 0}, .radius = bead}},
                          .overrides = elastic(restitution, {no_gravity, chosen_steps})}));
      pair.run_until(3e-3);
      EXPECT_NEAR((pair.sphere(1).velocity.x - pair.sphere(0).velocity.x) / speed, restitution,
                  0.015)
          << speed;
      EXPECT_LT(pair.tally().solves, 150) << "steps are short only while they touch";
    }
  }
}

/// The speeds of its centre and of its spin with which a bead leaves a floor that it meets at 1
/// m/s, from Mindlin's spring in a million short steps.
std::array<double, 2> glanced(double along) {
  const double mass = mass_of({.radius = bead});
  constexpr double step = 1e-10;
  double depth = 0;
  double closing = 1;
  double spin = 0;
  double friction = 0;
  while (true) {
    const double before = std::exchange(depth, depth + closing * step);
    if (depth <= 0) return {along, spin};
    const double patch = std::sqrt(bead * depth);
    const double load = 4.0 / 3 * normal_modulus * patch * depth;
    friction = friction * min(std::sqrt(depth / before), 1.0) +
               8 * shear_modulus * patch * (along - spin) * step;
    friction = clamp(friction, -glass_friction * load, glass_friction * load);
    closing -= load / mass * step;
    along -= friction / mass * step;
    spin += 2.5 * friction / mass * step;
  }
}

TEST_P(Beads, AnObliqueImpactSticksSlipsAndSpringsBack) {
  for (const double along : {0.1, 0.5, 1.5, 4.0}) {
    Experiment shot(as(
        GetParam(),
        {.grains = {{.position = {0, 0, 1.13 * bead}, .velocity = {along, 0, -1}, .radius = bead}},
         .tables = floor_at(),
         .overrides = elastic(1, {no_gravity, chosen_steps})}));
    shot.run_until(1e-3);
    const auto [speed, spin] = glanced(along);
    EXPECT_TRUE(is_near(shot.sphere(0).velocity, {speed, 0, 1}, 0.01)) << along;
    EXPECT_NEAR(shot.sphere(0).angular_velocity.y * bead, spin, 0.015 * along) << along;
  }
}

TEST_P(Beads, ABlowCrossesARowAsAWave) {
  Spheres row{{.position = {-2.1 * bead, 0, 0}, .velocity = {1, 0, 0}, .radius = bead}};
  for (int i = 0; i < 4; ++i) row.push_back({.position = {2 * bead * i, 0, 0}, .radius = bead});
  Experiment cradle(
      as(GetParam(), {.grains = row, .overrides = elastic(1, {no_gravity, chosen_steps})}));
  cradle.run_until(2e-3);
  // Hinch and Saint-Jean, "The fragmentation of a line of balls by an impact".
  EXPECT_NEAR(cradle.sphere(0).velocity.x, -0.0711, 0.002);
  EXPECT_NEAR(cradle.sphere(4).velocity.x, 0.989, 0.005);
}

TEST(Elasticity, AMinorImpactKeepsItsRestitution) {
  for (int start = 0; start < 8; ++start) {
    Experiment trio({.grains = {{.velocity = {1, 0, 0}, .radius = r},
                                {.position = {2.51 * r + 0.0157 * r * start, 0, 0}, .radius = r},
                                {.position = {1, 0, 0}, .velocity = {3.2, 0, 0}, .radius = r}},
                     .overrides = elastic(0.9, {no_gravity, chosen_steps}),
                     .ranks = Communicator{}});
    trio.run_until(0.012);
    EXPECT_NEAR(trio.sphere(1).velocity.x - trio.sphere(0).velocity.x, 0.9, 0.03) << start;
  }
}

TEST(Elasticity, ABounceElsewhereLeavesAFreeFallAlone) {
  Experiment both({.grains = {{.position = {0, 0, 1.0001 * r}, .velocity = {0, 0, -1}, .radius = r},
                              {.position = {1, 0, 1}, .radius = bead}},
                   .tables = floor_at(),
                   .overrides = elastic(1, {chosen_steps, "time.max_step=1e-3"})});
  both.run_until(0.1);
  const double early = both.sphere(1).velocity.z;
  both.run_until(0.3);
  EXPECT_NEAR(both.sphere(1).velocity.z - early, -0.2 * g, 1e-9);
}

TEST_P(Beads, ASlightCreaseIsNoStifferThanAFlat) {
  const TemporaryFile crease("crease.obj",
                             "v 0 -1 0\nv 0 1 0\nv 1 0 0.02\nv -1 0 0.02\nf 1 3 2\nf 1 2 4\n");
  Experiment groove(as(
      GetParam(), {.grains = {{.position = {0, 0, r * std::hypot(1, 0.02)}, .radius = r}},
                   .tables = body_table("groove", "type = 'mesh', file = '" + crease.path() + "'"),
                   .overrides = elastic(0, {chosen_steps})}));
  groove.run_until(0.2);
  const double sunk = r * std::hypot(1, 0.02) - groove.sphere(0).position.z;
  EXPECT_NEAR(sunk / hertz_overlap(mass_of({.radius = r}) * g, r), 1, 0.02);
}

TEST(Elasticity, AHeavyBallReboundsFromALightGrainOnTheFloor) {
  // The grain's dashpots are made for its own mass, and hardly slow the ball.
  Experiment anvil(
      {.grains = {{.position = {0, 0, bead}, .radius = bead},
                  {.position = {0, 0, 22.1 * bead}, .velocity = {0, 0, -0.1}, .radius = 20 * bead}},
       .tables = floor_at(),
       .overrides = elastic(0.5, {no_gravity, chosen_steps})});
  anvil.run_until(0.02);
  EXPECT_GT(anvil.sphere(1).velocity.z, 0.09);
  EXPECT_LT(anvil.sphere(1).velocity.z, 0.1);
}

TEST(Elasticity, ABoxStaysOnASlopeThatFrictionCanHold) {
  Experiment slope({.tables = floor_at() +
                              body_table("crate", "type = 'box', size = [0.1, 0.1, 0.05]") +
                              "position = [0, 0, 0.025]\n",
                    .overrides = elastic(0.3, {chosen_steps, "world.gravity=[3, 0, -9.81]"})});
  slope.run_until(0.2);
  const Vec3d settled = slope.body("crate").pose.position;
  slope.run_until(1);
  EXPECT_TRUE(is_near(slope.body("crate").pose.position, settled, 1e-7));
  EXPECT_LT(settled.z, 0.025);
}

TEST(Elasticity, GrainsThatBeginInsideEachOtherGainLittleSpeed) {
  Experiment pair({.grains = {{.radius = bead}, {.position = {1.5 * bead, 0, 0}, .radius = bead}},
                   .overrides = elastic(0.5, {no_gravity, chosen_steps})});
  pair.run_until(0.02);
  EXPECT_GT(gap_between(pair.sphere(0), pair.sphere(1)), -1e-3 * bead);
  EXPECT_LT(pair.sphere(1).velocity.x, 0.2) << "Hertz's energy would give 20 m/s";
}

TEST(Elasticity, APackingThatHasNoRoomBuildsUpItsPressure) {
  constexpr double spacing = 1.99 * r;
  Experiment cell({.grains = lattice_of(3, r, spacing, {r, r, r}),
                   .tables = repeating(Vec3d{3, 3, 3} * spacing) +
                             "[probe.all]\nregion = " + box_region({}, Vec3d{3, 3, 3} * spacing),
                   .overrides = elastic(0.5, {no_gravity, chosen_steps})});
  cell.run_until(0.2);
  const double force = 4.0 / 3 * normal_modulus * std::sqrt(r / 2) * std::pow(0.01 * r, 1.5);
  EXPECT_NEAR(cell.probe().pressure() * spacing * spacing / force, 1, 0.02);
}

TEST(Elasticity, GivesTheSameBitsOnAnyRanksAndDevice) {
  Recipe recipe{
      .grains = lattice_of(6, r, 2.01 * r, {r, r, 1.02 * r}),
      .balls = {{.position = {0.06, 0.06, 0.141}, .velocity = {0.3, 0, -2}, .radius = 2 * r}},
      .tables = floor_at() + repeating({12.06 * r, 12.06 * r, 0}),
      .overrides = elastic(0.6, {chosen_steps, "material.glass.rolling_friction=0.05",
                                 "material.glass.cohesion_force=0.01"})};
  Dice dice(5);
  for (Grain& grain : recipe.grains) grain.velocity = dice.vector(0.1);
  expect_same_hashes(recipe, 40);
}

}  // namespace
}  // namespace scree
