// Joints without friction do no work.
#include "tests/ranks/specimens.hpp"

namespace scree {
namespace {

std::string joint(const std::string& name, const std::string& type, const std::string& bodies,
                  const Vec3d& at, const std::string& more) {
  return "[joint." + name + "]\ntype = '" + type + "'\nbodies = [" + bodies +
         "]\nat = " + toml(at) + "\n" + more + "\n";
}

TEST(JointEnergy, IsKeptOverFiftyTurnsOnEachKindOfPin) {
  Dice dice(8);
  for (const auto& [type, more] :
       {std::pair("revolute", "axis = [0, 0, 1]"), std::pair("spherical", ""),
        std::pair("cylindrical", "axis = [0, 0, 1]"),
        std::pair("universal", "axis = [0, 0, 1]\naxis2 = [0, 1, 0]")}) {
    for (const Specimen& specimen : {ball, block, pill}) {
      const double rate = dice.between(50, 300);
      const Vec3d arm{dice.between(0.02, 0.4), 0, 0};
      const Vec3d spin{0, 0, rate};
      Trial trial(Kind::ball, specimen,
                  {.position = arm,
                   .orientation = turned({}, dice.vector(1)),
                   .velocity = cross(spin, arm),
                   .angular_velocity = spin},
                  {.tables = joint("pin", type, "'ground', 'specimen'", {}, more),
                   .overrides = {no_gravity}});
      const double first = trial->report().kinetic_energy;
      trial->run_until(50 * 2 * pi / rate);
      EXPECT_NEAR(trial->report().kinetic_energy / first, 1, 0.01) << type << specimen.shape;
    }
  }
}

TEST(JointEnergy, IsKeptByAWhirlingDoublePendulumAndByAFreePair) {
  const std::string elbow =
      body_table("elbow", "type = 'sphere', radius = 0.02") +
      "position = [0.2, 0, 0]\nvelocity = [0, 8, 0]\nangular_velocity = [0, 0, 40]\n" +
      joint("outer", "revolute", "'elbow', 'specimen'", {0.2, 0, 0}, "axis = [0, 0, 1]");
  for (const std::string& inner :
       {joint("inner", "revolute", "'ground', 'elbow'", {}, "axis = [0, 0, 1]"), std::string()}) {
    Trial trial(Kind::ball, ball,
                {.position = {0.35, 0, 0}, .velocity = {0, 20, 0}, .angular_velocity = {0, 0, 80}},
                {.tables = elbow + inner, .overrides = {no_gravity}});
    const double first = trial->report().kinetic_energy;
    trial->run_until(50 * 2 * pi / 60);
    EXPECT_NEAR(trial->report().kinetic_energy / first, 1, 0.01) << inner;
  }
}

TEST(JointEnergy, IsKeptOnATetherAndOnASpringAtAnyGivenStep) {
  for (const std::string step : {"time.step=1e-3", "time.step=1e-2"}) {
    Trial whirl(
        Kind::ball, ball, {.position = {0.3, 0, 0}, .velocity = {0, 5, 0}},
        {.tables = joint("rope", "distance", "'ground', 'specimen'", {}, "at2 = [0.3, 0, 0]"),
         .overrides = {no_gravity, step}});
    EXPECT_NEAR(length(whirl.at(50 * 2 * pi * 0.3 / 5).velocity), 5, 0.02) << step;

    Trial swing(Kind::ball, ball, {.position = {1, 0, 0}, .velocity = {0.1, 0, 0}},
                {.tables = joint("coil", "spring", "'ground', 'specimen'", {},
                                 "at2 = [1, 0, 0]\nstiffness = 1e4"),
                 .overrides = {no_gravity, step, "body.specimen.mass=1"}});
    const Grain end = swing.at(1);
    // The velocity lags the position by half a step.
    EXPECT_NEAR(std::hypot(end.velocity.x, 100 * (end.position.x - 1)), 0.1, 0.003) << step;
  }
}

TEST(JointEnergy, IsNotGivenToALeverWhoseRopeStartsTooShort) {
  const Specimen bar{"{ type = 'box', size = [1, 0.02, 0.02] }", 0, {}};
  Trial lever(Kind::ball, bar, {.position = {0.5, 0, 0}},
              {.tables = joint("pin", "revolute", "'ground', 'specimen'", {}, "axis = [0, 0, 1]") +
                         joint("rope", "distance", "'ground', 'specimen'", {0.1, 0.2, 0},
                               "at2 = [0.1, 0, 0]\nlimits = [0, 0.199]"),
               .overrides = {no_gravity}});
  EXPECT_LT(length(lever.at(0.05).angular_velocity), 1e-6);
}

TEST(JointEnergy, AFastTopNodsNoFurtherThanItsMomentumAllows) {
  constexpr double height = 0.04;
  constexpr double radius = 0.03;
  constexpr double tilt = 0.5;
  const Specimen wheel{"{ type = 'cylinder', radius = 0.03, length = 0.01 }", 0, {}};
  const Quaternion leaning = turned({}, {0, tilt, 0});
  const Vec3d axis = rotate(leaning, Vec3d{0, 0, 1});
  for (const double rate : {300.0, 800.0}) {
    Trial top(Kind::ball, wheel,
              {.position = axis * height, .orientation = leaning, .angular_velocity = axis * rate},
              {.tables = joint("tip", "spherical", "'ground', 'specimen'", {}, "")});
    // Released from rest, with p = (C ω)² / (2 A g l), it turns back where p (u₀ − u) = 1 − u².
    const double across = radius * radius / 4 + 0.01 * 0.01 / 12 + height * height;
    const double p = square(radius * radius / 2 * rate) / (2 * across * g * height);
    const double lowest = std::acos((p - std::sqrt(p * p - 4 * (p * std::cos(tilt) - 1))) / 2);
    double most = 0;
    for (int step = 0; step < 2000; ++step) {
      top->step();
      most = max(most, std::acos(top.state().position.z / height));
    }
    EXPECT_NEAR(most, lowest, 0.01 * lowest) << rate;
  }
}

}  // namespace
}  // namespace scree
