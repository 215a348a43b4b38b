// [chain.NAME]: links round wheels, and between two points.
#include <random>

#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string chain_with(const std::string& keys) {
  return "[chain.c]\nlink = { material = 'glass', shape = { type = 'box', size = ['pitch', 0.1, "
         "0.01] } }\n" +
         keys + "\n";
}

std::string wheel_at(double x, double z, double radius, const std::string& more = "") {
  std::ostringstream text;
  text.precision(17);
  text << "{ at = [" << x << ", 0, " << z << "], radius = " << radius << more << " }, ";
  return text.str();
}

/// Twelve chords of 0.1 m go round it.
const double sprocket_radius = 0.05 / std::sin(pi / 12);

std::string two_sprockets(const std::string& keys) {
  return chain_with("wheels = [" + wheel_at(0, 0, sprocket_radius) +
                    wheel_at(1, 0, sprocket_radius) + "]\n" + keys);
}

/// Each link's shape is one pitch long, so its ends must be at its pins.
void expect_no_error_at_any_pin(const Scene& scene) {
  for (const JointTable& pin : scene.joints) {
    for (const int side : {0, 1}) {
      if (pin.bodies[side] == no_index || scene.bodies[pin.bodies[side]].shapes.empty()) continue;
      const BodyTable& link = scene.bodies[pin.bodies[side]];
      const double end = link.shapes[0].shape.size.x * (side == 0 ? 0.5 : -0.5);
      EXPECT_THAT(to_world(link.pose, {end, 0, 0}), is_at(pin.anchors[side])) << pin.name;
      EXPECT_THAT(rotate(link.pose.orientation, Vec3d{0, 1, 0}), is_at(pin.axes[side]));
    }
  }
}

TEST(SceneChains, ATautLoopHasTheLinksOfItsSpansAndHalfOfEachSprocket) {
  const Scene scene = scene_with(two_sprockets("count = 32\nfirst_pin = [0, 0, -1]"));
  ASSERT_EQ(scene.joints.size(), 32U);
  EXPECT_NEAR(scene.bodies[0].shapes[0].shape.size.x, 0.1, 1e-13);
  EXPECT_THAT(scene.joints[0].anchors[0], is_at({0, 0, -sprocket_radius}));
  EXPECT_THAT(scene.joints[9].anchors[0], is_at({0.3, 0, sprocket_radius}));
  EXPECT_THAT(scene.joints[0].bodies, ElementsAre(31, 0));
  EXPECT_EQ(scene.joints[9].name, "c_pin_9");
  EXPECT_THAT(rotate(scene.bodies[9].pose.orientation, Vec3d{0, 0, 1}), is_at({0, 0, 1}));
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, PinsStartInTheGapsOfATurnedSprocket) {
  const Scene scene =
      scene_with("body.s = { fixed = true, orientation = { axis = [0, 1, 0], angle = 0.1 } }\n" +
                 chain_with("count = 33\npitch = 0.1\nfirst_pin = [1, 0, 0]\nwheels = [{ body = "
                            "'s', radius = '0.05 / sin(pi / 12)' }, " +
                            wheel_at(1, 0, 0.2) + "]"));
  int seated = 0;
  for (const JointTable& pin : scene.joints) {
    const Vec3d at = to_local(scene.bodies[0].pose, pin.anchors[0]);
    if (pin.anchors[0].x > 0) continue;
    EXPECT_NEAR(length(at), sprocket_radius, 1e-12);
    EXPECT_NEAR(std::remainder(std::atan2(at.z, at.x), pi / 6), 0, 1e-12);
    ++seated;
  }
  EXPECT_EQ(seated, 6);
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, SlackGoesToTheSpanThatIsChosen) {
  const Scene scene =
      scene_with(two_sprockets("count = 33\npitch = 0.1\nslack_after = 0\nsag = 'in'"));
  double sag = 0;
  for (const JointTable& pin : scene.joints) {
    const Vec3d& at = pin.anchors[0];
    if (at.x < 0 || at.x > 1) continue;
    if (at.z > -0.15) sag = std::max(sag, sprocket_radius - at.z);
    EXPECT_TRUE(at.z > -0.15 || std::fabs(at.z + sprocket_radius) < 1e-12);
  }
  // A bow of height h on a span of 1 m takes up about (π h / 2)².
  EXPECT_NEAR(sag, 2 * std::sqrt(0.1) / pi, 0.02);
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, TracksOfRandomShapesCloseAndStayOutOfTheirWheels) {
  std::mt19937 random(5);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) / 0x1p32;
  };
  for (int trial = 0; trial < 20; ++trial) {
    // As x, z and the radius: a sprocket, a return roller, an idler, and three rollers in a row.
    std::vector<Vec3d> wheels{{0, between(0.2, 0.5), between(0.1, 0.2)},
                              {1, between(0.3, 0.8), 0.05},
                              {2, between(0.2, 0.5), between(0.1, 0.2)},
                              {1.5, 0, 0.1},
                              {1, 0, 0.1},
                              {0.5, 0, 0.1}};
    if (trial % 2 == 1) std::reverse(wheels.begin() + 1, wheels.end());
    std::string keys =
        trial % 4 < 2 ? "count = 61\nwheels = [" : "count = 61\npitch = 0.095\nwheels = [";
    for (const Vec3d& wheel : wheels) keys += wheel_at(wheel.x, wheel.y, wheel.z);
    const Scene scene = scene_with(chain_with(keys + "]"));
    expect_no_error_at_any_pin(scene);
    for (const JointTable& pin : scene.joints) {
      for (const Vec3d& wheel : wheels) {
        EXPECT_GE(length(pin.anchors[0] - Vec3d{wheel.x, 0, wheel.y}), wheel.z - 1e-12);
      }
    }
  }
}

