// What the solver's settings do, and the push that removes overlaps.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

constexpr double fall_speed = g * time_step;
constexpr int storeys = 6;

using Overrides = std::vector<std::string>;

/// On several ranks it is cut between its storeys.
Recipe stack_with(const Overrides& overrides, double radius = r, const Vec3d& base = {}) {
  return {
      .grains = stack_of(storeys, radius, base), .tables = floor_at(base), .overrides = overrides};
}

/// After `steps` the stack is as it was, and the floor bears its weight.
void expect_standing(Experiment& stack, int steps) {
  const Spheres start = stack.spheres();
  stack.step(steps);
  const Spheres end = stack.spheres();
  double weight = 0;
  for (std::size_t i = 0; i < start.size(); ++i) {
    weight += g * mass_of(start[i]);
    EXPECT_TRUE(is_near(end[i].position, start[i].position, 1e-3 * start[i].radius));
  }
  EXPECT_TRUE(is_near(stack.body("floor").force, {0, 0, -weight}, 0.005 * weight));
  EXPECT_EQ(stack.tally().unconverged_steps, 0U);
}

TEST(Solver, FloorBearsTheWeightOfAStack) {
  for (const Kind kind : {Kind::grain, Kind::ball}) {
    Experiment stack(as(kind, stack_with({})));
    expect_standing(stack, 20);
    EXPECT_EQ(stack.tally().divergence_retries, 0U);
  }
}

