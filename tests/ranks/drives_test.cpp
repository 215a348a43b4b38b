// What limits, motors and springs do to a joint's coordinate.
#include <cmath>

#include "tests/ranks/linkwork.hpp"

namespace scree {
namespace {

/// 1 kg on a vertical rail.
Recipe slider(const std::string& keys) {
  return {.tables = link_table("car", {}) +
                    joint_table("prismatic", "ground", "car", {}, "axis = [0, 0, 1]\n" + keys)};
}

/// 0.01 kg m², balanced on its axle.
Recipe flywheel(const std::string& keys) {
  return {.tables = link_table("wheel", {}) + hinge_table("ground", "wheel", {}, keys)};
}

TEST(JointLimit, StopsAFallingArmAndCarriesIt) {
  Experiment arm({.tables = link_table("arm", {0.5, 0, 0}) +
                            hinge_table("ground", "arm", {}, "limits = [-1, 0.7]")});
  arm.step(500);
  EXPECT_NEAR(joint_of(arm).position, 0.7, 1e-8);
  EXPECT_NEAR(joint_of(arm).torque.y, -g * 0.5 * std::cos(0.7), 1e-5);
  EXPECT_LT(arm.tally().max_joint_error, 1e-7);
}

TEST(JointLimit, LetsGoWhenTheLoadTurns) {
  Experiment car(slider("limits = [0, 1]\nmotor.effort = 't < 0.0995 ? 0 : 2 * 9.81'"));
  car.step(100);
  EXPECT_NEAR(joint_of(car).position, 0, 1e-9);
  car.step(100);
  EXPECT_NEAR(joint_of(car).speed, g * 0.1, 1e-6);
}

TEST(JointLimit, RopeIsSlackUntilItIsTaut) {
  Experiment jump({.tables = link_table("bob", {}) +
                             joint_table("distance", "ground", "bob", {}, "limits = [0, 0.2]")});
  jump.step(150);
  EXPECT_NEAR(jump.body("bob").velocity.z, -0.15 * g, 1e-9);
  jump.step(150);
  EXPECT_NEAR(jump.body("bob").pose.position.z, -0.2, 1e-8);
  EXPECT_NEAR(joint_of(jump).force.z, g, 1e-6);
}

TEST(JointLimit, ConeHoldsAMastThatTopples) {
  Experiment mast({.tables = link_table("mast", {0, 0, 0.5}) + "velocity = [0.3, 0.4, 0]\n" +
                             joint_table("spherical", "ground", "mast", {},
                                         "axis = [0, 0, 1]\nlimits = [0, 0.3]")});
  mast.step(500);
  const double side = 0.5 * std::sin(0.3);
  EXPECT_TRUE(is_near(mast.body("mast").pose.position,
                      {0.6 * side, 0.8 * side, 0.5 * std::cos(0.3)}, 1e-6));
}

TEST(JointMotor, EffortAcceleratesByTorqueOverInertia) {
  Experiment wheel(flywheel("motor.effort = 0.2"));
  wheel.step(100);
  EXPECT_NEAR(joint_of(wheel).speed, 0.2 / 0.01 * 0.1, 1e-8);
  EXPECT_NEAR(joint_of(wheel).effort, 0.2, 1e-9);
}

TEST(JointMotor, ReachesItsSpeedAsSoonAsItsLargestEffortAllows) {
  Experiment wheel(flywheel("motor = { speed = -3, max_effort = 0.2 }"));
  wheel.step(100);
  EXPECT_NEAR(joint_of(wheel).speed, -2, 1e-8);
  wheel.step(100);
  EXPECT_NEAR(joint_of(wheel).speed, -3, 1e-8);
  EXPECT_NEAR(joint_of(wheel).effort, 0, 1e-8);
}

TEST(JointMotor, GivesWayToAGreaterLoad) {
  Experiment car(slider("motor = { position = 0, max_effort = 4 }"));
  car.step(100);
  EXPECT_NEAR(joint_of(car).speed, (4 - g) * 0.1, 1e-8);
}

TEST(JointMotor, FollowsAPositionWithTheEffortOfNewtonsLaw) {
  Experiment car(slider("motor.position = '0.1 * (1 - cos(10 * t))'"));
  car.step(250);
  EXPECT_NEAR(joint_of(car).position, 0.1 * (1 - std::cos(2.5)), 1e-9);
  EXPECT_NEAR(joint_of(car).effort, g + 10 * std::cos(2.49), 1e-3);
}

TEST(JointMotor, ThatIsWeakSettlesOnAFarPositionWithoutSwinging) {
  Experiment wheel(flywheel("motor = { position = 2, max_effort = 0.5 }"));
  double furthest = 0;
  for (int n = 0; n < 600; ++n) {
    wheel.step();
    furthest = max(furthest, joint_of(wheel).position);
  }
  EXPECT_NEAR(joint_of(wheel).position, 2, 1e-8);
  EXPECT_LT(furthest, 2.001);
}

TEST(JointMotor, StopsAtALimit) {
  for (const char* strength : {"", ", max_effort = 50"}) {
    Experiment car(slider(fmt::format("limits = [0, 0.1]\nmotor = {{ speed = 1{} }}", strength)));
    car.step(200);
    EXPECT_NEAR(joint_of(car).position, 0.1, 1e-8);
    EXPECT_NEAR(joint_of(car).force.z, g, 1e-4);
    EXPECT_LT(car.tally().max_joint_error, 1e-8);
  }
}

TEST(JointMotor, CountsTurnsOfMoreThanHalfARevolutionAStep) {
  Experiment wheel(flywheel("motor.speed = 5000"));
  wheel.step(20);
  EXPECT_NEAR(joint_of(wheel).position, 100, 1e-6);
  EXPECT_NEAR(wheel.body("wheel").angular_velocity.y, 5000, 1e-4);
}

TEST(JointMotor, DrivesBothCoordinatesOfAScrew) {
  Experiment screw(
      {.tables = link_table("screw", {0.1, 0, 0}) +
                 joint_table("cylindrical", "ground", "screw", {},
                             "axis = [0, 0, 1]\nmotor.speed = 10\nsecond.motor.speed = 0.2")});
  screw.step(100);
  EXPECT_TRUE(is_near(screw.body("screw").pose.position,
                      {0.1 * std::cos(1.0), 0.1 * std::sin(1.0), 0.02}, 1e-7));
}

TEST(JointSpring, SwingsAtItsFrequencyAndKeepsItsAmplitude) {
  Experiment car(slider("stiffness = 100"));
  Experiment wheel(flywheel("stiffness = 1\nlength = 0.5"));
  car.step(1500);
  wheel.step(1500);
  const double swung = 1 - std::cos(10 * 1.5005);  // a step's speed is that of its middle
  EXPECT_NEAR(joint_of(car).position, -g / 100 * swung, 2e-5);
  EXPECT_NEAR(joint_of(wheel).position, 0.5 * swung, 1e-4);
}

TEST(JointSpring, OnALightHubKeepsTheSwingOfTheWholeMass) {
  Experiment car({.tables = link_table("hub", {}, 0.01) + link_table("body", {}, 199.99) +
                            joint_table("spring", "ground", "hub", {0, 0, 1},
                                        "at2 = [0, 0, 0]\nstiffness = 2e4") +
                            joint_table("fixed", "hub", "body", {})});
  car.step(1500);
  EXPECT_NEAR(joint_of(car).position, 1 + g / 100 * (1 - std::cos(10 * 1.5005)), 2e-5);
}

TEST(JointLimit, ManyHoldACantileverInAnArc) {
  constexpr int links = 30;
  std::string tables;
  for (int k = 0; k < links; ++k) {
    const std::string name = fmt::format("link{}", k);
    tables += link_table(name, {0.02 * k + 0.01, 0, 0}, 0.1, 1e-5) +
              hinge_table(k == 0 ? "ground" : fmt::format("link{}", k - 1), name, {0.02 * k, 0, 0},
                          "limits = [-0.005, 0.005]");
  }
  Experiment beam({.tables = tables});
  beam.step(250);
  for (const JointReport& hinge : beam.report().joints) EXPECT_NEAR(hinge.position, 0.005, 1e-7);
}

TEST(JointSpring, SagsByWeightOverStiffnessHoweverStiff) {
  for (const double stiffness : {1e6, 1e9, 1e12}) {
    Experiment hung({.tables = link_table("bob", {0, 0, -1}) +
                               joint_table("spring", "ground", "bob", {},
                                           "at2 = [0, 0, -1]\nstiffness = " + toml(stiffness))});
    hung.step(100);
    EXPECT_NEAR((joint_of(hung).position - 1) * stiffness, g, 1e-3 * g) << stiffness;
  }
}

TEST(JointSpring, ThatIsStiffSwingsLikeARod) {
  const auto after_a_swing = [](const char* type, const std::string& keys) {
    Experiment swing(
        {.tables = link_table("bob", {1, 0, 0}) +
                   joint_table(type, "ground", "bob", {}, "at2 = [1, 0, 0]\n" + keys)});
    swing.step(1000);
    return swing.body("bob").pose.position;
  };
  EXPECT_TRUE(
      is_near(after_a_swing("spring", "stiffness = 1e10"), after_a_swing("distance", ""), 1e-3));
}

TEST(JointSpring, DamperLetsAWeightSinkAtItsTerminalSpeed) {
  Experiment car(slider("damping = 5000"));
  car.step(50);
  EXPECT_NEAR(joint_of(car).speed, -g / 5000, 1e-9);
  EXPECT_NEAR(joint_of(car).effort, g, 1e-6);
}

}  // namespace
}  // namespace scree
