// The coarse correction carries a load through a bed of any depth, with few sweeps.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

/// Square layers lie in each other's hollows. 56 of them are 40 diameters deep.
Recipe deep_bed(int layers, const std::string& step = chosen_steps, int side = 3) {
  Recipe recipe{.tables = floor_at() + repeating({2 * r * side, 2 * r * side, 0}),
                .overrides = {step},
                .ranks = Communicator{}};
  for (int layer = 0; layer < layers; ++layer) {
    for (int i = 0; i < side * side; ++i) {
      const int row = i / side;
      const double shift = layer % 2 + 0.5;
      recipe.grains.push_back(
          {.position =
               Vec3d{2 * (i % side) + shift, 2 * row + shift, 1 + layer * std::sqrt(2.0)} * r,
           .radius = r});
    }
  }
  return recipe;
}

double weight_of(const Recipe& recipe) {
  return static_cast<double>(recipe.grains.size()) * mass_of(recipe.grains[0]) * g;
}

/// Returns the mean sweeps of a solve.
double expect_to_carry(const Recipe& recipe, double weight) {
  Experiment bed(recipe);
  bed.run_until(0.1);
  while (bed.report().time < 0.13) {
    bed.step();
    EXPECT_NEAR(-bed.body("floor").force.z / weight, 1, 0.005) << bed.report().time;
  }
  EXPECT_LT(bed.tally().worst_overlap, 0.005 * r);
  return static_cast<double>(bed.tally().contact_iterations) /
         static_cast<double>(bed.report().contacts * bed.tally().solves);
}

TEST(DeepBeds, CarryTheirWeightAtAnyStep) {
  for (const std::string step : {"time.step=5e-4", chosen_steps.c_str()}) {
    const Recipe recipe = deep_bed(56, step);
    expect_to_carry(recipe, weight_of(recipe));
  }
}

TEST(DeepBeds, NeedFarFewerSweepsThanTheyHaveLayers) {
  const Recipe recipe = deep_bed(16 * 56);
  EXPECT_LT(expect_to_carry(recipe, weight_of(recipe)), 60);
}

TEST(DeepBeds, CarryAPlateOfAThousandTimesTheirWeight) {
  Recipe recipe = deep_bed(28, chosen_steps, 8);
  const double weight = weight_of(recipe);
  recipe.tables += body_table("plate", "type = 'plane', normal = [0, 0, -1]") +
                   "position = " + toml(Vec3d{0, 0, recipe.grains.back().position.z + r}) +
                   "\nmotion = { z = 'free' }\nmass = " + toml(1000 * weight / g) + "\n";
  expect_to_carry(recipe, 1001 * weight);
}

TEST(DeepBeds, OfSoftGrainsAndARigidOneDoNotDiverge) {
  Recipe recipe = deep_bed(28);
  const double weight = weight_of(recipe);
  recipe.tables += "[material.rigid]\ndensity = 1\nfriction = 1\n";
  recipe.balls = {{.position = {r, r, 10}, .radius = r}};
  recipe.overrides.insert(
      recipe.overrides.end(),
      {"material.glass.youngs_modulus=1e8", "body.ball0.material='rigid'",
       "body.floor.material='rigid'", "body.ball0.force=[0, 0, 9.81]", "body.ball0.mass=1"});
  Experiment bed(recipe);
  bed.run_until(0.3);
  EXPECT_EQ(bed.tally().divergence_retries, 0);
  EXPECT_NEAR(-bed.body("floor").force.z / weight, 1, 0.01);
}

TEST(DeepBeds, FallFreelyWhereNothingHoldsThem) {
  Recipe recipe = deep_bed(56);
  for (Grain& grain : recipe.grains) grain.position.z += 1;
  Experiment block(recipe);
  block.run_until(0.02);
  const Spheres grains = block.spheres();
  EXPECT_NEAR(grains.front().velocity.z, grains.back().velocity.z, 0.01 * g * 0.02);
}

TEST(DeepBeds, GiveTheSameBitsOnAnyRanksAndDevice) {
  Recipe recipe = deep_bed(56);
  Dice dice(8);
  for (Grain& grain : recipe.grains) grain.velocity = dice.vector(1e-3);
  recipe.balls = {{.position = recipe.grains.back().position + Vec3d{0, 0, 2 * r}, .radius = r}};
  expect_same_hashes(recipe, 6);
}

}  // namespace
}  // namespace scree
