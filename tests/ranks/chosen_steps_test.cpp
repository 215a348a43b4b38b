// Steps and sweeps that a run chooses hold its overlaps, its loads and its formulas.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

constexpr double default_overlap = 0.005;

/// 6³ grains fall two radii into a tank. All its lengths are in proportion to the `radius`.
Recipe loose_bed(double radius, const std::vector<std::string>& overrides) {
  Recipe recipe{
      .grains = lattice_of(6, radius, 2.1 * radius, Vec3d{-5.25, -5.25, 3} * radius),
      .tables = body_table("tank", "type = 'tank', size = " + toml(Vec3d{13.3, 13.3, 40} * radius)),
      .overrides = overrides,
      .ranks = Communicator{}};
  Dice dice(21);
  for (Grain& grain : recipe.grains) grain.radius *= dice.between(0.85, 1);
  return recipe;
}

TEST(ChosenSteps, HoldPowderGravelAndRocksAlike) {
  for (const double radius : {25e-6, 0.01, 0.5}) {
    const Recipe recipe = loose_bed(radius, {chosen_steps});
    Experiment bed(recipe);
    bed.run_until(30 * std::sqrt(radius / g));
    double mass = 0;
    for (const Grain& grain : recipe.grains) mass += mass_of(grain);
    EXPECT_LT(bed.tally().worst_overlap, default_overlap * 0.85 * radius) << radius;
    EXPECT_NEAR(-bed.body("tank").force.z / (mass * g), 1, 0.005) << radius;
    EXPECT_LT(bed.tally().solves, 600) << radius;
  }
}

TEST(ChosenSteps, HoldTheOverlapThatASceneAsksFor) {
  Experiment bed(loose_bed(r, {chosen_steps, "solver.max_overlap=2e-4"}));
  bed.run_until(0.3);
  EXPECT_LT(bed.tally().worst_overlap, 2e-4 * r);
}

TEST(ChosenSteps, MeetRoundTimesAndKeepWithinTheirBound) {
  Experiment bed(loose_bed(r, {chosen_steps, "time.max_step=3e-3"}));
  double longest = 0;
  for (int hundredths = 1; hundredths <= 20; ++hundredths) {
    bed.run_until(0.01 * hundredths);
    EXPECT_NEAR(bed.report().time, 0.01 * hundredths, 1e-15);
    longest = max(longest, bed.report().length);
  }
  EXPECT_DOUBLE_EQ(longest, 2.5e-3);
}

TEST(ChosenSteps, FollowAFreeFallExactlyThoughTheyGrow) {
  Experiment fall({.grains = {{.radius = r}}, .overrides = {chosen_steps}});
  fall.step();
  const double first = fall.report().length;
  fall.run_until(0.5);
  EXPECT_GT(fall.report().length, 10 * first);
  // The first velocity belongs to half a step before the start.
  EXPECT_NEAR(fall.sphere(0).position.z, -g * 0.5 * (0.5 + first) / 2, 1e-12);
}

TEST(ChosenSteps, ResolveAVibrationWhosePeriodDividesTheLongestStep) {
  // At 3 g and 1 kHz, the floor throws the grain off in every period.
  Experiment table({.grains = {{.position = {0, 0, r}, .radius = r}},
                    .tables = floor_at() + "motion = { z = '7.5e-7 * (1 - cos(2000 * pi * t))' }\n",
                    .overrides = {chosen_steps}});
  table.run_until(0.02);
  double fastest = 0;
  while (table.report().time < 0.021) {
    table.step();
    fastest = max(fastest, table.body("floor").velocity.z);
  }
  EXPECT_NEAR(fastest, 7.5e-7 * 2000 * pi, 1e-4);
  EXPECT_GT(table.report().length, 1e-5);
}

TEST(ChosenSteps, GiveAPendulumAndASpringTheirPeriods) {
  const std::string bob = "type = 'sphere', radius = 0.05";
  Experiment rig({.tables = body_table("bob", bob) +
                            "position = [0, 0, -1]\nvelocity = [0.1, 0, 0]\n" +
                            body_table("weight", bob) +
                            "position = [1, 0, -1]\nmass = 1\n"
                            "[joint.rod]\ntype = 'distance'\nbodies = ['ground', 'bob']\n"
                            "at = [0, 0, 0]\nat2 = [0, 0, -1]\n"
                            "[joint.coil]\ntype = 'spring'\nbodies = ['ground', 'weight']\n"
                            "at = [1, 0, 0]\nat2 = [1, 0, -1]\nstiffness = 10000\n",
                  .overrides = {chosen_steps}});
  rig.run_until(0.1);
  EXPECT_NEAR(rig.body("weight").pose.position.z + 1, -g / 1e4 * (1 - std::cos(10.0)),
              0.02 * g / 1e4);
  rig.run_until(1);
  EXPECT_NEAR(rig.body("bob").pose.position.x, 0.1 / std::sqrt(g) * std::sin(std::sqrt(g)), 1e-4);
}

