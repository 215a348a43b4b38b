// Linkages move as their geometry demands, and load their joints as mechanics does.
#include <cmath>

#include "tests/ranks/linkwork.hpp"

namespace scree {
namespace {

TEST(Linkage, SliderCrankFollowsItsClosedForm) {
  constexpr double crank = 0.1;
  constexpr double rod = 0.35;
  const Vec3d pin{crank, 0, 0};
  const Vec3d wrist{crank + rod, 0, 0};
  Experiment engine(
      {.tables = link_table("crank", pin * 0.5) + link_table("rod", (pin + wrist) * 0.5) +
                 link_table("piston", wrist, 5) +
                 hinge_table("ground", "crank", {}, "motor.speed = 20") +
                 hinge_table("crank", "rod", pin) + hinge_table("rod", "piston", wrist) +
                 joint_table("prismatic", "ground", "piston", wrist, "axis = [1, 0, 0]")});
  double worst = 0;
  for (int n = 1; n <= 700; ++n) {
    engine.step();
    const double angle = 20 * n * time_step;
    const double x = crank * std::cos(angle) + root(square(rod) - square(crank * std::sin(angle)));
    worst = max(worst, length(engine.body("piston").pose.position - Vec3d{x, 0, 0}));
  }
  EXPECT_LT(worst, 1e-6);
  EXPECT_LT(engine.tally().max_joint_error, 1e-6);
}

/// Four hinges hold it out of its plane three times over.
TEST(Linkage, FourBarFollowsItsClosedForm) {
  const Vec3d post{0.4, 0, 0};
  const auto pin_at = [](double angle) {
    return Vec3d{std::cos(angle), 0, -std::sin(angle)} * 0.1;
  };
  const auto knee_at = [&](double angle) {
    constexpr double coupler = 0.35;
    constexpr double rocker = 0.3;
    const double span = length(post - pin_at(angle));
    const Vec3d along = (post - pin_at(angle)) / span;
    const double foot = (square(coupler) - square(rocker) + square(span)) / (2 * span);
    return pin_at(angle) + along * foot +
           cross(along, {0, 1, 0}) * root(square(coupler) - square(foot));
  };
  const Vec3d pin = pin_at(0);
  const Vec3d knee = knee_at(0);
  const Vec3d aside{0, 0.05, 0};
  Experiment bars(
      {.tables = link_table("crank", pin * 0.5) +
                 link_table("coupler", (pin + knee) * 0.5 + aside) + link_table("rocker", knee) +
                 hinge_table("ground", "crank", {}, "motor.position = '10 * t'") +
                 hinge_table("crank", "coupler", pin) + hinge_table("coupler", "rocker", knee) +
                 hinge_table("ground", "rocker", post)});
  double worst = 0;
  for (int n = 1; n <= 700; ++n) {
    bars.step();
    worst = max(worst, length(bars.body("rocker").pose.position - knee_at(10 * n * time_step)));
  }
  EXPECT_LT(worst, 1e-6);
  const Vec3d carried = joint_of(bars, 0).force + joint_of(bars, 3).force;
  EXPECT_NEAR(carried.y, 0, 1e-6);
  EXPECT_LT(length(joint_of(bars, 3).torque), 5) << "redundant rows pull at each other";
}

TEST(Linkage, BentUniversalJointTurnsItsShaftAsCardanFound) {
  constexpr double bend = 0.6;
  const Vec3d out{std::cos(bend), std::sin(bend), 0};
  Experiment shafts(
      {.tables = link_table("in", {-0.2, 0, 0}) + link_table("out", out * 0.2) +
                 joint_table("revolute", "ground", "out", {}, "axis = " + toml(out)) +
                 joint_table("revolute", "ground", "in", {}, "axis = [1, 0, 0]\nmotor.speed = 5") +
                 joint_table("universal", "in", "out", {},
                             "axis = [0, 0, 1]\naxis2 = " + toml(cross(out, {0, 0, 1})))});
  for (int n = 1; n <= 6; ++n) {
    shafts.step(100);
    const double angle = 0.5 * n;
    EXPECT_NEAR(joint_of(shafts).position,
                std::atan2(std::sin(angle) * std::cos(bend), std::cos(angle)), 1e-6);
  }
}

TEST(Linkage, PendulumKeepsItsEnergy) {
  Experiment swing({.tables = link_table("bob", {0.5, 0, 0}) + hinge_table("ground", "bob", {}),
                    .overrides = {"time.step=5e-3"}});
  swing.step(2000);
  double highest = -infinity;
  for (int n = 0; n < 400; ++n) {
    swing.step();
    highest = max(highest, swing.body("bob").pose.position.z);
  }
  EXPECT_NEAR(highest, 0, 0.005 * 0.5);
}

TEST(Linkage, TwoHingesShareTheWeightOfADoor) {
  const std::string upright = "axis = [0, 0, 1]\n";
  Experiment door({.tables = link_table("door", {0.4, 0, 1}, 20, 1) +
                             joint_table("revolute", "ground", "door", {0, 0, 0.5}, upright) +
                             joint_table("revolute", "door", "ground", {0, 0, 1.5}, upright)});
  door.step(10);
  const JointReport& low = joint_of(door, 0);
  const JointReport& high = joint_of(door, 1);
  EXPECT_TRUE(is_near(low.force - high.force, {0, 0, 20 * g}, 1e-5));
  EXPECT_NEAR(low.force.z, 10 * g, 1e-2);
  const Vec3d moment = low.torque - high.torque + cross({0, 0, -1}, high.force);
  EXPECT_TRUE(is_near(moment, {0, -0.4 * 20 * g, 0}, 1e-5));
}

/// The links are those of a track, and the load pulls with about 2,000 N.
TEST(Linkage, LightChainStaysTightUnderAHeavyLoadThatSwings) {
  constexpr int links = 20;
  constexpr double pitch = 0.1;
  for (const char* type : {"revolute", "spherical", "distance"}) {
    std::string tables;
    std::string above = "ground";
    for (int k = 0; k <= links; ++k) {
      const std::string name = k < links ? fmt::format("link{}", k) : "load";
      const Vec3d top{0, 0, -pitch * k};
      const Vec3d centre{0, 0, top.z - pitch / 2};
      tables += k < links ? link_table(name, centre, 0.34, 3e-4)
                          : link_table(name, centre, 200, 10) + "velocity = [1, 0, 0]\n";
      tables += type[0] == 'd' ? joint_table(type, above, name, top + Vec3d{0, 0, pitch / 2},
                                             "at2 = " + toml(centre))
                               : joint_table(type, above, name, top, "axis = [0, 1, 0]");
      above = name;
    }
    Experiment hoist({.tables = tables, .overrides = {"time.step=5e-3"}});
    double tension = 0;
    double furthest = 0;
    for (int n = 0; n < 300; ++n) {
      hoist.step();
      tension += joint_of(hoist).force.z / 300;
      furthest = min(furthest, -hoist.body("load").pose.position.x);
    }
    EXPECT_LT(hoist.tally().max_joint_error, 2e-5) << type;
    EXPECT_NEAR(tension, (200 + links * 0.34) * g, 20) << type;
    EXPECT_NEAR(-furthest, 1 / root(g / 2.05), 0.025) << type;
  }
}

/// Thin rods, as a chain's links are, have next to no inertia about their length.
TEST(Linkage, WhipGainsNoEnergy) {
  constexpr int links = 12;
  constexpr double mass = 0.01;
  for (const char* type : {"revolute", "spherical"}) {
    std::string tables;
    for (int k = 0; k < links; ++k) {
      tables += fmt::format("[body.link{}]\nposition = [{}, 0, 0]\nmass = {}\n", k, 0.1 * k + 0.05,
                            mass) +
                "inertia = [1e-8, 8.3e-6, 8.3e-6]\nvelocity = [0, 0.01, 0]\n" +
                joint_table(type, k == 0 ? "ground" : fmt::format("link{}", k - 1),
                            fmt::format("link{}", k), {0.1 * k, 0, 0}, "axis = [0, 1, 0]");
    }
    Experiment whip({.tables = tables, .overrides = {"time.step=2e-3"}});
    double most = 0;
    for (int n = 0; n < 2000; ++n) {
      whip.step();
      double energy = whip.report().kinetic_energy;
      for (const BodyReport& link : whip.report().named) energy += mass * g * link.pose.position.z;
      most = max(most, energy);
    }
    EXPECT_LT(most, 0.03 * links * mass * g * 0.6) << type;
  }
}

TEST(Linkage, LoadAlongOrAcrossAnAxleDoesNotSlowItsTurning) {
  for (const Vec3d& axis : {Vec3d{0, 0, 1}, Vec3d{0, 1, 0}}) {
    Experiment spindle({.tables = link_table("bob", axis * -1.0, 1, 1e-4) +
                                  joint_table("revolute", "ground", "bob", {},
                                              "motor.effort = 1e-3\naxis = " + toml(axis)),
                        .overrides = {"time.step=0.01"}});
    spindle.step(50);
    EXPECT_NEAR(joint_of(spindle).speed, 5, 1e-6);
  }
}

TEST(Linkage, GrainFarAwayChangesNothing) {
  Recipe recipe{.tables = body_table("arm", "type = 'box', size = [0.5, 0.05, 0.05]") +
                          joint_table("distance", "ground", "arm", {0, 0, 1},
                                      "at2 = [0, 0, 0]\nlength = 0.95"),
                .overrides = {no_gravity}};
  recipe.grains = {{.position = {5, 0, 0}, .radius = 1e-4}};
  Experiment hoist(recipe);
  hoist.step(3);
  EXPECT_NEAR(joint_of(hoist).position, 0.95, 1e-9);
}

TEST(Linkage, TinyFootCarriesAHeavyMachine) {
  Experiment stand({.balls = {{.position = {0, 0, 0.2 * r}, .radius = 0.2 * r}},
                    .tables = floor_at() + link_table("machine", {0, 0, 0.1}, 20) +
                              joint_table("fixed", "ball0", "machine", {}),
                    .overrides = {"solver.iterations=500", "solver.tolerance=1e-7"}});
  stand.step(150);
  EXPECT_NEAR(stand.body("floor").force.z, -20 * g, 0.05 * 20 * g);
}

TEST(Linkage, FloatingOneKeepsItsMomenta) {
  const std::vector<std::string> types{"fixed", "spherical", "revolute", "prismatic",
                                       "cylindrical"};
  Dice dice(5);
  std::string tables;
  for (std::size_t k = 0; k <= types.size(); ++k) {
    const std::string name = fmt::format("link{}", k);
    tables += link_table(name, dice.vector(0.3)) + "velocity = " + toml(dice.vector(1)) + "\n";
    if (k == 0) continue;
    tables += joint_table(types[k - 1], fmt::format("link{}", k - 1), name, dice.vector(0.3),
                          k > 2 ? "motor.effort = 0.05\naxis = " + toml(dice.vector(1)) : "");
  }
  Experiment drift({.tables = tables, .overrides = {no_gravity}});
  const auto momenta = [&] {
    std::array<Vec3d, 2> sums;
    for (const BodyReport& body : drift.report().named) {
      sums[0] += body.velocity;
      sums[1] += cross(body.pose.position, body.velocity) + body.angular_velocity * 0.01;
    }
    return sums;
  };
  const std::array<Vec3d, 2> before = momenta();
  drift.step(500);
  EXPECT_TRUE(is_near(momenta()[0], before[0], 1e-10));
  EXPECT_TRUE(is_near(momenta()[1], before[1], 1e-4));
  EXPECT_LT(drift.tally().max_joint_error, 1e-7);
}

TEST(Linkage, JointOnAGuidedBodyHoldsOnlyWhatIsFree) {
  Experiment lift({.tables = link_table("car", {}, 3) + "motion = { x = '0.1 * t', z = 'free' }\n" +
                             link_table("bob", {0, 0, -0.5}, 2) + "velocity = [0.1, 0, 0]\n" +
                             link_table("hook", {0, 0, 1}) + "motion.x = '0.1 * t'\n" +
                             joint_table("fixed", "hook", "car", {0, 0, 1}) +
                             hinge_table("car", "bob", {})});
  lift.step(100);
  EXPECT_TRUE(is_near(lift.body("bob").pose.position, {0.01, 0, -0.5}, 1e-9));
  EXPECT_NEAR(joint_of(lift).force.z, 5 * g, 1e-6);
}

TEST(JointActive, LatchesWhereItsBodiesAreAndLetsGoAgain) {
  Experiment fall(
      {.tables = link_table("weight", {}) + joint_table("fixed", "ground", "weight", {},
                                                        "active = 't > 0.0995 && t < 0.1995'")});
  fall.step(100);
  const Vec3d caught = fall.body("weight").pose.position;
  EXPECT_NEAR(caught.z, -g * square(0.1) / 2, 1e-3);
  fall.step(100);
  EXPECT_TRUE(is_near(fall.body("weight").pose.position, caught, 1e-9));
  EXPECT_NEAR(joint_of(fall).force.z, g, 1e-6);
  fall.step(100);
  EXPECT_NEAR(fall.body("weight").velocity.z, -g * 0.1, 1e-6);
  EXPECT_EQ(joint_of(fall).force.z, 0);
}

TEST(JointActive, KeepsItsLimitsWhereTheyWere) {
  Experiment fall(
      {.tables = link_table("car", {}) + "velocity = [0.5, 0, 0]\n" +
                 joint_table("prismatic", "ground", "car", {},
                             "axis = [0, 0, 1]\nlimits = [-0.1, 0]\nactive = 't > 0.0995'")});
  fall.step(300);
  EXPECT_TRUE(is_near(fall.body("car").pose.position, {0.05, 0, -0.1}, 1e-8));
}

TEST(JointedBodies, MeetOnlyIfAsked) {
  const Spheres balls{{.radius = r}, {.position = {0, 0, 3 * r}, .radius = r}};
  for (const bool collide : {false, true}) {
    Experiment pair(
        {.balls = balls,
         .tables = joint_table("fixed", "ground", "ball0", {}) +
                   joint_table("prismatic", "ball0", "ball1", {},
                               fmt::format("axis = [0, 0, 1]\ncollide = {}", collide))});
    pair.step(100);
    EXPECT_NEAR(pair.sphere(1).position.z, collide ? 2 * r : 3 * r - g * 0.1 * 0.101 / 2, 1e-5);
  }
}

TEST(JointedBodies, BounceAsOne) {
  const Spheres balls{{.position = {0, 0, 2 * r}, .velocity = {0, 0, -1}, .radius = r}};
  Experiment drop({.balls = balls,
                   .tables = floor_at() + link_table("rider", {0, 0, 0.1}, 0.05, 1e-5) +
                             "velocity = [0, 0, -1]\n" + joint_table("fixed", "ball0", "rider", {}),
                   .overrides = {no_gravity, "material.glass.restitution=0.5"}});
  drop.step(30);
  EXPECT_NEAR(drop.body("rider").velocity.z, 0.5, 0.005);
  EXPECT_NEAR(drop.sphere(0).velocity.z, 0.5, 0.005);
}

}  // namespace
}  // namespace scree