TEST(SceneChains, ATensionerOutsideTheLoopPressesItIn) {
  const Scene scene = scene_with(chain_with("count = 200\nwheels = [" + wheel_at(0, 0, 0.2) +
                                            wheel_at(1, 0.15, 0.1, ", outside = true") +
                                            wheel_at(2, 0, 0.2) + "]"));
  double lowest = 1;
  for (const JointTable& pin : scene.joints) {
    if (pin.anchors[0].z > 0 && std::fabs(pin.anchors[0].x - 1) < 0.5)
      lowest = std::min(lowest, pin.anchors[0].z);
  }
  EXPECT_NEAR(lowest, 0.05, 1e-3);
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, HingeLimitsCountFromAStraightChain) {
  const Scene scene = scene_with(two_sprockets(
      "count = 32\nfirst_pin = [0, 0, -1]\nhinge = { limits = [0, 1], stiffness = 1 }"));
  EXPECT_NEAR(scene.joints[2].drives[0].low, -pi / 6, 1e-10);
  EXPECT_NEAR(*scene.joints[2].drives[0].length, -pi / 6, 1e-10);
  EXPECT_NEAR(scene.joints[9].drives[0].high, 1, 1e-10);
}

TEST(SceneChains, LinksPassThroughEachOtherAndOnlyChosenOnesAreRecorded) {
  const Scene scene = scene_with("body.w = { fixed = true, ignore = 'c' }\n" +
                                 two_sprockets("count = 32\nrecord = [7]"));
  for (Index link = 0; link < 32; ++link) {
    const BodyTable& body = scene.bodies[1 + link];
    EXPECT_THAT(body.ignored_collision_groups, ElementsAre(body.collision_group));
    EXPECT_EQ(body.ignored_collision_groups, scene.bodies[0].ignored_collision_groups);
    EXPECT_EQ(body.is_recorded, link == 7);
    EXPECT_EQ(scene.joints[link].is_recorded, link == 7);
  }
  EXPECT_TRUE(scene_with(two_sprockets("count = 32\ncollide = true"))
                  .bodies[0]
                  .ignored_collision_groups.empty());
}

