// [joint.NAME], and the keys of bodies that machines need.
#include <numeric>

#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The joint "j" on line 1, and the free bodies "a" and "b".
std::string joint_scene(const std::string& keys) {
  return "joint.j = { " + keys +
         " }\nbody.a = { mass = 1, inertia = [1, 1, 1] }\n"
         "body.b = { mass = 1, inertia = [1, 1, 1], position = [1, 2, 3] }\n";
}

JointTable joint_with(const std::string& keys) { return scene_with(joint_scene(keys)).joints[0]; }

TEST(SceneJoints, ACylindricalJointHasADriveForItsTurnAndOneForItsSlide) {
  const JointTable joint = joint_with(
      "type = 'cylindrical', bodies = ['ground', 'b'], at = [1, 0, 0], axis = [0, 2, 0], "
      "limits = [-inf, 1], motor = { speed = '3 * t', max_effort = 7 }, "
      "second = { stiffness = 5, damping = 2, length = 0.1 }");
  EXPECT_THAT(joint.bodies, ElementsAre(no_index, 1));
  EXPECT_THAT(joint.anchors, testing::Each(is_at({1, 0, 0})));
  EXPECT_THAT(joint.axes, testing::Each(is_at({0, 1, 0})));
  const Drive& turn = joint.drives[0];
  EXPECT_EQ(turn.low, -infinity);
  EXPECT_EQ(turn.high, 1);
  EXPECT_EQ(turn.motor->kind, Motor::Kind::speed);
  EXPECT_EQ(turn.motor->target(std::array{2.0}), 6);
  EXPECT_EQ(turn.motor->max_effort->constant(), 7);
  EXPECT_EQ(turn.stiffness, 0);
  EXPECT_EQ(joint.drives[1].stiffness, 5);
  EXPECT_EQ(joint.drives[1].damping, 2);
  EXPECT_EQ(joint.drives[1].length, 0.1);
  EXPECT_FALSE(joint.collides);
}

TEST(SceneJoints, AWeldIsAnchoredAtItsSecondBodyUnlessThatIsTheGround) {
  EXPECT_THAT(joint_with("type = 'fixed', bodies = ['a', 'b']").anchors[0], is_at({1, 2, 3}));
  EXPECT_THAT(joint_with("type = 'fixed', bodies = ['b', 'ground']").anchors[1], is_at({1, 2, 3}));
}

TEST(SceneJoints, ABodyNamedGroundIsMeantInPlaceOfTheWorld) {
  const std::string text = joint_scene("type = 'fixed', bodies = ['ground', 'a']");
  EXPECT_EQ(scene_with(text + "body.ground.fixed = true").joints[0].bodies[0], 2U);
}

TEST(SceneJoints, AUniversalJointIsSquaredUp) {
  const JointTable joint = joint_with(
      "type = 'universal', bodies = ['a', 'b'], at = [0, 0, 0], axis = [1, 0, 0], axis2 = [0.017, "
      "1, 0]");
  EXPECT_THAT(joint.axes, ElementsAre(is_at({1, 0, 0}), is_at({0, 1, 0})));
}

TEST(SceneJoints, ARopeWithOpenLimitsIsNotARod) {
  const JointTable rope =
      joint_with("type = 'distance', bodies = ['a', 'b'], at = [0, 0, 0], limits = [-inf, inf]");
  EXPECT_EQ(rope.drives[0].low, 0);
}

TEST(SceneJoints, MistakesAreRefusedWithTheTablesName) {
  const std::string ab = ", bodies = ['a', 'b'], at = [0, 0, 0]";
  const std::string hinge = "type = 'revolute'" + ab + ", axis = [0, 0, 1], ";
  const std::string rod = "type = 'distance'" + ab + ", at2 = [1, 0, 0], ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"type = 'fixed', bodies = ['a', 'c']", "unknown body \"c\""},
      {"type = 'fixed', bodies = ['a', 'world']", "did you mean \"ground\""},
      {"type = 'fixed', bodies = ['a', 'a']", "to itself"},
      {"type = 'fixed'" + ab + ", axis = [0, 0, 1]", "has no axis"},
      {"type = 'fixed'" + ab + ", limits = [0, 1]", "cannot move"},
      {"type = 'spherical'" + ab + ", motor = { speed = 1 }", "no one axis"},
      {"type = 'spherical'" + ab + ", limits = [0, 1]", "needs \"axis\""},
      {"type = 'spherical'" + ab + ", axis = [0, 0, 1], limits = [0, 4]", "to 3.14159"},
      {"type = 'revolute'" + ab + ", axis = [0, 0, 0]", "is zero"},
      {"type = 'universal'" + ab + ", axis = [1, 0, 0], axis2 = [0.018, 1, 0]", "right angles"},
      {"type = 'spring'" + ab, "needs a \"stiffness\""},
      {"type = 'distance'" + ab, "anchors coincide"},
      {rod + "length = 0", "must be positive"},
      {rod + "stiffness = 1", "rigid"},
      {rod + "length = 1, limits = [0, 2]", "decide its length"},
      {hinge + "limits = [1, -1]", "wrong way round"},
      {hinge + "limits = [inf, inf]", "must be -inf"},
      {hinge + "limits = [nan, 1]", "finite"},
      {hinge + "second = { damping = 1 }", "no second coordinate"},
      {hinge + "length = 1", "needs \"stiffness\""},
      {hinge + "motor = { speed = 1, effort = 1 }", "keep one"},
      {hinge + "motor = { max_effort = 1 }", "needs \"position\""},
      {hinge + "motor = { speed = 1, max_effort = '-2 * pi' }", "0 or more"}};
  for (const auto& [keys, cause] : cases) {
    EXPECT_THAT(refusal(joint_scene(keys)),
                testing::AllOf(says("s.toml:1", cause), HasSubstr("joint.j")));
  }
}

