// Space that repeats.
#include <map>

#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

Spheres scattered(int count, const Vec3d& size, std::uint64_t seed) {
  Dice dice(seed);
  Spheres spheres(count);
  for (Grain& sphere : spheres) {
    sphere.position = {dice.between(0, size.x), dice.between(0, size.y), dice.between(0, size.z)};
    sphere.radius = r * dice.between(0.3, 1);
  }
  return spheres;
}

void expect_brute_force(int count, const Vec3d& size, const Vec3d& period) {
  int across_faces = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const Spheres spheres = scattered(count, size, seed);
    std::map<std::pair<BodyId, BodyId>, double> expected;
    for (int a = 0; a < count; ++a) {
      for (int b = a + 1; b < count; ++b) {
        const Vec3d offset = spheres[b].position - spheres[a].position;
        const double gap = length(shortest(offset, period)) - spheres[a].radius - spheres[b].radius;
        if (gap > 0) continue;
        expected[{a, b}] = gap;
        if (length(offset) > 2 * r) ++across_faces;
      }
    }
    const auto found =
        Experiment({.grains = spheres, .tables = repeating(period)}).touching_pairs();
    EXPECT_EQ(found.size(), expected.size()) << "seed " << seed;
    for (const TouchingPair& pair : found) {
      EXPECT_NEAR(pair.gap, (expected[{pair.a, pair.b}]), 1e-12) << "seed " << seed;
    }
  }
  EXPECT_GT(across_faces, 10);
}

/// `side`³ jostling spheres that fill a cell.
Recipe gas(int side, double period) {
  const double spacing = period / side;
  Recipe recipe{.grains = lattice_of(side, r, spacing, {0.1 * r, 0.2 * r, 0.3 * r}),
                .tables = repeating({period, period, period}),
                .overrides = {no_gravity, "solver.iterations=30"}};
  Dice dice(5);
  for (Grain& grain : recipe.grains) {
    grain.radius = min(r, 0.49 * spacing) * dice.between(0.8, 1);
    grain.velocity = Vec3d{3, -2, 1} + dice.vector(2);
    grain.angular_velocity = dice.vector(100);
  }
  return recipe;
}

TEST(Periodic, ContactsAreThoseOfBruteForceOnOneTwoAndThreeAxes) {
  const Vec3d size{12 * r, 10 * r, 14 * r};
  expect_brute_force(200, size, {0, size.y, 0});
  expect_brute_force(200, size, {size.x, 0, size.z});
  expect_brute_force(200, size, size);
}

TEST(Periodic, ContactsAreThoseOfBruteForceInAPeriodOfTwoAndAHalfDiameters) {
  const Vec3d size{5 * r, 5 * r, 5 * r};
  expect_brute_force(40, size, size);
}

TEST(Periodic, SpheresCollideThroughACorner) {
  const double period = 10 * r;
  const Vec3d way{1, 1, 1};
  Experiment experiment({.grains = {{.position = way * (period - r), .velocity = way, .radius = r},
                                    {.position = way * r, .radius = r}},
                         .tables = repeating(way * period),
                         .overrides = {no_gravity}});
  experiment.step(20);
  // The impact is central and inelastic, so they share the velocity.
  for (const Grain& sphere : experiment.spheres()) {
    EXPECT_TRUE(is_near(sphere.velocity, way * 0.5, 1e-4));
  }
}

TEST(Periodic, ALoneSphereFliesOnThroughTheFaces) {
  const Vec3d period{5 * r, 5 * r, 0};
  const Grain start{.position = {r, 2 * r, 0}, .velocity = {70, -3, 1}, .radius = r};
  Experiment experiment(
      {.grains = {start}, .tables = repeating(period), .overrides = {no_gravity}});
  experiment.step(37);
  const Grain end = experiment.sphere(0);
  const Vec3d expected = start.position + start.velocity * (37 * time_step);
  EXPECT_TRUE(is_near(shortest(end.position - expected, period), {}, 1e-12));
  EXPECT_EQ(end.velocity, start.velocity);
  for (const double x : {end.position.x, end.position.y}) EXPECT_TRUE(x >= 0 && x < 5 * r) << x;
}

TEST(Periodic, AGasKeepsItsMomentumAndLosesEnergy) {
  for (const Recipe& recipe : {gas(5, 10.5 * r), gas(3, 5 * r)}) {
    Experiment experiment(recipe);
    const Vec3d momentum = momentum_of(experiment.spheres());
    const double energy = experiment.report().kinetic_energy;
    experiment.step(40);
    EXPECT_TRUE(is_near(momentum_of(experiment.spheres()), momentum, 1e-6 * length(momentum)));
    EXPECT_LT(experiment.report().kinetic_energy, 0.9 * energy);
    EXPECT_LT(experiment.report().max_overlap, 0.01 * r);
  }
}

TEST(Periodic, AFloorCarriesTheWeightOfAPyramidThatLeansOnItsImages) {
  // Without friction, the lower layer stays in place only because it fills the period.
  const double period = 4.04 * r;
  Spheres grains;
  for (const double x : {period / 4, 3 * period / 4}) {
    for (const double y : {period / 4, 3 * period / 4}) {
      grains.push_back({.position = {x, y, r}, .radius = r});
    }
  }
  grains.push_back({.position = {0, 0, 2.4 * r}, .radius = r});
  Experiment experiment({.grains = grains,
                         .tables = repeating({period, period, 0}) + floor_at(),
                         .overrides = {"material.glass.friction=0", "solver.tolerance=1e-6"}});
  experiment.step(100);
  EXPECT_NEAR(experiment.body("floor").force.z, -5 * mass_of(grains[0]) * g,
              0.01 * mass_of(grains[0]) * g);
  EXPECT_GT(experiment.sphere(4).position.z, 2.35 * r);
}

TEST(Periodic, AWallJustBeyondAFaceStopsASphereAtAnySpeed) {
  for (const double speed : {0.5, 3.3, 40.0}) {
    Experiment experiment(
        {.grains = {{.position = {0, 0.1, 0.1}, .velocity = {0, speed, 0}, .radius = r}},
         .tables = repeating({0, 0.2, 0}) +
                   body_table("post", "type = 'tank', size = [1, 0.04, 1]") +
                   "position = [0, 0.021, 0]\n",
         .overrides = {no_gravity}});
    experiment.step(200);
    EXPECT_NEAR(experiment.sphere(0).position.y, 0.2 + 0.001 - r, 1e-3 * r) << speed;
  }
}

TEST(Periodic, SpheresThatFallManyPeriodsInAStepStillCollideThroughAFace) {
  Experiment experiment(
      {.grains = {{.position = {3.95 * r, 0, 0}, .velocity = {1, 0, -2000}, .radius = r},
                  {.position = {r, 0, 0}, .velocity = {0, 0, -2000}, .radius = r}},
       .tables = repeating({5 * r, 5 * r, 0})});
  experiment.step(3);
  for (const Grain& sphere : experiment.spheres()) EXPECT_NEAR(sphere.velocity.x, 0.5, 1e-3);
}

TEST(Periodic, KeepsTheSameBits) {
  expect_same_hashes(gas(5, 10.5 * r), 12);
  expect_same_hashes(gas(3, 5 * r), 12);
}

}  // namespace
}  // namespace scree
