// Mechanisms of many joints: hubs, long chains and nets.
#include "src/step/joints/elimination.hpp"
#include "tests/ranks/linkwork.hpp"

namespace scree {
namespace {

constexpr double hub_mass = 50;

/// A free hub that is pushed along z, with sliders of 1 kg on that axis.
Recipe hub_with(int count, double push, const std::function<std::string(int)>& body_keys,
                const std::function<std::string(int)>& joint_keys) {
  std::string tables =
      link_table("hub", {}, hub_mass, 1) + "force = " + toml(Vec3d{0, 0, push}) + "\n";
  for (int k = 0; k < count; ++k) {
    const std::string name = fmt::format("slider{}", k);
    tables += link_table(name, {0, 0, 1e-3 * k}) + body_keys(k) + "\n" +
              joint_table("prismatic", "hub", name, {}, "axis = [0, 0, 1]\n" + joint_keys(k));
  }
  return {.tables = tables, .overrides = {no_gravity}};
}

std::string no_keys(int /*slider*/) { return ""; }

/// N: from 0.1 to 4, in no order.
double slider_force(int slider) { return 0.1 + 3.9 * std::fmod(0.6181 * slider, 1); }

Recipe hub_with_brakes(int count, double acceleration) {
  double push = hub_mass * acceleration;
  for (int k = 0; k < count; ++k) push += min(acceleration, slider_force(k));
  return hub_with(count, push, no_keys, [](int k) {
    return fmt::format("motor = {{ speed = 0, max_effort = {} }}", toml(slider_force(k)));
  });
}

TEST(Hub, TakesAlongTheSlidersWhoseBrakesHold) {
  constexpr double acceleration = 2;
  Experiment hub(hub_with_brakes(1000, acceleration));
  hub.step(5);
  EXPECT_NEAR(hub.body("hub").velocity.z, acceleration * 5 * time_step, 1e-9);
  for (int k = 0; k < 1000; ++k) {
    ASSERT_NEAR(hub.report().named[1 + k].velocity.z,
                min(acceleration, slider_force(k)) * 5 * time_step, 1e-9);
  }
}

TEST(Hub, PushesTheSlidersThatStayAtTheirLimits) {
  constexpr double acceleration = 2;
  double push = hub_mass * acceleration;
  for (int k = 0; k < 1000; ++k) push += max(acceleration - slider_force(k), 0.0);
  Experiment hub(hub_with(
      1000, push,
      [](int k) {
        return "force = " + toml(Vec3d{0, 0, slider_force(k)});
      },
      [](int /*slider*/) { return "limits = [0, 1]"; }));
  hub.step(5);
  EXPECT_NEAR(hub.body("hub").velocity.z, acceleration * 5 * time_step, 1e-9);
  for (int k = 0; k < 1000; ++k) {
    ASSERT_NEAR(hub.report().named[1 + k].velocity.z,
                max(acceleration, slider_force(k)) * 5 * time_step, 1e-9);
  }
}

TEST(Hub, TakesMemoryInProportionToItsJoints) {
  const auto bytes_of = [](int count) {
    Experiment hub(hub_with_brakes(count, 2));
    hub.step();
    return hub.peak_bytes();
  };
  EXPECT_LE(bytes_of(1000), 11 * bytes_of(100));
}

TEST(Hub, SharesItsWeightAmongHundredsOfDampersToTheGround) {
  std::string tables = link_table("hub", {}, hub_mass, 1);
  double damping = 0;
  for (int k = 0; k < 300; ++k) {
    damping += 1000 * slider_force(k);
    tables += fmt::format(
        "[joint.damper{}]\ntype = 'spring'\nbodies = ['ground', 'hub']\nat = [0, 0, 1]\n"
        "at2 = [0, 0, 0]\ndamping = {}\n",
        k, toml(1000 * slider_force(k)));
  }
  Experiment hub({.tables = tables});
  hub.step(20);
  const double speed = hub_mass * g / damping;
  EXPECT_NEAR(hub.body("hub").velocity.z, -speed, 1e-6 * speed);
  for (int k = 0; k < 300; ++k)
    ASSERT_NEAR(joint_of(hub, k).force.z, 1000 * slider_force(k) * speed, 1e-5);
}

/// Half its effort F brakes the reduced mass m of the two parts, so at a distance d from its goal
/// it has the speed √(F d ÷ m).
TEST(LongChain, HasAMotorThatBrakesAllOfItsLinksWhereverItIs) {
  constexpr int count = 16;
  constexpr double effort = 400;
  constexpr double goal = 0.5;
  for (int cut = 1; cut < count; ++cut) {
    Dice dice(cut);
    std::string tables = link_table("link0", {});
    for (int k = 1; k < count; ++k) {
      const std::string before = fmt::format("link{}", k - 1);
      const std::string name = fmt::format("link{}", k);
      const std::string motor = fmt::format(
          "axis = [1, 0, 0]\nmotor = {{ position = {}, max_effort = {} }}", goal, effort);
      tables += link_table(name, {0.1 * k, 0, 0}) + joint_table(k == cut ? "prismatic" : "fixed",
                                                                before, name, dice.vector(0.3),
                                                                k == cut ? motor : "");
    }
    Experiment chain({.tables = tables, .overrides = {no_gravity}});
    while (joint_of(chain, cut - 1).position < 0.6 * goal) chain.step();
    const double left = goal - joint_of(chain, cut - 1).position;
    chain.step();
    const double speed = root(effort * left * count / (cut * (count - cut)));
    EXPECT_NEAR(joint_of(chain, cut - 1).speed, speed, 1e-5 * speed) << cut;
  }
}

TEST(LongChain, ThatIsClosedIsHalvedWithEachLevelOfItsTree) {
  constexpr int count = 61;
  std::string text = "time = { step = 1e-3, end = 1 }\n";
  for (int k = 0; k < count; ++k) {
    const std::string name = fmt::format("link{}", k);
    text += link_table(name, {}) + hinge_table(name, fmt::format("link{}", (k + 1) % count), {});
  }
  const Scene scene = parse_scene(text, "ring.toml");
  const std::vector<Subassembly> tree = elimination_tree(scene, find_linkages(scene).at(0));
  // 2⁶ is the first power of two above its length, and an odd link out may cost one more.
  EXPECT_LE(tree.back().level + 1, 7U);
  for (const Subassembly& part : tree) EXPECT_LE(part.handles.size(), 2U);
}

/// Knots of 1 kg in the plane y = 0, tied by rods that may slacken. The joints of the top row,
/// which hold it, come first.
std::string net_tables(int side, const Vec3d& last_velocity = {}) {
  const auto name = [](int i, int k) { return fmt::format("knot{}_{}", i, k); };
  const auto place = [](int i, int k) { return Vec3d{0.1 * i, 0, -0.1 * k}; };
  std::string tables;
  for (int i = 0; i < side; ++i)
    tables += joint_table("spherical", "ground", name(i, 0), place(i, 0));
  for (int i = 0; i < side; ++i) {
    for (int k = 0; k < side; ++k) {
      const std::string cord = "limits = [0, 0.1]\nat2 = " + toml(place(i, k));
      if (i > 0)
        tables += joint_table("distance", name(i - 1, k), name(i, k), place(i - 1, k), cord);
      if (k > 0)
        tables += joint_table("distance", name(i, k - 1), name(i, k), place(i, k - 1), cord);
      tables += link_table(name(i, k), place(i, k));
    }
  }
  return tables + "velocity = " + toml(last_velocity) + "\n";
}

TEST(Net, HangsWithTheWeightOfEachColumnOnItsHook) {
  constexpr int side = 12;
  Experiment net({.tables = net_tables(side)});
  net.step(10);
  for (int i = 0; i < side; ++i) EXPECT_NEAR(joint_of(net, i).force.z, side * g, 1e-5 * side * g);
  EXPECT_LT(net.tally().max_joint_error, 1e-9);
}

TEST(SameBits, OfANetThatIsPlucked) {
  expect_same_hashes({.tables = net_tables(6, {-1, 0.5, 1})}, 30);
}

}  // namespace
}  // namespace scree