TEST(SceneJoints, AJointThatNothingCanMoveIsWarnedOf) {
  const Scene scene =
      scene_with("body.a.fixed = true\njoint.j = { type = 'fixed', bodies = ['a', 'ground'] }");
  EXPECT_THAT(scene.warnings, ElementsAre(says("s.toml:2", "neither body")));
}

TEST(SceneJoints, TheirColumnsComeLastInTheReadings) {
  const Scene scene =
      scene_with(joint_scene("type = 'fixed', bodies = ['a', 'b'], active = 'joint.j.fz'") +
                 "sink.s.region = { type = 'box', min = [0, 0, 0], max = [1, 1, 1] }");
  std::vector<double> readings(100);
  std::iota(readings.begin(), readings.end(), 0);
  EXPECT_EQ(scene.joints[0].active(readings), 7 + 2 * 19 + 2 + 2);
}

TEST(SceneJoints, ABodyMayIgnoreItsOwnCollisionGroup) {
  const Scene scene = scene_with(
      "body.a = { fixed = true, ignore = ['frame', 'c'] }\n"
      "body.b = { fixed = true, collision_group = 'frame', ignore = 'frame' }\n"
      "body.c = { fixed = true, collision_group = 'load' }");
  EXPECT_EQ(scene.bodies[0].collision_group, no_index);
  EXPECT_NE(scene.bodies[1].collision_group, scene.bodies[2].collision_group);
  for (const int body : {0, 1}) {
    EXPECT_THAT(scene.bodies[body].ignored_collision_groups,
                ElementsAre(scene.bodies[1].collision_group));
  }
  EXPECT_THAT(scene.bodies[0].ignored_groups, ElementsAre(2));
}

TEST(SceneJoints, ResumingNoticesAChangedLimitButNotWhatIsRecorded) {
  const std::string text =
      joint_scene("type = 'prismatic', bodies = ['a', 'b'], axis = [1, 0, 0], limits = [-inf, 1]");
  const auto as_run = [&](const std::vector<std::string>& overrides) {
    return scene_as_run(scene_with(text, overrides), {});
  };
  EXPECT_EQ(scene_as_run(parse_scene(as_run({}), "/elsewhere/scene.toml"), {}), as_run({}));
  EXPECT_EQ(first_difference(as_run({}), as_run({"joint.j.record=false", "body.a.record=false"})),
            std::nullopt);
  EXPECT_THAT(first_difference(as_run({}), as_run({"joint.j.limits[1]=2"})),
              testing::Optional(HasSubstr("joint.j.limits")));
}

TEST(SceneRepeats, PlatesClimbAHelix) {
  const Scene scene =
      scene_with(body_of("{ type = 'box', size = [0.1, 0.1, 0.01], position = [1, 0, 0], "
                         "orientation = { axis = [1, 0, 0], angle = 0.3 }, repeat = { count = 6, "
                         "angle = 'pi / 2', shift = 0.25 } }"));
  const std::vector<BodyShape>& plates = scene.bodies[0].shapes;
  ASSERT_EQ(plates.size(), 6U);
  EXPECT_THAT(plates[5].pose.position, is_at({0, 1, 1.25}));
  EXPECT_THAT(rotate(plates[5].pose.orientation, Vec3d{0, 1, 0}),
              is_at({-std::cos(0.3), 0, std::sin(0.3)}));
  EXPECT_NEAR(scene.bodies[0].mass.mass, 6 * 0.25, 1e-12);
}

TEST(SceneRepeats, TeethShareAFullTurnAboutTheirAxis) {
  const Scene scene =
      scene_with(body_of("{ type = 'sphere', radius = 0.1, repeat = { count = 4, axis = [0, 1, 0], "
                         "at = [1, 0, 0] } }"));
  EXPECT_THAT(scene.bodies[0].shapes[1].pose.position, is_at({1, 0, 1}));
  EXPECT_THAT(scene.bodies[0].mass.centre, is_at({1, 0, 0}));
}

TEST(SceneRepeats, BodiesThatDifferInOneNumberHaveTheirOwnMasses) {
  const auto pair_of_boxes = [](const std::string& name, const std::string& second) {
    return "[body." + name +
           "]\nmaterial = 'glass'\nshape = [{ type = 'box', size = [1, 1, 1] }, { type = 'box', " +
           second + " }]\n";
  };
  const std::string cube = "size = [1, 1, 1], position = ";
  const Scene scene = scene_with(
      pair_of_boxes("abutting", cube + "[1, 0, 0]") + pair_of_boxes("sunk", cube + "[0.9, 0, 0]") +
      pair_of_boxes("thin", "size = [1, 1, 0.5], position = [1, 0, 0]") +
      pair_of_boxes("turned",
                    cube + "[1, 0, 0], orientation = { axis = [0, 0, 1], angle = 'pi / 4' }"));
  const double corner = square(std::sqrt(0.5) - 0.5);
  const std::array volumes{2.0, 1.9, 1.5, 2 - corner};
  for (std::size_t body = 0; body < volumes.size(); ++body) {
    EXPECT_NEAR(scene.bodies[body].mass.mass / 2500, volumes[body], 2e-4);
  }
}

TEST(SceneRepeats, TurnsAreMadeOneAfterAnother) {
  const Scene scene = scene_with(
      "body.a = { fixed = true, orientation = [{ axis = [0, 0, 1], angle = 'pi / 2' }, { axis = "
      "[1, 0, 0], angle = 'pi / 2' }] }");
  EXPECT_THAT(rotate(scene.bodies[0].pose.orientation, Vec3d{1, 0, 0}), is_at({0, 0, 1}));
}

}  // namespace
}  // namespace scree::scene_fixture
