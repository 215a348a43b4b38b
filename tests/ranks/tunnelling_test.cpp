// Nothing passes through anything, however far it would go in a step.
#include "tests/ranks/experiment.hpp"

namespace scree {
namespace {

using Tunnelling = testing::TestWithParam<Kind>;
INSTANTIATE_TEST_SUITE_P(, Tunnelling, testing::Values(Kind::grain, Kind::ball), kind_name);

const std::string tank = body_table("tank", "type = 'tank', size = [0.4, 0.4, 0.4]");
const std::string pipe = body_table("pipe", "type = 'revolved', profile = [[0.2, -1], [0.2, 1]]");

/// A sphere that would go 50 radii in a step, straight at something that is less far away.
void expect_stopped_at(Kind kind, const std::string& obstacle, const Vec3d& from, const Vec3d& at) {
  const Grain shot{
      .position = from, .velocity = (at - from) * (500 / length(at - from)), .radius = r};
  Experiment range(
      as(kind, {.grains = {shot}, .tables = obstacle, .overrides = {whole_steps, no_gravity}}));
  range.step(3);
  EXPECT_TRUE(is_near(range.sphere(0).position, at, 1e-3 * r));
  EXPECT_TRUE(is_near(range.sphere(0).velocity, {}, 1e-3));
}

TEST_P(Tunnelling, PlaneStopsAFastSphere) {
  expect_stopped_at(GetParam(), floor_at(), {0, 0, 0.2}, {0, 0, r});
}

TEST_P(Tunnelling, TankStopsAFastSphereFromInsideAndOutside) {
  expect_stopped_at(GetParam(), tank, {0, 0, 0.2}, {0.2 - r, 0, 0.2});
  expect_stopped_at(GetParam(), tank, {0, 0, 0.2}, {0, 0, r});
  expect_stopped_at(GetParam(), tank, {0, -0.3, 0.2}, {0, -0.2 - r, 0.2});
  expect_stopped_at(GetParam(), tank, {0, 0, -0.1}, {0, 0, -r});
}

TEST_P(Tunnelling, RevolvedWallStopsAFastSphereFromInsideAndOutside) {
  const Vec3d outwards{0.6, -0.8, 0};
  expect_stopped_at(GetParam(), pipe, outwards * 0.05, outwards * (0.2 - r));
  expect_stopped_at(GetParam(), pipe, outwards * -0.05, outwards * (0.2 - r));
  expect_stopped_at(GetParam(), pipe, outwards * 0.25, outwards * (0.2 + r));
}

TEST_P(Tunnelling, FixedSphereStopsAFastSphere) {
  const std::string post = body_table("post", "type = 'sphere', radius = 0.01") + "fixed = true\n";
  expect_stopped_at(GetParam(), post, {0.2, 0, 0}, {2 * r, 0, 0});
}

TEST_P(Tunnelling, FastSphereThatSkimsTheInsideOfAPipeStaysInIt) {
  const Grain shot{.position = {0.2 - r, 0, 0}, .velocity = {0, 100, 0}, .radius = r};
  Experiment loop(
      as(GetParam(), {.grains = {shot}, .tables = pipe, .overrides = {whole_steps, no_gravity}}));
  double farthest = 0;
  for (int n = 0; n < 10; ++n) {
    loop.step();
    const Vec3d position = loop.sphere(0).position;
    farthest = max(farthest, std::hypot(position.x, position.y));
  }
  EXPECT_LT(farthest, 0.2);
}

TEST_P(Tunnelling, FastWallCarriesASphereWithIt) {
  Experiment sweep(as(GetParam(), {.grains = {{.position = {0, 0, 0.2}, .radius = r}},
                                   .tables = tank + "motion = { x = '300 * t' }\n",
                                   .overrides = {whole_steps, no_gravity}}));
  sweep.step(3);
  EXPECT_TRUE(is_near(sweep.sphere(0).position, {0.9 - 0.2 + r, 0, 0.2}, 1e-3 * r));
  EXPECT_TRUE(is_near(sweep.sphere(0).velocity, {300, 0, 0}, 1e-3));
}

TEST_P(Tunnelling, FastSpheresThatWouldSwapPlacesMeet) {
  const Spheres start{{.position = {-0.1, 0, 0}, .velocity = {400, 0, 0}, .radius = r},
                      {.position = {0.1, 0, 0}, .velocity = {-400, 0, 0}, .radius = r}};
  Experiment duel(
      as(GetParam(), {.grains = start, .overrides = {whole_steps, no_gravity}, .cuts = {0}}));
  duel.step(3);
  EXPECT_TRUE(is_near(duel.sphere(0).position, {-r, 0, 0}, 1e-3 * r));
  EXPECT_TRUE(is_near(duel.sphere(1).position, {r, 0, 0}, 1e-3 * r));
}

TEST_P(Tunnelling, FastSphereThatJustMissesAnotherIsNotDeflected) {
  const Spheres start{{.position = {-0.1, 2.001 * r, 0}, .velocity = {400, 0, 0}, .radius = r},
                      {.radius = r}};
  Experiment miss(as(GetParam(), {.grains = start, .overrides = {whole_steps, no_gravity}}));
  miss.step(2);
  EXPECT_TRUE(is_near(miss.sphere(0).velocity, {400, 0, 0}, 1e-6));
  EXPECT_TRUE(is_near(miss.sphere(1).velocity, {}, 1e-6));
}

TEST_P(Tunnelling, StruckSphereIsStoppedByAThinWallThatWasOutOfItsReach) {
  // Unhindered, the pair would end the step 5 radii beyond the wall.
  const Spheres start{{.position = {0.13, 0, 0.2}, .velocity = {200, 0, 0}, .radius = r},
                      {.position = {0.16, 0, 0.2}, .radius = r}};
  Experiment blow(as(GetParam(), {.grains = start,
                                  .tables = tank,
                                  .overrides = {whole_steps, no_gravity},
                                  .cuts = {0.14, 0.165, 0.18}}));
  blow.step();
  EXPECT_GT(blow.tally().envelope_retries, 0U);
  EXPECT_TRUE(is_near(blow.sphere(0).position, {0.2 - 3 * r, 0, 0.2}, 1e-3 * r));
  EXPECT_TRUE(is_near(blow.sphere(1).position, {0.2 - r, 0, 0.2}, 1e-3 * r));
}

TEST_P(Tunnelling, BlowPassesAlongARowWithGapsWithinOneStep) {
  constexpr int count = 5;
  Spheres row;
  for (int i = 0; i < count; ++i) row.push_back({.position = {2.2 * r * i, 0, 0}, .radius = r});
  row[0].velocity = {35, 0, 0};
  Experiment blow(
      as(GetParam(),
         {.grains = row, .overrides = {whole_steps, no_gravity}, .cuts = {r, 5 * r, 7 * r}}));
  blow.step();
  EXPECT_GT(blow.tally().envelope_retries, 0U);

  // They close up about their centre of mass, which moves on steadily.
  const double centre = 2 * 2.2 * r + 35.0 / count * time_step;
  for (int i = 0; i < count; ++i) {
    EXPECT_TRUE(is_near(blow.sphere(i).position, {centre + 2 * r * (i - 2), 0, 0}, 1e-3 * r));
  }
  blow.step();
  for (const Grain& sphere : blow.spheres()) {
    EXPECT_TRUE(is_near(sphere.velocity, {35.0 / count, 0, 0}, 2e-3));
  }
}

/// Two dozen spheres that go several radii in a step, in a closed drum that is shaken and turned.
void expect_all_to_stay_in_the_drum(Kind kind, int sweeps) {
  Dice dice(1);
  Spheres gas = lattice_of(3, r, 3 * r, Vec3d{-3, -3, -3} * r);
  for (Grain& sphere : gas) sphere.velocity = dice.vector(60);
  const std::string profile = "[[0, -0.06], [0.08, -0.06], [0.08, 0.06], [0, 0.06]]";
  Experiment drum(
      as(kind, {.grains = gas,
                .tables = body_table("drum", "type = 'revolved', profile = " + profile) +
                          "motion = { x = '0.02 * sin(500 * t)', axis = [1, 0, 0], "
                          "angle = '100 * t' }\n",
                .overrides = {"solver.iterations=" + std::to_string(sweeps)}}));
  double farthest_out = -infinity;
  for (int n = 0; n < 10; ++n) {
    drum.step();
    for (const Grain& sphere : drum.spheres()) {
      const Vec3d at = to_local(drum.body("drum").pose, sphere.position);
      farthest_out = max(farthest_out, max(std::hypot(at.x, at.y) - 0.08, std::abs(at.z) - 0.06));
    }
  }
  EXPECT_LT(farthest_out, 0);
  EXPECT_GT(farthest_out, -1.1 * r);
}

TEST_P(Tunnelling, HotGasStaysInAClosedDrum) { expect_all_to_stay_in_the_drum(GetParam(), 100); }

TEST_P(Tunnelling, HotGasStaysInAClosedDrumEvenIfTheSolveIsCutShort) {
  expect_all_to_stay_in_the_drum(GetParam(), 2);
}

TEST_P(Tunnelling, SphereThatOneWallDeflectsIsStoppedByTheNext) {
  // Without friction, the slope sends it along x at 200 m/s, which its first path never showed.
  const double slant = std::sqrt(0.5);
  Experiment ricochet(as(
      GetParam(), {.grains = {{.position = {0.1, 0, 0.3}, .velocity = {0, 0, -400}, .radius = r}},
                   .tables = tank + floor_at({0.1, 0, 0.28}, {slant, 0, slant}),
                   .overrides = {whole_steps, no_gravity, "solver.friction_model=none"}}));
  ricochet.step(2);
  EXPECT_GT(ricochet.tally().envelope_retries, 0U);
  const double height = 0.28 - (0.1 - r) + r / slant;
  EXPECT_TRUE(is_near(ricochet.sphere(0).position, {0.2 - r, 0, height}, 1e-3 * r));
}

/// A bullet in the first of four slabs, and a bystander in each of them.
Recipe shot_across_the_boxes() {
  Recipe recipe{.grains = {{.position = {0.05, 0, 0}, .velocity = {400, 0, 0}, .radius = r}},
                .overrides = {whole_steps, no_gravity},
                .cuts = {0.1, 0.2, 0.3}};
  for (const double x : {0.05, 0.15, 0.25, 0.35}) {
    recipe.grains.push_back({.position = {x, 3 * r, 0}, .radius = r});
  }
  return recipe;
}

/// On four ranks, the bullet leaves the first box, flies over two and lands in the last.
void step_across_the_boxes(Experiment& shot) {
  const int last = min(Communicator::world().size() - 1, 3);
  EXPECT_EQ(shot.owner(0), 0);
  shot.step();
  EXPECT_EQ(shot.owner(0), last);
  for (int slab = 0; slab < 4; ++slab) {
    EXPECT_EQ(shot.owner(slab + 1), min(slab, last));
    EXPECT_TRUE(is_near(shot.sphere(slab + 1).velocity, {}, 0));
  }
}

TEST(Migration, GrainCrossesThreeBoxesInOneStep) {
  Experiment shot(shot_across_the_boxes());
  step_across_the_boxes(shot);
  EXPECT_EQ(shot.spheres().size(), 5U);
  EXPECT_TRUE(is_near(shot.sphere(0).position, {0.45, 0, 0}, 1e-12));
  EXPECT_TRUE(is_near(shot.sphere(0).velocity, {400, 0, 0}, 0));
}

TEST(Migration, GrainStrikesOneThatIsThreeBoxesAway) {
  Recipe recipe = shot_across_the_boxes();
  recipe.grains.push_back({.position = {0.35, 0, 0}, .radius = r});
  Experiment shot(recipe);
  step_across_the_boxes(shot);
  // Their centre of mass goes from 0.2 to 0.4.
  EXPECT_TRUE(is_near(shot.sphere(0).position, {0.4 - r, 0, 0}, 1e-3 * r));
  EXPECT_TRUE(is_near(shot.sphere(5).position, {0.4 + r, 0, 0}, 1e-3 * r));
  shot.step();
  EXPECT_TRUE(is_near(shot.sphere(0).velocity, {200, 0, 0}, 1e-3));
  EXPECT_TRUE(is_near(shot.sphere(5).velocity, {200, 0, 0}, 1e-3));
}

}  // namespace
}  // namespace scree
