// Impacts obey their restitution at any step, travel from body to body, and never add energy.
#include "tests/ranks/linkwork.hpp"

namespace scree {
namespace {

using Blows = testing::TestWithParam<Kind>;
INSTANTIATE_TEST_SUITE_P(, Blows, testing::Values(Kind::grain, Kind::ball), kind_name);

std::vector<std::string> lively(double restitution, double friction,
                                const std::vector<std::string>& more = {no_gravity}) {
  std::vector<std::string> all{"material.glass.restitution=" + toml(restitution),
                               "material.glass.friction=" + toml(friction)};
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

TEST_P(Blows, TwoBallsPartAtTheirShareOfTheSpeedAndWhereTheyShould) {
  for (const std::string step : {"time.step=1e-2", "time.step=1e-5", chosen_steps.c_str()}) {
    Experiment pair(as(GetParam(), {.grains = {{.velocity = {0.5, 0, 0}, .radius = 0.1},
                                               {.position = {0.2003, 0, 0}, .radius = 0.1}},
                                    .overrides = lively(0.9, 0, {no_gravity, step})}));
    pair.run_until(1e-3);
    EXPECT_NEAR(pair.sphere(0).velocity.x, 0.025, 1e-6) << step;
    EXPECT_NEAR(pair.sphere(1).velocity.x, 0.475, 1e-6) << step;
    EXPECT_NEAR(pair.sphere(1).position.x, 0.2003 + 0.475 * (pair.report().time - 6e-4), 1e-8);
  }
}

TEST_P(Blows, ASlowCollisionOnATableStillBounces) {
  const Spheres balls{{.position = {0, 0, r}, .velocity = {0.01, 0, 0}, .radius = r},
                      {.position = {2.01 * r, 0, r}, .radius = r}};
  Experiment table(
      as(GetParam(),
         {.grains = balls, .tables = floor_at(), .overrides = lively(0.8, 0, {"time.step=4e-3"})}));
  table.step(5);
  EXPECT_TRUE(is_near(table.sphere(1).velocity, {0.009, 0, 0}, 1e-5));
}

TEST_P(Blows, AnElasticBallComesBackToItsHeightAtEveryBounce) {
  for (const std::string step : {"time.step=2e-3", chosen_steps.c_str()}) {
    Experiment drop(as(GetParam(), {.grains = {{.position = {0, 0, 3 * r}, .radius = r}},
                                    .tables = floor_at(),
                                    .overrides = lively(1, 0, {step})}));
    drop.run_until(0.9);
    double highest = 0;
    while (drop.report().time < 1.05) {
      drop.step();
      highest = max(highest, drop.sphere(0).position.z);
    }
    // The top may lie midway between two steps, which hides g h² / 8.
    EXPECT_NEAR(highest, 3 * r, 2e-5) << step;
  }
}

TEST_P(Blows, ABlowRunsDownARowThatTouches) {
  Spheres row{{.position = {-2.05 * r, 0, 0}, .velocity = {1, 0, 0}, .radius = r}};
  for (int i = 0; i < 12; ++i) row.push_back({.position = {2 * r * i, 0, 0}, .radius = r});
  Experiment cradle(as(GetParam(), {.grains = row, .overrides = lively(1, 0)}));
  cradle.step(3);
  for (std::size_t i = 0; i < row.size(); ++i)
    EXPECT_NEAR(cradle.sphere(i).velocity.x, i + 1 == row.size() ? 1 : 0, 1e-4) << i;
}

TEST_P(Blows, ABallThatHitsTwoAtOnceSendsThemOffAlike) {
  // Bernoulli's problem: momentum, energy and symmetry leave −1/5, and 2√3/5 along each normal.
  const double along = std::sqrt(3.0) * r + 1e-4;
  Experiment table(as(GetParam(), {.grains = {{.velocity = {1, 0, 0}, .radius = r},
                                              {.position = {along, r, 0}, .radius = r},
                                              {.position = {along, -r, 0}, .radius = r}},
                                   .overrides = lively(1, 0)}));
  table.step(2);
  EXPECT_TRUE(is_near(table.sphere(0).velocity, {-0.2, 0, 0}, 1e-3));
  EXPECT_TRUE(is_near(table.sphere(1).velocity, {0.6, 0.2 * std::sqrt(3.0), 0}, 1e-3));
}

TEST(Impacts, AHeavyBallReboundsFromALightOneThatLiesOnTheFloor) {
  // The two contacts are springs in series. At a mass ratio of 1,000, unfinished sweeps lose a
  // little.
  Experiment anvil(
      {.grains = {{.position = {0, 0, r}, .radius = r}},
       .balls = {{.position = {0, 0, 12.01 * r}, .velocity = {0, 0, -1}, .radius = 10 * r}},
       .tables = floor_at(),
       .overrides = lively(0.6, 0)});
  anvil.step(3);
  EXPECT_GT(anvil.sphere(1).velocity.z, 0.9 * 0.6);
  EXPECT_LT(anvil.sphere(1).velocity.z, 0.6);
}

TEST(Impacts, AHeavyBallWithoutRestitutionStaysOnAColumn) {
  for (const std::string step : {"time.step=1e-3", chosen_steps.c_str()}) {
    Experiment drop({.grains = stack_of(10, r),
                     .balls = {{.position = {0, 0, 21.1 * r}, .velocity = {0, 0, -1}, .radius = r}},
                     .tables = floor_at(),
                     .overrides = {"body.ball0.mass=105", step},
                     .ranks = Communicator{}});
    while (drop.report().time < 0.01) {
      drop.step();
      EXPECT_LT(drop.sphere(10).velocity.z, 0.01) << step;  // it would rise by 0.05% of its radius
    }
    EXPECT_NEAR(drop.sphere(10).position.z, 21 * r, 0.005 * r);
  }
}

TEST(Impacts, ABallHitsAHingedDoorWithTheDoorsOwnInertia) {
  const Grain thrown{.position = {0.15, 0.0151, 0}, .velocity = {0, -1, 0}, .radius = r};
  Experiment door(
      {.grains = {thrown},
       .tables = body_table("door", "type = 'box', size = [0.2, 0.01, 0.1]") +
                 "position = [0.1, 0, 0]\nmass = 0.02\n[joint.hinge]\ntype = 'revolute'\n"
                 "bodies = ['ground', 'door']\nat = [0, 0, 0]\naxis = [0, 0, 1]\n",
       .overrides = lively(0.7, 0)});
  door.step();
  const double inertia = 0.02 * (0.04 / 3 + 1e-4 / 12);
  const double impulse = 1.7 / (1 / mass_of(thrown) + 0.15 * 0.15 / inertia);
  EXPECT_NEAR(door.sphere(0).velocity.y, impulse / mass_of(thrown) - 1, 1e-3);
  EXPECT_NEAR(door.body("door").angular_velocity.z, -0.15 * impulse / inertia, 0.02);
  // The hinge takes what the door's own momentum does not.
  const double taken = impulse * (1 - 0.02 * 0.1 * 0.15 / inertia);
  EXPECT_NEAR(door.report().joints[0].force.y * time_step, taken, 0.01 * impulse);
}

TEST(Impacts, ABallOnAHingeKeepsItsEnergyThroughObliqueBounces) {
  Experiment rig({.balls = {{.position = {0.1, 0, 0},
                             .velocity = {0, 0, 1},
                             .angular_velocity = {0, -10, 0},
                             .radius = 2 * r}},
                  .tables = floor_at({0, 0, -0.08}) +
                            "[joint.hinge]\ntype = 'revolute'\n"
                            "bodies = ['ground', 'ball0']\nat = [0, 0, 0]\naxis = [0, 1, 0]\n",
                  .overrides = lively(1, 0, {no_gravity, chosen_steps}),
                  .ranks = Communicator{}});
  const double first = rig.report().kinetic_energy;
  rig.run_until(2);
  EXPECT_NEAR(rig.report().kinetic_energy / first, 1, 0.005);
}

TEST(Impacts, AMotorHoldsAPadAgainstABlowAsFarAsItsEffortGoes) {
  const Grain ball{.position = {0, 0, 2.01 * r}, .velocity = {0, 0, -1}, .radius = r};
  const auto after_blow = [&](double effort) {
    Experiment rig(
        {.grains = {ball},
         .tables = body_table("pad", "type = 'box', size = [0.1, 0.1, 0.02]") +
                   "mass = 0.01\n[joint.slide]\ntype = 'prismatic'\nbodies = ['ground', 'pad']\n"
                   "axis = [0, 0, 1]\nmotor = { speed = 0, max_effort = " +
                   toml(effort) + " }\n",
         .overrides = lively(0.9, 0)});
    rig.step();
    EXPECT_LE(std::fabs(rig.report().joints[0].effort), 1.001 * effort);
    return rig.sphere(0).velocity.z;
  };
  EXPECT_NEAR(after_blow(1e3), 0.9, 2e-3);
  EXPECT_NEAR(after_blow(1e-3), 1.9 * 0.01 / (0.01 + mass_of(ball)) - 1, 2e-3);
}

TEST(Impacts, AJointReportsTheImpulseThatItsBodyGets) {
  Dice dice(13);
  for (int trial = 0; trial < 20; ++trial) {
    // A plate, with a weight welded to its middle, slides flat into the floor.
    const Vec3d centre{0, 0, 0.0055};
    const Vec3d before{dice.between(-3, 3), dice.between(-3, 3), -1};
    const std::string moving =
        "velocity = " + toml(before) + "\nangular_velocity = " + toml(dice.vector(20)) + '\n';
    Experiment rig({.tables = floor_at() +
                              body_table("plate", "type = 'box', size = [0.1, 0.02, 0.01]") +
                              moving + "mass = 1\nposition = " + toml(centre) + '\n' +
                              link_table("weight", centre, 1, 1e-5) + moving +
                              joint_table("fixed", "plate", "weight", centre),
                    .overrides = lively(1, dice.between(0.3, 1.2)),
                    .ranks = Communicator{}});
    rig.step();
    const Vec3d gained = rig.body("weight").velocity - before;
    ASSERT_GT(gained.z, 0.01) << trial;
    EXPECT_TRUE(is_near(joint_of(rig).force * time_step, gained, 1e-3 * length(gained))) << trial;
  }
}

TEST(Impacts, ASlowBlowRunsDownItsRowBesideAFastOneElsewhere) {
  Spheres grains{{.position = {-2.005 * r, 0, 1}, .velocity = {0.1, 0, 0}, .radius = r},
                 {.position = {5, 0, 1.1 * r}, .velocity = {0, 0, -2}, .radius = r}};
  for (int i = 0; i < 7; ++i) grains.push_back({.position = {2 * r * i, 0, 1}, .radius = r});
  Experiment both({.grains = grains, .tables = floor_at(), .overrides = lively(1, 0)});
  both.step(2);
  EXPECT_NEAR(both.sphere(8).velocity.x, 0.1, 1e-5);
}

TEST(Impacts, NoneAddsEnergyWhateverItsShapeFrictionAndRestitution) {
  const std::array<std::string, 5> shapes{
      "type = 'box', size = [0.01, 0.01, 0.2]", "type = 'box', size = [0.1, 0.08, 0.01]",
      "type = 'cylinder', radius = 0.02, length = 0.15",
      "type = 'ellipsoid', radii = [0.1, 0.03, 0.01]", "type = 'sphere', radius = 0.05"};
  Dice dice(11);
  int struck = 0;
  for (std::size_t trial = 0; trial < 40; ++trial) {
    std::string tables = floor_at();
    for (const int i : {0, 1}) {
      tables += body_table("piece" + std::to_string(i), shapes[(trial + i * (trial / 5)) % 5]) +
                "position = " + toml(Vec3d{0, 0, 0.105 + 0.21 * i}) +
                "\nvelocity = " + toml(dice.vector(0.7) + Vec3d{0, 0, -2.0 - 3 * i}) +
                "\nangular_velocity = " + toml(dice.vector(10)) +
                "\norientation = { axis = " + toml(dice.vector(1)) +
                ", angle = " + toml(dice.between(0, 3)) + " }\n";
    }
    const double restitution = trial % 2 == 0 ? 1 : dice.between(0.3, 1);
    Experiment fall({.tables = tables,
                     .overrides = lively(restitution, dice.between(0, 1.2)),
                     .ranks = Communicator{}});
    const double first = fall.report().kinetic_energy;
    for (int step = 0; step < 80; ++step) {
      const double before = fall.report().kinetic_energy;
      fall.step();
      ASSERT_LT(fall.report().kinetic_energy, (1 + 1e-5) * before) << trial << ", " << step;
    }
    struck += fall.report().kinetic_energy < 0.999 * first ? 1 : 0;
  }
  EXPECT_GT(struck, 35);
}

/// 4³ grains at a solid fraction of 0.39, if they are spheres.
Recipe gas(double restitution) {
  Recipe recipe{.grains = lattice_of(4, r, 2.2 * r, {r, r, r}),
                .tables = repeating({8.8 * r, 8.8 * r, 8.8 * r}),
                .overrides = lively(restitution, 0)};
  Dice dice(12);
  for (Grain& grain : recipe.grains) grain.velocity = dice.vector(1);
  return recipe;
}

TEST(Impacts, AnElasticGasKeepsItsEnergy) {
  for (const bool are_boxes : {false, true}) {
    Recipe recipe = gas(1);
    recipe.ranks = Communicator{};
    if (are_boxes)
      recipe.overrides.emplace_back("grains.given0.shape={ type = 'box', size = [1, 1, 1] }");
    Experiment swarm(recipe);
    const double first = swarm.report().kinetic_energy;
    swarm.step(200);
    EXPECT_NEAR(swarm.report().kinetic_energy / first, 1, 0.005) << are_boxes;
  }
}

TEST(Impacts, AProbeReadsTheCollisionalPressureOfAGas) {
  Recipe recipe = gas(1);
  recipe.ranks = Communicator{};
  recipe.tables += "[probe.all]\nregion = " + box_region({}, {8.8 * r, 8.8 * r, 8.8 * r});
  recipe.overrides.emplace_back("time.step=2e-4");
  Experiment swarm(recipe);
  swarm.step(100);
  double pressure = 0;
  for (int step = 0; step < 1000; ++step) {
    swarm.step();
    pressure += swarm.probe().pressure() / 1000;
  }
  // Carnahan and Starling's equation of state, less the ideal gas.
  const double fraction = sphere_volume(r) / std::pow(2.2 * r, 3);
  const double ideal = 2 * swarm.report().kinetic_energy / (3 * std::pow(8.8 * r, 3));
  const double expected = ideal * 4 * fraction * (1 - fraction / 2) / std::pow(1 - fraction, 3);
  EXPECT_NEAR(pressure / expected, 1, 0.08);
}

TEST(Impacts, GiveTheSameBitsOnAnyRanksAndDevice) {
  Recipe recipe = gas(0.8);
  recipe.grains.pop_back();
  recipe.balls = {{.position = {7.6 * r, 7.6 * r, 7.6 * r}, .velocity = {2, 1, 0}, .radius = r}};
  recipe.overrides.emplace_back("material.glass.friction=0.3");
  expect_same_hashes(recipe, 12);
}

}  // namespace
}  // namespace scree
