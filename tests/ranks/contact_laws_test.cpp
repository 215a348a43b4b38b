// What acts at a contact follows from its two surfaces, and not from the bodies' sizes or parts,
// the step, or other bodies.
#include "tests/ranks/specimens.hpp"

namespace scree {
namespace {

class ContactLaws : public testing::TestWithParam<Kind> {};

INSTANTIATE_TEST_SUITE_P(, ContactLaws, testing::Values(Kind::grain, Kind::ball), kind_name);

/// Two slabs with a seam at this x.
std::string tiles(double seam) {
  const auto tile = [](const std::string& name, double x) {
    return body_table(name, "type = 'box', size = [1, 1, 0.1]") +
           "fixed = true\nposition = " + toml(Vec3d{x, 0, -0.05}) + "\n";
  };
  return tile("left", seam - 0.5) + tile("right", seam + 0.5);
}

TEST_P(ContactLaws, AnElasticFaceOrLineReboundsWithItsRestitution) {
  for (const std::string& floor : {floor_at(), tiles(0)}) {
    for (const Specimen& specimen : {block, disc, roller, pill}) {
      Trial trial(GetParam(), specimen,
                  {.position = {0, 0, specimen.half.z + 1e-3}, .velocity = {0, 0, -1}},
                  {.tables = floor,
                   .overrides = {no_gravity, no_friction, "material.glass.restitution=0.5",
                                 "material.glass.youngs_modulus=1e7", "time.step=2e-5"}});
      EXPECT_NEAR(trial.at(0.005).velocity.z, 0.5, 0.01) << floor << specimen.shape;
    }
  }
}

TEST_P(ContactLaws, ACylinderTopplesOverItsRimHoweverItIsTurned) {
  const Specimen post{
      "{ type = 'cylinder', radius = 0.01, length = 0.08 }", std::hypot(0.01, 0.04), {}};
  const TemporaryFile mesh("floor.obj", flat_mesh(0.5, 3));
  const std::string slab =
      body_table("floor", "type = 'box', size = [1, 1, 0.1], position = [0, 0, -0.05]");
  Dice dice(7);
  for (const std::string& floor :
       {floor_at(), slab + "fixed = true\n",
        body_table("floor", "type = 'mesh', file = '" + mesh.path() + "'")}) {
    for (const double share : {0.978, 0.978, 1.02}) {
      const double slope = share * std::atan(0.25);
      Trial trial(GetParam(), post,
                  {.position = {0, 0, 0.04}, .orientation = turned({}, {0, 0, dice.between(0, 2)})},
                  {.tables = floor,
                   .overrides = {"world.gravity=" +
                                 toml(Vec3d{std::sin(slope), 0, -std::cos(slope)} * g)}});
      EXPECT_EQ(trial.at(0.4).position.x > 1e-4, share > 1) << floor << share;
    }
  }
}

TEST_P(ContactLaws, AFaceThatSpinsIsBrakedAsByAnEvenPressure) {
  const Specimen tile{"{ type = 'box', size = [0.02, 0.02, 0.004] }",
                      length(Vec3d{0.01, 0.01, 0.002}),
                      {0.01, 0.01, 0.002}};
  // The mean distance from the middle, and the moment of inertia ÷ the mass.
  const double of_square = 0.02 * (std::sqrt(2.0) + std::asinh(1.0)) / 6;
  for (const auto& [specimen, arm, inertia] : {std::tuple(disc, 0.012 * 2 / 3, 0.012 * 0.012 / 2),
                                               std::tuple(tile, of_square, 0.02 * 0.02 / 6)}) {
    for (const std::string& floor : {floor_at(), tiles(0.002)}) {
      Trial trial(GetParam(), specimen,
                  {.position = {0, 0, specimen.half.z}, .angular_velocity = {0, 0, 50}},
                  {.tables = floor});
      const double lost = glass_friction * g * arm / inertia * 0.08;
      EXPECT_NEAR(50 - trial.at(0.08).angular_velocity.z, lost,
                  (floor == floor_at() ? 0.01 : 0.02) * lost)
          << floor << specimen.shape;
    }
  }
}

TEST(CohesionOnAPlane, DoesNotFeelAFarBody) {
  const Specimen large{"{ type = 'sphere', radius = 0.05 }", 0.05, {}};
  Recipe recipe{.tables = floor_at(),
                .overrides = {no_gravity, "material.glass.cohesion_force=1",
                              "body.specimen.force=[0, 0, 1.2]"}};
  const double alone =
      Trial(Kind::ball, large, {.position = {0, 0, 0.05}}, recipe).at(0.1).velocity.z;
  recipe.tables += body_table("far", "type = 'sphere', radius = 0.001") + "position = [5, 0, 1]\n";
  EXPECT_NEAR(Trial(Kind::ball, large, {.position = {0, 0, 0.05}}, recipe).at(0.1).velocity.z,
              alone, 0.01 * alone);
}

TEST_P(ContactLaws, RollingIsResistedOnTheRadiusAtTheContact) {
  const std::string plate = floor_at({0, 0, -0.002}) +
                            body_table("plate", "type = 'box', size = [3, 0.5, 0.002]") +
                            "position = [0, 0, -0.001]\n";
  for (const std::string& ground : {floor_at(), plate}) {
    for (const auto& [specimen, inertia] :
         {std::pair(ball, 0.4), std::pair(egg, 0.4), std::pair(roller, 0.5)}) {
      const double radius = specimen.half.z;
      Trial trial(GetParam(), specimen,
                  {.position = {0, 0, radius},
                   .velocity = {0.3, 0, 0},
                   .angular_velocity = {0, 0.3 / radius, 0}},
                  {.tables = ground, .overrides = {"material.glass.rolling_friction=0.1"}});
      const double lost = 0.1 * g / (1 + inertia) * 0.2;
      EXPECT_NEAR(0.3 - trial.at(0.2).velocity.x, lost, 0.01 * lost) << ground << specimen.shape;
    }
  }
}

TEST_P(ContactLaws, ARollingFrictionAlsoBrakesSpinAndAFloorThatHasNoneTakesIt) {
  const std::string steel = "[material.steel]\ndensity = 7800\nfriction = 0.6\n";
  Trial trial(GetParam(), ball, {.position = {0, 0, r}, .angular_velocity = {0, 0, 50}},
              {.tables = steel + floor_at(),
               .overrides = {"material.glass.rolling_friction=0.1", "body.floor.material=steel"}});
  EXPECT_NEAR(50 - trial.at(0.1).angular_velocity.z, 0.1 * g / (0.4 * r) * 0.1, 0.1);
}

TEST_P(ContactLaws, CohesionHoldsOnceWhateverThePartsAndPieces) {
  const Specimen pair_of_balls{
      "[{ type = 'sphere', radius = 0.01, position = [-0.004, 0, 0] }, { type = 'sphere', radius = "
      "0.01, position = [0.004, 0, 0] }]",
      0.014,
      {0.014, r, r}};
  for (const std::string& floor : {floor_at(), tiles(0)}) {
    for (const Specimen& specimen : {ball, block, disc, pair_of_balls}) {
      const Grain start{.position = {0, 0, specimen.half.z}};
      Trial falling(GetParam(), specimen, start, {});
      falling->step();
      const double weight = g * 2 * falling->report().kinetic_energy / square(g * time_step);
      for (const double share : {0.98, 1.02}) {
        Trial trial(GetParam(), specimen, start,
                    {.tables = floor,
                     .overrides = {"world.gravity=[0, 0, 9.81]",
                                   "material.glass.cohesion_force=" + toml(share * weight)}});
        EXPECT_EQ(trial.at(0.1).velocity.z > 0.01, share < 1) << floor << specimen.shape;
      }
    }
  }
}

TEST_P(ContactLaws, AReboundPaysTheWorkOfCohesionAtAnyStep) {
  const Grain sphere{.radius = r};
  const double reduced_mass = mass_of(sphere) / 2;
  for (const std::string step : {"1e-3", "5e-5"}) {
    for (const double range : {0.0, 2e-4}) {
      for (const double speed : {0.15, 0.4}) {
        Recipe recipe{
            .grains = {{.position = {-0.0125, 0, 0}, .velocity = {speed, 0, 0}, .radius = r},
                       {.position = {0.0125, 0, 0}, .velocity = {-speed, 0, 0}, .radius = r}},
            .overrides = {no_gravity, "time.step=" + step, "material.glass.restitution=0.5",
                          "material.glass.cohesion_force=1"},
            .ranks = Communicator{}};
        if (range > 0) recipe.overrides.push_back("material.glass.cohesion_range=" + toml(range));
        Experiment two(as(GetParam(), recipe));
        two.run_until(0.02);
        const double work = range > 0 ? range : 0.01 * r;
        const double parting = std::sqrt(max(speed * speed - 2 * work / reduced_mass, 0.0));
        EXPECT_NEAR(two.sphere(1).velocity.x, parting / 2, 1e-3)
            << step << ' ' << range << ' ' << speed;
      }
    }
  }
}

}  // namespace
}  // namespace scree
