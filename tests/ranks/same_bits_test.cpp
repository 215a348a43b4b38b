// A scene gives the same bits however its work is divided and ordered.
#include <bit>

#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

/// A heavy ball is shot into `side`³ jostling grains in a shaken tank, and hits the floor.
Recipe impact(int side) {
  const double width = 2.02 * r * side;
  Dice dice(3);
  Spheres grains = lattice_of(side, r, 2.02 * r, {1.01 * r - width / 2, 1.01 * r - width / 2, r});
  for (Grain& grain : grains) {
    grain.radius *= dice.between(0.8, 1);
    grain.velocity = dice.vector(1);
    grain.angular_velocity = dice.vector(100);
  }
  const Vec3d size{width, width, 3 * width};
  return {.grains = grains,
          .balls = {{.position = {0.3 * r, 0, width + 2 * r},
                     .velocity = {1, 2, -12},
                     .radius = 2 * r}},
          .tables = body_table("tank", "type = 'tank', size = " + toml(size)) +
                    "motion = { x = '0.005 * sin(200 * t)', angle = '3 * t' }\n",
          .overrides = {"solver.iterations=20"}};
}

/// The hash after each step, and what the solver did to get there.
History history_of(const Recipe& recipe, int steps) {
  Experiment experiment(recipe);
  History history{experiment.hash()};
  for (int n = 0; n < steps; ++n) {
    experiment.step();
    const StepReport& report = experiment.report();
    history.insert(history.end(), {experiment.hash(), report.contacts, report.iterations});
    for (const double figure :
         {report.residual, report.max_overlap, report.kinetic_energy,
          experiment.body("tank").force.x, experiment.body("tank").torque.z}) {
      history.push_back(std::bit_cast<std::uint64_t>(figure));
    }
  }
  EXPECT_GT(experiment.tally().envelope_retries, 0U);
  return history;
}

void expect_same_bits(const Recipe& recipe, int steps) {
  expect_same_history(recipe, [&](const Recipe& variant) { return history_of(variant, steps); });
}

TEST(SameBits, InTheFirstStepsOfAnImpact) { expect_same_bits(impact(4), 4); }

TEST(SameBits, WhileGrainsMigrateAndAreReordered) {
  Recipe recipe = impact(5);
  recipe.cuts = {-2 * r, 0, 2 * r};
  expect_same_bits(recipe, 55);

  recipe.ranks = Communicator{};
  Experiment alone(recipe);
  alone.step(55);
  const Spheres end = alone.spheres();
  int crossed = 0;
  for (std::size_t i = 0; i < recipe.grains.size(); ++i) {
    if ((recipe.grains[i].position.x < -2 * r) != (end[i].position.x < -2 * r)) ++crossed;
  }
  EXPECT_GT(crossed, 0);
}

TEST(SameBits, WithEnoughGrainsToKeepEveryThreadBusy) { expect_same_bits(impact(17), 3); }

TEST(SameBits, WhenTilesAreSweptSeveralTimesInARow) {
  // A long bar of grains, of which a small cache holds only some slices.
  Dice dice(5);
  Recipe recipe{.tables = floor_at({0, 0, -r}), .overrides = {"solver.iterations=23"}};
  for (int cube = 0; cube < 25 * (recipe.ranks.size() + 1); ++cube) {
    for (Grain grain : lattice_of(5, r, 2 * r, {10 * r * cube, 0, 0})) {
      grain.velocity = dice.vector(0.1);
      recipe.grains.push_back(grain);
    }
  }
  // These leave their skins, and are appended to the list far from their neighbours.
  for (std::size_t i = 60; i < recipe.grains.size(); i += 311)
    recipe.grains[i].velocity = {0, 0, 3};
  const auto hashes = [&](bool is_tiled) {
    Experiment experiment(recipe);
    History history;
    for (int n = 0; n < 6; ++n) {
      experiment.step();
      history.push_back(experiment.hash());
    }
    EXPECT_GT(experiment.tally().list_appends, 1);
    EXPECT_EQ(experiment.tally().list_rebuilds, 1);
    EXPECT_EQ(experiment.tiling_depth() > 2, is_tiled);
    return history;
  };
  const History expected = hashes(false);
  recipe.cache_bytes = 100'000;
  for (const int threads : {1, 2}) {
    recipe.threads = threads;
    EXPECT_EQ(hashes(true), expected) << threads << " threads";
  }
}

TEST(SameBits, WithPlainJacobiAndTheRelaxedCone) {
  Recipe recipe = impact(4);
  recipe.overrides.insert(recipe.overrides.end(), {"solver.method=pgj", "solver.lambda=0.8",
                                                   "solver.friction_model=relaxed"});
  expect_same_bits(recipe, 6);
}

TEST(SameBits, WithLittleDamping) {
  Recipe recipe = impact(5);
  recipe.overrides.emplace_back("solver.damping=0.05");
  expect_same_bits(recipe, 6);
}

TEST(SameBits, WhenTheIterationDiverges) {
  Recipe recipe = impact(4);
  recipe.overrides.emplace_back("solver.omega=6");
  Experiment diverging(recipe);
  diverging.step(3);
  EXPECT_GT(diverging.tally().divergence_retries, 0U);
  expect_same_bits(recipe, 3);
}

TEST(SameBits, WithMixedSizesAndBallsThatStrikeEachOtherUnderALid) {
  Recipe recipe = impact(5);
  for (std::size_t i = 0; i < recipe.grains.size(); i += 3) {
    recipe.grains[i].radius /= 2 + static_cast<double>(i) / 2;
    recipe.grains[i].group = 1;
  }
  const Vec3d above = recipe.balls[0].position + Vec3d{r, 0, 5 * r};
  recipe.balls.push_back({.position = above, .velocity = {0, 0, -20}, .radius = 3 * r});
  recipe.tables += body_table("lid", "type = 'plane', normal = [0, 0, -1]") +
                   "position = [0, 0, 0.21]\nvelocity = [0, 0, -25]\nmass = 0.2\n"
                   "motion = { z = 'free' }\nignore = ['tank']\n";
  recipe.overrides.emplace_back("grains.given1.active=body.ball0.vz > -11");
  expect_same_bits(recipe, 8);
}

TEST(SameBits, WithThinAndEmptyBoxes) {
  Recipe recipe = impact(4);
  recipe.cuts = {-1, 0, r / 2};
  expect_same_bits(recipe, 6);
}

TEST(SameBits, AreLostIfOneGrainStartsOneBitAway) {
  Recipe recipe = impact(4);
  const Experiment original(recipe);
  double& x = recipe.grains[40].position.x;
  x = std::nextafter(x, 1.0);
  EXPECT_NE(Experiment(recipe).hash(), original.hash());
}

}  // namespace
}  // namespace scree
