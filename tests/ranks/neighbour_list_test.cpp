// The kept neighbour list: it misses no pair, and lasts.
#include <algorithm>

#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

constexpr double list_margin = 1e-4;

/// The pairs whose envelopes meet in the coming step, as docs/theory/method.md defines them.
std::vector<std::array<BodyId, 2>> meeting_pairs(const Spheres& grains, const Vec3d& gravity,
                                                 const Vec3d& period) {
  const auto travel = [&](const Grain& grain) {
    return (grain.velocity + gravity * time_step) * time_step;
  };
  const auto envelope = [&](const Grain& grain) {
    return grain.radius + list_margin / 2 + min(length(travel(grain)), grain.radius / 2);
  };
  std::vector<std::array<BodyId, 2>> pairs;
  for (auto a = grains.begin(); a != grains.end(); ++a) {
    const Vec3d travel_a = travel(*a);
    const double envelope_a = envelope(*a);
    for (auto b = a + 1; b != grains.end(); ++b) {
      const Vec3d offset = shortest(a->position - b->position, period);
      const Vec3d way = travel_a - travel(*b);
      const double nearest = clamp(-dot(offset, way) / max(dot(way, way), 1e-300), 0.0, 1.0);
      if (length(offset + way * nearest) <= envelope_a + envelope(*b))
        pairs.push_back({a->id, b->id});
    }
  }
  return pairs;
}

/// Checks the list at every step. It must have been both kept and changed on the way.
void expect_complete_list(Recipe recipe, int steps, const Vec3d& gravity = {0, 0, -g},
                          const Vec3d& period = {}) {
  if (!(period == Vec3d{})) recipe.tables += repeating(period);
  recipe.overrides.insert(recipe.overrides.end(),
                          {"solver.margin=" + toml(list_margin), "world.gravity=" + toml(gravity),
                           "solver.iterations=10"});
  Experiment experiment(recipe);
  std::size_t met = 0;
  for (int step = 0; step < steps; ++step) {
    experiment.step();
    const auto listed = experiment.listed_pairs();
    const auto expected = meeting_pairs(experiment.spheres(), gravity, period);
    ASSERT_TRUE(std::ranges::includes(listed, expected)) << "a pair is missing at step " << step;
    ASSERT_TRUE(std::ranges::adjacent_find(listed) == listed.end()) << "twice at step " << step;
    met += expected.size();
  }
  EXPECT_GT(met, 10U * steps);
  EXPECT_GT(experiment.tally().list_appends, steps / 4U);
  EXPECT_GT(experiment.tally().list_rebuilds, 1U);
}

/// `side`³ grains between half and all of `r`, a little apart, with random velocities.
Spheres jostling(int side, double speed, std::uint64_t seed) {
  Dice dice(seed);
  Spheres grains = lattice_of(side, r, 2.05 * r, {r, r, r});
  for (Grain& grain : grains) {
    grain.radius *= dice.between(0.5, 1);
    grain.velocity = dice.vector(speed);
  }
  return grains;
}

/// 512 grains that rest on the floor, and on each other.
Recipe stacks() { return {.grains = lattice_of(8, r, 2 * r, {0, 0, r}), .tables = floor_at()}; }

std::string rain(double rate) {
  return "[grains.rain]\nmaterial = 'glass'\ncount = 200\nradius = [0.004, 0.01]\nrate = " +
         toml(rate) + "\nvelocity = [0, 0, -2]\nregion = " +
         box_region({0, 0, 18 * r}, {10 * r, 10 * r, 24 * r}) + "\n";
}

TEST(NeighbourList, MissesNoPairInAPourThatDrains) {
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    expect_complete_list({.grains = jostling(5, 0.3, seed),
                          .tables = floor_at() + rain(1500) + "[sink.drain]\nregion = " +
                                    box_region({-1, -1, -1}, {3 * r, 1, 4 * r}) + "\n",
                          .cuts = {3 * r, 5 * r, 7 * r}},
                         120);
  }
}

TEST(NeighbourList, MissesNoPairUnderImpacts) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Dice dice(seed);
    Spheres grains = jostling(6, 0.05, seed);
    // Each arrives at another time, and the last crosses several grains in a step.
    for (int shot = 1; shot <= 4; ++shot) {
      const Vec3d velocity = Vec3d{0, 0, -3.0 * shot * shot} + dice.vector(0.5);
      grains.push_back({.position = Vec3d{6 * r, 6 * r, 13 * r} - velocity * (0.012 * shot),
                        .velocity = velocity,
                        .radius = r});
    }
    expect_complete_list({.grains = grains, .tables = floor_at()}, 70);
  }
}

TEST(NeighbourList, MissesNoPairAcrossPeriodicFaces) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Spheres grains = jostling(6, 1, seed);
    for (Grain& grain : grains) grain.velocity += Vec3d{1.0, -0.5, 0.2} * static_cast<double>(seed);
    const double side = 6 * 2.05 * r;
    expect_complete_list({.grains = grains, .overrides = {"material.glass.restitution=0.9"}}, 60,
                         {}, {side, side, side});
  }
}

TEST(NeighbourList, MissesNoPairAtASizeRatioOfThirty) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Dice dice(seed);
    Spheres grains(250);
    for (std::size_t i = 0; i < grains.size(); ++i) {
      const double largeness = i < 2 ? static_cast<double>(i) : std::pow(dice.between(0, 1), 4);
      grains[i].position = dice.vector(14 * r);
      grains[i].velocity = dice.vector(i % 10 == 1 ? 0.5 : 0.01);
      grains[i].radius = r / 5 * std::pow(30, largeness);
    }
    expect_complete_list({.grains = grains}, 100, {});
  }
}

/// How often the list is made anew in so many steps, after the first time.
std::uint64_t rebuilds_in(const Recipe& recipe, int steps) {
  Experiment experiment(recipe);
  experiment.step(steps);
  return experiment.tally().list_rebuilds - 1;
}

TEST(NeighbourList, OutlastsOneFastGrain) {
  Recipe recipe = stacks();
  recipe.grains.push_back({.position = {0, -5 * r, 5 * r}, .velocity = {30, 0, 1}, .radius = r});
  EXPECT_EQ(rebuilds_in(recipe, 25), 0U);
}

TEST(NeighbourList, OutlastsAPour) {
  Recipe recipe = stacks();
  recipe.tables += rain(500);
  EXPECT_LE(rebuilds_in(recipe, 50), 2U);
}

TEST(NeighbourList, MovesWithABed) {
  Recipe recipe{.grains = lattice_of(8, r, 2 * r)};
  for (Grain& grain : recipe.grains) grain.velocity = {20, 0, 0};
  EXPECT_EQ(rebuilds_in(recipe, 25), 0U);
}

TEST(NeighbourList, LetsASteadyStepAllocateNoArray) {
  Recipe recipe = stacks();
  recipe.overrides = {"parallel.max_imbalance=0"};
  Experiment experiment(recipe);
  experiment.step(5);
  const std::uint64_t before = experiment.allocations();
  experiment.step(10);
  EXPECT_GT(experiment.report().contacts, 1000U);
  EXPECT_EQ(experiment.allocations(), before);
}

}  // namespace
}  // namespace scree