TEST(SceneChains, ThreeLinksBetweenTwoPointsHangAsHalfAHexagon) {
  const Scene scene = scene_with("body.w.fixed = true\n" +
                                 chain_with("count = 3\npitch = 1\nfrom = [0, 2, 0]\nto = [0, 0, "
                                            "0]\nfrom_body = 'ground'\nto_body = 'w'"));
  ASSERT_EQ(scene.joints.size(), 4U);
  EXPECT_THAT(scene.joints[1].anchors[0], is_at({0, 1.5, -std::sqrt(0.75)}));
  EXPECT_THAT(scene.joints[3].anchors[0], is_at({0, 0, 0}));
  EXPECT_THAT(scene.joints[0].bodies, ElementsAre(no_index, 1));
  EXPECT_THAT(scene.joints[3].bodies, ElementsAre(3, 0));
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, LinksMayBeAssembliesWithinATurnedInclude) {
  const std::string text = R"(
[assembly.shoe]
material.rubber = { density = 1000, friction = 1 }
body.pad = { mass = "1 + copy", inertia = [1, 1, 1] }
body.plate = { material = "rubber", shape = { type = "box", size = ["pitch", 0.1, 0.01] } }
joint.bolt = { type = "fixed", bodies = ["plate", "pad"] }
[assembly.rope]
chain.c = { count = 4, assembly = "shoe", hinged_body = "plate", from = [0, 0, 0], to = [0, 0, -2] }
[include.r]
assembly = "rope"
orientation = { axis = [1, 2, 3], angle = 2 }
)";
  Scene scene = scene_with(text);
  const std::string as_run = scene_as_run(scene, {});
  EXPECT_EQ(scene_as_run(parse_scene(as_run, "scene.toml"), {}), as_run);
  ASSERT_EQ(scene.joints.size(), 7U);
  EXPECT_EQ(scene.bodies[6].name, "r_c_3_pad");
  EXPECT_EQ(scene.bodies[6].mass.mass, 4);
  EXPECT_THAT(scene.joints[3].bodies, ElementsAre(7, 6));
  EXPECT_THAT(scene.joints[6].bodies, ElementsAre(5, 7));
  scene.joints.erase(scene.joints.begin(), scene.joints.begin() + 4);
  expect_no_error_at_any_pin(scene);
}

TEST(SceneChains, WhatCannotBeLaidIsRefusedWithTheReason) {
  const std::string rope = "count = 3\nfrom = [0, 0, 0]\nto = [2, 0, 0]\n";
  const auto round = [](const std::string& wheels) {
    return chain_with("count = 50\nwheels = [" + wheels + "]");
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {two_sprockets("count = 30\npitch = 0.1\nfirst_pin = [0, 0, -1]"),
       "too short by 0.2 m to go round its wheels; it needs count = 32"},
      {two_sprockets("count = 300\npitch = 0.1"), "more than its slack spans can take"},
      {two_sprockets("count = 32\naxis = [1, 1, 0]"), "0.707 m out of the plane"},
      {two_sprockets("count = 32\nfirst_pin = [0, 1, 0]"), "along the chain's axis"},
      {two_sprockets("count = 32\nrecord = [32]"), "from 0 to 31"},
      {two_sprockets(rope), "cannot go with \"wheels\""},
      {round(wheel_at(0, 0, 1) + wheel_at(0.1, 0, 0.5)), "overlap"},
      {round(wheel_at(0, 0, 0.1) + wheel_at(1, 1, 0.1) + wheel_at(1, 0, 0.1) + wheel_at(0, 1, 0.1)),
       "cross itself"},
      {round("{ body = 'c_1', radius = 1 }, " + wheel_at(3, 0, 1)), "not laid yet"},
      {chain_with(rope + "pitch = 0.5"), "too short by 0.5 m"},
      {chain_with(rope + "axis = [1, 1, 0]"), "right angles"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(refusal(text), testing::AllOf(HasSubstr("chain.c"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace scree::scene_fixture