TEST(Solver, StackStandsTenKilometresFromTheOrigin) {
  Experiment stack(stack_with({}, r, {10'000, -10'000, 10'000}));
  expect_standing(stack, 20);
}

TEST(Solver, StackOfFiftyMicronGrainsStands) {
  Experiment stack(stack_with({"time.step=5e-5"}, 25e-6));
  expect_standing(stack, 20);
}

TEST(Solver, SmallGrainBearsABallAThousandTimesItsMass) {
  Experiment stack({.grains = stack_of(1, r),
                    .balls = stack_of(1, 10 * r, {0, 0, 2 * r}),
                    .tables = floor_at()});
  expect_standing(stack, 20);
}

TEST(Solver, FunnelBearsTheWeightOfASphereThatPlugsIt) {
  for (const Kind kind : {Kind::grain, Kind::ball}) {
    // On a cone of 45°, a sphere's centre rests √2 radii above the apex.
    Experiment plug(as(kind, {.grains = {{.position = {0, 0, std::sqrt(2.0) * r}, .radius = r}},
                              .tables = body_table("floor",
                                                   "type = 'revolved', profile = "
                                                   "[[0.005, 0.005], [0.1, 0.1]]")}));
    expect_standing(plug, 20);
  }
}

TEST(Solver, MoreSweepsBringAPileOfRoughGrainsCloserToRest) {
  Spheres grains = lattice_of(6, r, 2 * r, {-5 * r, -5 * r, r});
  Dice dice(1);
  for (Grain& grain : grains) {
    grain.radius *= dice.between(0.7, 1);
    grain.velocity = dice.vector(0.3);
  }
  Experiment pile({.grains = grains,
                   .tables = body_table("floor", "type = 'tank', size = [0.12, 0.12, 1]"),
                   .overrides = {"solver.iterations=30", "time.step=2e-3"},
                   .ranks = Communicator{}});
  pile.step(150);
  const auto residual_after = [&](const std::string& sweeps) {
    Experiment cold({.grains = pile.spheres(),
                     .tables = body_table("floor", "type = 'tank', size = [0.12, 0.12, 1]"),
                     .overrides = {"solver.tolerance=0", "solver.iterations=" + sweeps},
                     .ranks = Communicator{}});
    cold.step();
    return cold.report().residual;
  };
  EXPECT_LT(residual_after("5000"), 0.1 * residual_after("100"));
}

TEST(Solver, LittleDampingReachesTheSameLoads) {
  for (const Kind kind : {Kind::grain, Kind::ball}) {
    Experiment stack(as(kind, stack_with({"solver.damping=0.05", "solver.tolerance=1e-5"})));
    expect_standing(stack, 20);
    EXPECT_EQ(stack.tally().divergence_retries, 0U);
  }
}

TEST(Solver, LittleDampingCarriesALoadFurtherInFewSweeps) {
  const auto load_with = [](const std::string& damping) {
    Experiment stack({.grains = stack_of(60, r),
                      .tables = floor_at(),
                      .overrides = {"solver.iterations=20", "solver.damping=" + damping}});
    stack.step();
    return -stack.body("floor").force.z;
  };
  EXPECT_GT(load_with("0.05"), 1.2 * load_with("1"));
}

TEST(Solver, PlainJacobiReachesTheSameLoadsInMoreSweeps) {
  const auto sweeps_with = [](Overrides overrides) {
    overrides.insert(overrides.end(), {"solver.iterations=5000", "solver.tolerance=1e-5"});
    Experiment stack(stack_with(overrides));
    expect_standing(stack, 1);
    return stack.report().iterations;
  };
  EXPECT_GT(sweeps_with({"solver.method=pgj"}), 2 * sweeps_with({}));
}

TEST(Solver, EachPlainJacobiSweepRemovesOmegaTimesLambdaOfTheApproach) {
  for (const auto& [omega, lambda] : {std::pair{0.2, 1.0}, {0.5, 1.0}, {0.5, 0.3}, {1.0, 0.5}}) {
    // The papers' step is 3 ω ÷ the trace of the contact's mobility, (1 + 3.5 + 3.5) / m.
    const double removed = omega * lambda * 3 / 8;
    Experiment resting(
        {.grains = stack_of(1, r),
         .tables = floor_at(),
         .overrides = {"solver.method=pgj", "solver.iterations=4", "solver.tolerance=0",
                       "solver.omega=" + toml(omega), "solver.lambda=" + toml(lambda)}});
    resting.step();
    EXPECT_EQ(resting.report().iterations, 4U);
    EXPECT_NEAR(resting.sphere(0).velocity.z / fall_speed, -std::pow(1 - removed, 4), 1e-5)
        << "ω = " << omega << ", λ = " << lambda;
  }
}

TEST(Solver, StepThatRunsOutOfSweepsSaysSo) {
  Experiment stack(stack_with({"solver.iterations=3", "solver.tolerance=1e-6"}));
  stack.step(2);
  EXPECT_EQ(stack.report().iterations, 3U);
  EXPECT_GT(stack.report().residual, 1e-6);
  EXPECT_EQ(stack.tally().unconverged_steps, 2U);
  EXPECT_GT(stack.report().max_overlap, 0);
}

TEST(Solver, WarmStartsSaveSweeps) {
  Experiment warm(stack_with({"solver.tolerance=1e-5"}));
  Experiment cold(stack_with({"solver.tolerance=1e-5", "solver.warm_start=false"}));
  expect_standing(warm, 12);
  expect_standing(cold, 12);
  EXPECT_LT(2 * warm.tally().contact_iterations, cold.tally().contact_iterations);
}

TEST(Solver, TooLargeAnOmegaIsHalvedUntilTheAnswerIsRight) {
  for (const std::string method : {"accelerated", "pgj"}) {
    SCOPED_TRACE(method);
    Experiment stack(
        stack_with({"solver.omega=8", "solver.method=" + method, "solver.tolerance=1e-5"}));
    expect_standing(stack, 3);
    EXPECT_GT(stack.tally().divergence_retries, 0U);
  }
}

/// A sphere on the floor, one step after it was sliding along x at 1 m/s.
Grain slid_with(const std::string& friction_model) {
  Experiment slide(
      {.grains = {{.position = {0, 0, r}, .velocity = {1, 0, 0}, .radius = r}},
       .tables = floor_at(),
       .overrides = {"solver.friction_model=" + friction_model, "solver.tolerance=1e-6"}});
  slide.step();
  return slide.sphere(0);
}

TEST(Friction, CoulombSlowsASlidingSphereWithoutLiftingIt) {
  EXPECT_TRUE(
      is_near(slid_with("coulomb").velocity, {1 - glass_friction * fall_speed, 0, 0}, 1e-5));
}

TEST(Friction, RelaxedConeLiftsASphereAtMuTimesItsSlip) {
  // With a normal impulse of m p, it rises at p − g h and slips at 1 − 3.5 μ p.
  const double mu = glass_friction;
  const double p = (mu + fall_speed) / (1 + 3.5 * mu * mu);
  EXPECT_TRUE(is_near(slid_with("relaxed").velocity, {1 - mu * p, 0, p - fall_speed}, 1e-5));
}

TEST(Friction, NoneLetsASphereSlideWithoutTurning) {
  const Grain end = slid_with("none");
  EXPECT_TRUE(is_near(end.velocity, {1, 0, 0}, 1e-5));
  EXPECT_TRUE(is_near(end.angular_velocity, {}, 0));
}

/// Two spheres half inside each other, and one half inside the floor.
Recipe overlapping(const Overrides& overrides) {
  return {.grains = {{.position = {0, 0, 1}, .radius = r},
                     {.position = {r, 0, 1}, .radius = r},
                     {.position = {0, 0, 0}, .radius = r}},
          .tables = floor_at(),
          .overrides = overrides,
          .cuts = {r / 2}};
}

TEST(Push, DeepOverlapsSeparateWithoutGainingSpeed) {
  for (const Kind kind : {Kind::grain, Kind::ball}) {
    Experiment easing(as(kind, overlapping({no_gravity})));
    EXPECT_NEAR(easing.report().max_overlap, r, 1e-6 * r);
    easing.step(30);
    EXPECT_LT(easing.report().max_overlap, 1e-4 * r);
    const Spheres end = easing.spheres();
    EXPECT_TRUE(is_near(end[0].position, {-r / 2, 0, 1}, 1e-3 * r));
    EXPECT_TRUE(is_near(end[1].position, {3 * r / 2, 0, 1}, 1e-3 * r));
    EXPECT_TRUE(is_near(end[2].position, {0, 0, r}, 1e-3 * r));
    for (const Grain& sphere : end) EXPECT_TRUE(is_near(sphere.velocity, {}, 1e-9));
  }
}

TEST(Push, CrushedClusterWithTwoGrainsInOnePlaceDoesNotExplode) {
  Spheres cluster = lattice_of(3, r, 1.2 * r);
  cluster.push_back(cluster[5]);
  Experiment easing({.grains = cluster, .overrides = {no_gravity}});
  easing.step(70);
  EXPECT_LT(easing.report().max_overlap, 0.01 * r);
  for (const Grain& grain : easing.spheres()) {
    EXPECT_TRUE(is_near(grain.velocity, {}, 1e-9));
    EXPECT_TRUE(is_near(grain.position, Vec3d{1.2, 1.2, 1.2} * r, 6 * r));
  }
}

TEST(Push, TurnedOffLeavesOverlapsAsTheyAre) {
  Experiment stuck(overlapping({no_gravity, "solver.push_iterations=0"}));
  stuck.step(3);
  EXPECT_NEAR(gap_between(stuck.sphere(0), stuck.sphere(1)), -r, 1e-12);
  EXPECT_NEAR(stuck.sphere(2).position.z, 0, 1e-12);
}

}  // namespace
}  // namespace scree