TEST(DividedSteps, HoldABedAtAStepThatIsFarTooLong) {
  Experiment bed(loose_bed(r, {"time.step=0.05"}));
  bed.step(4);
  EXPECT_EQ(bed.report().step, 4);
  EXPECT_DOUBLE_EQ(bed.report().time, 0.2);
  EXPECT_LT(bed.tally().worst_overlap, default_overlap * r);
}

TEST(DividedSteps, ReportTheMeanForceOfTheWholeStep) {
  const Grain shot{.position = {0, 0, 5 * r}, .velocity = {0, 0, -100}, .radius = r};
  Experiment range({.grains = {shot}, .tables = floor_at(), .overrides = {no_gravity}});
  range.step();
  EXPECT_LT(range.report().length, time_step / 10);
  EXPECT_NEAR(-range.body("floor").force.z * time_step / (100 * mass_of(shot)), 1, 1e-5);
}

TEST(DividedSteps, LeaveASteadyLoadElsewhereAsItIs) {
  const Grain resting{.position = {0, 0, r}, .radius = r};
  const Grain shot{.position = {0, 1, 1}, .velocity = {-100, 0, 0}, .radius = r};
  Experiment range({.grains = {resting, shot},
                    .tables = floor_at() +
                              body_table("butt", "type = 'plane', normal = [1, 0, 0]") +
                              "position = [-0.35, 0, 0]\n"});
  for (int step = 0; step < 20; ++step) {
    range.step();
    EXPECT_NEAR(-range.body("floor").force.z / (mass_of(resting) * g), 1, 1e-3) << step;
  }
  EXPECT_GT(range.tally().solves, 30);
}

TEST(DividedSteps, LetASinkTakeWhatCrossesItInAnyPart) {
  // The second grain skims the floor, and so divides the step.
  Experiment range({.grains = {{.position = {0, 0, 1}, .velocity = {100, 0, 0}, .radius = r},
                               {.position = {0, 0, r}, .velocity = {100, 0, 0}, .radius = r}},
                    .tables = floor_at() + "[sink.slit]\nregion = " +
                              box_region({0.02, -1, 0.5}, {0.021, 1, 2})});
  range.step();
  EXPECT_LT(range.report().length, time_step / 10);
  EXPECT_EQ(range.report().removed, 1);
}

TEST(DividedSteps, ShowAProbeTheImpactsOfAllParts) {
  const Grain shot{.position = {0, 0, 5 * r}, .velocity = {0, 0, -100}, .radius = r};
  Experiment range({.grains = {shot},
                    .tables = floor_at() + "[probe.all]\nregion = " +
                              box_region({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}),
                    .overrides = {no_gravity, "material.glass.restitution=0.5"}});
  range.step();
  EXPECT_NEAR(range.probe().normal_stress.z / (r * 150 * mass_of(shot) / time_step), 1, 1e-4);
}

TEST(DividedSteps, GiveUpOnAGrainThatHasNoRoom) {
  Experiment press({.grains = {{.position = {0, 0, r}, .radius = r}},
                    .tables = floor_at() +
                              body_table("lid", "type = 'plane', normal = [0, 0, -1]") +
                              "position = [0, 0, 0.02]\nmotion = { z = '-0.5 * t' }\n",
                    .ranks = Communicator{}});
  press.step(10);
  EXPECT_GT(press.tally().unconverged_steps, 0);
  EXPECT_LT(press.tally().contact_iterations, 5'000'000);
}

TEST(ChosenSteps, DoNotShrinkOntoAJumpOfAWall) {
  Experiment table({.grains = {{.position = {0, 0, r}, .radius = r}},
                    .tables = floor_at() + "motion = { z = 't > 0.1037 ? 0.002 : 0' }\n",
                    .overrides = {chosen_steps}});
  table.run_until(0.11);
  EXPECT_LT(table.sphere(0).velocity.z, 0.002 / 5e-3);
}

TEST(DividedSteps, SpreadAPrescribedMoveOverTheWholeStep) {
  // The wall's formula jumps, so it moves at 100 m/s for one step, and no faster.
  Experiment push({.grains = {{.position = {0, 0, 2 * r}, .radius = r}},
                   .tables = floor_at() + "motion = { z = 't > 0.0002 ? 0.1 : 0' }\n",
                   .overrides = {no_gravity}});
  push.step();
  EXPECT_LT(push.report().length, time_step);
  EXPECT_NEAR(push.sphere(0).velocity.z, 100, 1e-3);
}

TEST(ChosenSteps, GiveTheSameBitsOnAnyRanksAndDevice) {
  for (const std::string step : {"time.step=0.02", chosen_steps.c_str()}) {
    Recipe recipe = loose_bed(r, {step});
    recipe.ranks = Communicator::world();
    recipe.grains.resize(72);
    for (Grain& grain : recipe.grains) grain.velocity.z = -3;
    expect_same_hashes(recipe, step == chosen_steps ? 16 : 2);
  }
}

}  // namespace
}  // namespace scree
