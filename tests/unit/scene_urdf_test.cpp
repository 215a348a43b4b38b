// [include.NAME] with a URDF file: the bodies and joints that it makes, and what it refuses.
#include "src/scene/as_run.hpp"
#include "src/scene/scale_hint.hpp"
#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* quarter_turn = "1.5707963267948966";

std::string urdf_inertial(double mass, const std::string& origin = "") {
  return "<inertial>" + origin + "<mass value='" + std::to_string(mass) +
         "'/><inertia ixx='2' iyy='3' izz='4'/></inertial>";
}

std::string urdf_collision(const std::string& solid, const std::string& origin = "") {
  return "<collision>" + origin + "<geometry>" + solid + "</geometry></collision>";
}

/// Each link and each joint takes one line.
std::string urdf_link(const std::string& name, const std::string& within = urdf_inertial(1)) {
  return "<link name='" + name + "'>" + within + "</link>\n";
}

/// It is named after its child: "to_b".
std::string urdf_joint(const std::string& type, const std::string& parent, const std::string& child,
                       const std::string& within = "") {
  return "<joint name='to_" + child + "' type='" + type + "'><parent link='" + parent +
         "'/><child link='" + child + "'/>" + within + "</joint>\n";
}

/// The links "a" and "b" on lines 2 and 3, and their joint on line 4.
std::string urdf_pair(const std::string& type, const std::string& within = "") {
  return urdf_link("a") + urdf_link("b") + urdf_joint(type, "a", "b", within);
}

class SceneUrdf : public testing::Test {
 protected:
  /// `elements` begin on line 2, and the `keys` of the include "r" on line 3.
  Scene robot(const std::string& elements, const std::string& keys = "",
              const std::vector<std::string>& overrides = {}) {
    return from_text("<robot name='r'>\n" + elements + "</robot>\n", keys, overrides);
  }

  Scene from_text(const std::string& text, const std::string& keys = "",
                  const std::vector<std::string>& overrides = {}) {
    file_ = folder_.write("r.urdf", text).string();
    return scene_with("[include.r]\nfile = '" + file_ + "'\n" + keys, overrides);
  }

  std::string refused(const std::string& elements, const std::string& keys = "") {
    return refusal_of([&] { robot(elements, keys); });
  }

  testing::Matcher<std::string> on_line(int line, const std::string& cause) {
    return says((folder_.path() / "r.urdf").string() + ':' + std::to_string(line), cause);
  }

  static std::vector<std::string> bodies_of(const Scene& scene) {
    std::vector<std::string> names(scene.bodies.size());
    std::ranges::transform(scene.bodies, names.begin(), &BodyTable::name);
    return names;
  }

  [[nodiscard]] const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
  std::string file_;
};

TEST_F(SceneUrdf, RollPitchAndYawTurnAboutFixedAxesInThatOrder) {
  const std::string q = quarter_turn;
  const Scene scene =
      robot(urdf_pair("continuous", "<origin xyz='1 2 3' rpy='" + q + " 0 " + q + "'/>") +
                urdf_link("c") +
                urdf_joint("continuous", "b", "c", "<origin xyz='0 1 0'/><axis xyz='0 0 -2'/>"),
            "position = [10, 0, 0]");
  // The roll takes y to z and z to -y. The yaw then takes x to y and -y to x.
  EXPECT_THAT(scene.joints[0].axes[0], is_at({0, 1, 0}));
  EXPECT_THAT(scene.joints[0].anchors[0], is_at({11, 2, 3}));
  EXPECT_THAT(scene.bodies[2].pose.position, is_at({11, 2, 4}));
  EXPECT_THAT(scene.joints[1].axes[0], is_at({-1, 0, 0}));
  EXPECT_THAT(scene.joints[1].bodies, ElementsAre(1, 2));
}

TEST_F(SceneUrdf, AnInertiaIsTurnedFromItsOwnAxesIntoTheLinks) {
  for (const char* turn :
       {"rpy='0 0 0.7853981633974483'", "quat_xyzw='0 0 0.41421356237309503 1'"}) {
    const std::string origin = std::string("<origin xyz='1 0 0' ") + turn + "/>";
    const MassProperties mass = robot(urdf_link("a", urdf_inertial(5, origin))).bodies[0].mass;
    EXPECT_EQ(mass.mass, 5);
    EXPECT_THAT(mass.centre, is_at({1, 0, 0}));
    // The least moment, 2, is about [1, 1, 0].
    EXPECT_THAT(mass.inertia,
                ElementsAre(is_at({2.5, -0.5, 0}), is_at({-0.5, 2.5, 0}), is_at({0, 0, 4})));
  }
}

TEST_F(SceneUrdf, WeldedLinksAreOneBodyByTheParallelAxisTheorem) {
  const std::string q = quarter_turn;
  const Scene scene =
      robot(urdf_link("frame", "") + urdf_link("a", urdf_inertial(3)) +
            urdf_link("b", urdf_inertial(1) +
                               urdf_collision("<box size='1 2 3'/>", "<origin xyz='1 0 0'/>")) +
            urdf_link("c") + urdf_joint("fixed", "frame", "a", "<origin xyz='0 0 1'/>") +
            urdf_joint("fixed", "a", "b", "<origin xyz='4 4 0' rpy='0 0 " + q + "'/>") +
            urdf_joint("continuous", "b", "c"));
  ASSERT_THAT(bodies_of(scene), ElementsAre("r_a", "r_c"));
  const BodyTable& body = scene.bodies[0];
  EXPECT_THAT(body.pose.position, is_at({0, 0, 1}));
  EXPECT_EQ(body.mass.mass, 4);
  EXPECT_THAT(body.mass.centre, is_at({1, 1, 0}));
  // [2, 3, 4] and [3, 2, 4], and a reduced mass of 3/4 at [4, 4, 0].
  EXPECT_THAT(body.mass.inertia,
              ElementsAre(is_at({17, -12, 0}), is_at({-12, 17, 0}), is_at({0, 0, 32})));
  EXPECT_THAT(body.shapes[0].pose.position, is_at({4, 5, 0}));
  EXPECT_THAT(rotate(body.shapes[0].pose.orientation, Vec3d{1, 0, 0}), is_at({0, 1, 0}));
  ASSERT_EQ(scene.joints.size(), 1);
  EXPECT_THAT(scene.joints[0].bodies, ElementsAre(0, 1));
}

TEST_F(SceneUrdf, AWeldedLinkThatTheSceneNamesKeepsItsName) {
  for (const char* keys : {"link.b = {}", "joint.to_b = {}"}) {
    const Scene scene = robot(urdf_pair("fixed"), keys);
    EXPECT_THAT(bodies_of(scene), ElementsAre("r_a", "r_b"));
    EXPECT_EQ(scene.joints.at(0).type, JointType::fixed);
  }
  const std::string framed = urdf_link("a", "") + urdf_link("b") + urdf_joint("fixed", "a", "b");
  EXPECT_THAT(bodies_of(robot(framed, "link.a = {}")), ElementsAre("r_a"));
  EXPECT_THAT(bodies_of(robot(framed, "link.b = {}")), ElementsAre("r_b"));
}

TEST_F(SceneUrdf, TheWorldAndWhatIsFixedToItStandStill) {
  const Scene scene =
      robot(urdf_link("world", "") + urdf_pair("continuous") + urdf_link("c") + urdf_link("d") +
            urdf_joint("fixed", "world", "a") + urdf_joint("continuous", "world", "c") +
            urdf_joint("floating", "world", "d", "<origin xyz='0 0 2'/>"));
  ASSERT_THAT(bodies_of(scene), ElementsAre("r_world", "r_a", "r_c", "r_d", "r_b"));
  for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(scene.bodies[i].motion.has_value(), i < 2);
  EXPECT_THAT(scene.bodies[3].pose.position, is_at({0, 0, 2}));
  ASSERT_EQ(scene.joints.size(), 2);
  EXPECT_TRUE(scene.joints[1].collides);
  EXPECT_TRUE(robot(urdf_pair("continuous"), "link.a.fixed = true").bodies[0].motion);
}

TEST_F(SceneUrdf, LimitsAndDynamicsGoToTheJointAndItsMotor) {
  const std::string slider = urdf_pair("prismatic",
                                       "<limit lower='-1' upper='+2' effort='30' velocity='.5'/>"
                                       "<dynamics damping='7' friction='0.25'/>");
  const JointTable joint = robot(slider, "joint.to_b.motor.speed = '3 * t'").joints[0];
  const Drive& drive = joint.drives[0];
  EXPECT_EQ(joint.type, JointType::prismatic);
  EXPECT_THAT((std::array{drive.low, drive.high, drive.damping, drive.friction}),
              ElementsAre(-1, 2, 7, 0.25));
  EXPECT_EQ(drive.motor->max_effort->constant(), 30);
  EXPECT_EQ(drive.motor->max_speed, 0.5);
  EXPECT_FALSE(robot(slider).joints[0].drives[0].motor);
  const Scene stronger = robot(slider, "joint.to_b.motor = { speed = 1, max_effort = 99 }");
  EXPECT_EQ(stronger.joints[0].drives[0].motor->max_effort->constant(), 99);
  const Scene wheel = robot(urdf_pair("continuous", "<limit lower='0' upper='0'/>"));
  EXPECT_EQ(wheel.joints[0].drives[0].high, infinity);
  const Scene open = robot(urdf_pair("revolute", "<limit lower='-1e+16' upper='1'/>"));
  EXPECT_EQ(open.joints[0].drives[0].low, -infinity);
}

TEST_F(SceneUrdf, AJointStartsWhereTheSceneSaysOrAtItsNearerLimit) {
  const std::string arm = urdf_pair("revolute", "<axis xyz='0 0 1'/><limit lower='1' upper='2'/>") +
                          urdf_link("c") +
                          urdf_joint("prismatic", "b", "c", "<limit lower='-3' upper='-2'/>");
  const Scene nearest = robot(arm);
  EXPECT_THAT(nearest.bodies[2].pose.position, is_at({-2 * std::cos(1), -2 * std::sin(1), 0}));
  EXPECT_THAT(nearest.warnings, IsEmpty());
  const Scene bent =
      robot(arm, "joint.to_b.start = 'bend'\n[parameters]\nbend = 1", {"parameters.bend=pi / 2"});
  EXPECT_THAT(bent.bodies[2].pose.position, is_at({0, -2, 0}));
  EXPECT_EQ(bent.joints[0].drives[0].start, pi / 2);
}

TEST_F(SceneUrdf, LinksTakeTheirMaterialFromTheSceneAndPassThroughEachOther) {
  const std::string ball = urdf_inertial(1) + urdf_collision("<sphere radius='1'/>");
  const std::string balls =
      urdf_link("a", ball) + urdf_link("b", ball) + urdf_joint("continuous", "a", "b");
  const Scene scene = robot(balls, "link.b.material = 'glass'");
  EXPECT_EQ(scene.materials[scene.bodies[0].material].name, "r_default");
  EXPECT_EQ(scene.materials[scene.bodies[1].material].name, "glass");
  EXPECT_THAT(scene.bodies[0].ignored_collision_groups,
              ElementsAre(scene.bodies[1].collision_group));
  const Scene colliding = robot(balls, "material = 'glass'\nself_collision = true");
  EXPECT_EQ(colliding.materials.size(), 1);
  EXPECT_THAT(colliding.bodies[0].ignored_collision_groups, IsEmpty());
}

TEST_F(SceneUrdf, MassComesFromTheSceneWhereItSaysSo) {
  const std::string hollow = urdf_link("a", urdf_collision("<box size='1 2 3'/>"));
  EXPECT_DOUBLE_EQ(robot(hollow, "material = 'glass'").bodies[0].mass.mass, 6 * 2500);
  EXPECT_THAT(refused(hollow), on_line(2, "has no mass"));
  EXPECT_THAT(refused(urdf_link("a", ""), "material = 'glass'"),
              on_line(2, "a mass and an inertia"));
  const Scene row = robot(urdf_link("a", urdf_inertial(2)),
                          "link.a.mass = '2 + 4 * copy'\n"
                          "grid = { counts = [2, 1, 1], spacing = [3, 0, 0] }");
  ASSERT_THAT(bodies_of(row), ElementsAre("r_0_a", "r_1_a"));
  EXPECT_THAT(row.bodies[1].mass.inertia[2], is_at({0, 0, 12}));
  EXPECT_THAT(row.bodies[1].pose.position, is_at({3, 0, 0}));
}

TEST_F(SceneUrdf, MeshesAreFoundByPathOrPackageAndStretched) {
  std::filesystem::create_directories(folder().path() / "parts");
  const std::string cube = folder().write("parts/cube.obj", cube_obj).string();
  const auto meshed = [](const std::string& filename) {
    return urdf_link("a", urdf_collision("<mesh filename='" + filename + "' scale='2 -3 1'/>"));
  };
  const std::string above = "package://" + folder().path().filename().string() + "/parts/cube.obj";
  const std::string package = "packages.kit = '" + folder().path().string() + "'\n";
  for (const std::string& name :
       std::vector<std::string>{"parts/cube.obj", cube, "file://" + cube, above,
                                "package://parts/cube.obj", "package://kit/parts/cube.obj"}) {
    const Scene wall = robot(meshed(name), package + "link.a.fixed = true");
    const auto& [shape, pose] = wall.bodies[0].shapes[0];
    EXPECT_EQ(shape.type, ShapeType::mesh) << name;
    const auto [low, high] = bounds_of_vertices(shape, wall.geometry);
    EXPECT_GT(shape.thickness, 0) << name;
    EXPECT_THAT(low + pose.position, is_at({0, -3, 0})) << name;
    EXPECT_THAT(high + pose.position, is_at({2, 0, 1})) << name;
  }
  const Scene hull = robot(meshed(cube), "convex_meshes = true\nmaterial = 'glass'");
  EXPECT_THAT(hull.bodies[0].mass.centre, is_at({1, -1.5, 0.5}));
  EXPECT_THAT(refused(meshed("package://kit/cube.obj")), on_line(2, "packages = { kit ="));
  EXPECT_THAT(refused(meshed("package://parts/gone.obj"), "link.a.fixed = true"),
              on_line(2, "/parts/gone.obj"));
  std::ignore = folder().write("cube.obj", cube_obj);
  EXPECT_EQ(robot(meshed("package://cube.obj"), "material = 'glass'").bodies[0].shapes.size(), 1);
  EXPECT_THAT(refused(meshed("cube.dae")), on_line(2, "neither STL nor OBJ"));
  EXPECT_THAT(refused(meshed("model://kit/cube.obj")), on_line(2, "must be a path"));
  EXPECT_THAT(refused(meshed("gone.stl"), "link.a.fixed = true"), on_line(2, "gone.stl"));
  const Scene replaced =
      robot(meshed("cube.dae"), "link.a = { mass = 1, shape = { type = 'sphere', radius = 2 } }");
  EXPECT_EQ(replaced.bodies[0].shapes[0].shape.radius, 2);
}

TEST_F(SceneUrdf, AllThatIsNotHonouredIsNamedAtOnceAndMayBeSkipped) {
  const std::string elements =
      urdf_link("a", urdf_inertial(1) + "<visual/><origin xyz='1 1 1'/>") + urdf_link("b") +
      urdf_joint("continuous", "a", "b", "<origin xyz='0 0 1'/><dynamics K='7'/><calibration/>") +
      "<gazebo><plugin a='$(find x)'/></gazebo>\n<transmission/>\n";
  const std::string skip =
      R"(skip = ["visual", "link.origin", "dynamics.K", "calibration", "gazebo", "transmission"])";
  EXPECT_THAT(refused(elements),
              AllOf(on_line(2, "<visual> in <link> (line 2)"),
                    HasSubstr("the attribute K in <dynamics> (line 4)"),
                    HasSubstr("<transmission> in <robot> (line 6)"), HasSubstr(skip)));
  EXPECT_THAT(robot(elements, skip).bodies[1].pose.position, is_at({0, 0, 1}));
  EXPECT_THAT(refused(elements, "skip = 'visual'"), HasSubstr(skip));
  EXPECT_EQ(refused(urdf_link("a"), "skip = ['material', 'dynamics.K']"), "accepted");
  EXPECT_THAT(refused(elements, "skip = 'gazeebo'"), says("s.toml:3", "did you mean \"gazebo\""));
}

TEST_F(SceneUrdf, MistakesInTheFileAreRefusedWithTheirLine) {
  const std::string c = urdf_link("c");
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {urdf_pair("planar"), 4, "type=\"planar\"> cannot be honoured"},
      {urdf_pair("revolut"), 4, "did you mean \"revolute\""},
      {urdf_pair("revolute"), 4, "needs <limit> with lower and upper"},
      {urdf_pair("revolute", "<limit lower='1' upper='0'/>"), 4, "wrong way round"},
      {urdf_pair("continuous", "<axis xyz='0 0 0'/>"), 4, "has no direction"},
      {urdf_pair("continuous", "<origin xyz='0,5 0 0'/>"), 4, "must be 3 numbers"},
      {urdf_pair("continuous", "<origin xyz='0 nan 0'/>"), 4, "must be 3 numbers"},
      {urdf_pair("continuous", "<origin>0 0 1</origin>"), 4, "the text \"0 0 1\" in <origin>"},
      {urdf_pair("continuous", "<origin/><origin/>"), 4, "is the second"},
      {urdf_pair("continuous", "<orgin/>"), 4, "did you mean origin?"},
      {urdf_pair("continuous", "<origin xyz='${r} 0 0'/>"), 4, "is xacro"},
      {urdf_pair("floating", "<dynamics damping='1'/>"), 4, "on a floating joint"},
      {"<xacro:include filename='a'/>", 2, "is xacro"},
      {urdf_pair("fixed") + c, 5, "has one root"},
      {urdf_pair("fixed") + urdf_joint("fixed", "b", "a"), 4, "on a loop"},
      {urdf_pair("fixed") + urdf_joint("fixed", "b", "d"), 5, "names an unknown link"},
      {urdf_pair("fixed") +
           "<joint name='j' type='fixed'><parent link='a'/><child link='b'/></joint>",
       5, "is the child of \"to_b\" too"},
      {urdf_link("a/b") + urdf_link("a.b"), 3, "makes the name \"a_b\""},
      {urdf_link("a", urdf_inertial(-1)), 2, "must be 0 or more"},
      {urdf_link("a", "<inertial><mass value='1'/></inertial>"), 2, "needs <inertia>"},
      {urdf_link("a", "<inertial><mass value='1'/>\n<inertia ixx='1' iyy='1' izz='9'/></inertial>"),
       3, "is impossible"},
      {urdf_link("a", urdf_collision("")), 2, "needs just one of"},
      {c + "<link name='d'>\n", 3, "not valid XML"},
      {"", 1, "needs <link>"}};
  for (const auto& [elements, line, cause] : cases)
    EXPECT_THAT(refused(elements), on_line(line, cause));
  EXPECT_THAT(refusal_of([&] { from_text("<sdf/>"); }), on_line(1, "<sdf> is not URDF"));
  EXPECT_THAT(refusal_of([&] { from_text(""); }), on_line(1, "it is empty"));
}

TEST_F(SceneUrdf, MistakesInTheIncludeAreRefusedWithTheScenesLine) {
  const std::string wheel = urdf_pair("continuous", "<limit effort='0' velocity='1'/>");
  EXPECT_THAT(refused(wheel, "joint.to_d = {}"), says("s.toml:3", "is no joint of the robot"));
  EXPECT_THAT(refused(wheel, "link.a.position = [0, 0, 1]"), says("s.toml:3", "unknown key"));
  EXPECT_THAT(refused(wheel, "joint.to_b.damping = 'x'"), says("s.toml:3", "unknown name \"x\""));
  EXPECT_THAT(refused(urdf_pair("floating"), "joint.to_b = {}"), says("s.toml:3", "takes no keys"));
  const std::string motor = "joint.to_b.motor.speed = 1\n";
  EXPECT_THAT(refused(wheel, motor), on_line(4, "<limit effort=\"0\"> would not let the motor"));
  EXPECT_FALSE(robot(wheel, motor + "skip = 'limit.effort'").joints[0].drives[0].motor->max_effort);
}

TEST_F(SceneUrdf, AMimicNeedsALeaderThatIsDriven) {
  const std::string hand =
      urdf_pair("continuous") + urdf_link("c") +
      urdf_joint("continuous", "a", "c", "<mimic joint='to_b' multiplier='-2' offset='0.5'/>");
  const std::string driven = "joint.to_b = { start = 1, motor.speed = 1 }\n";
  EXPECT_EQ(robot(hand, driven).joints[1].drives[0].start, -1.5);
  EXPECT_THAT(refused(hand), on_line(6, "its leader is not driven"));
  EXPECT_THAT(refused(hand, "joint.to_b.motor.effort = 1"), on_line(6, "to a position or a speed"));
  EXPECT_THAT(refused(hand, driven + "joint.to_c.motor.speed = 1"), on_line(6, "together with"));
  EXPECT_FALSE(robot(hand, "skip = 'mimic'").joints[1].drives[0].motor);
  EXPECT_THAT(refused(urdf_pair("continuous", "<mimic joint='to_b'/>")), on_line(4, "in a circle"));
}

TEST_F(SceneUrdf, WhatIsFixedToALinkFollowsItWhenTheSceneMovesIt) {
  const std::string mounted = urdf_link("world", "") + urdf_link("a") + urdf_link("b") +
                              urdf_joint("fixed", "world", "a") + urdf_joint("fixed", "a", "b");
  EXPECT_THAT(robot(mounted, "link.b = {}").joints, IsEmpty());
  for (const std::string keys : {"link.a.motion.x = 't'", "link.a.fixed = false"}) {
    const Scene scene = robot(mounted, "link.b = {}\n" + keys);
    ASSERT_EQ(scene.joints.size(), 1) << keys;
    EXPECT_EQ(scene.joints[0].name, "r_to_b");
    EXPECT_TRUE(is_free(scene.bodies.back()));
  }
}

TEST_F(SceneUrdf, AShapeOfTheSceneReplacesOnlyThoseOfItsOwnLink) {
  const std::string ball = urdf_inertial(1) + urdf_collision("<sphere radius='1'/>");
  const Scene scene =
      robot(urdf_link("a", ball) + urdf_link("b", ball) + urdf_joint("fixed", "a", "b"),
            "link.a.shape = { type = 'sphere', radius = 2 }");
  ASSERT_EQ(scene.bodies[0].shapes.size(), 2);
  EXPECT_EQ(scene.bodies[0].shapes[0].shape.radius, 2);
  EXPECT_EQ(scene.bodies[0].shapes[1].shape.radius, 1);
}

TEST_F(SceneUrdf, LimitsThatLeaveAMotorNoRoomAreRefusedUnlessTheSceneReplacesThem) {
  const std::string locked =
      urdf_pair("revolute", "<limit lower='0' upper='0' effort='1' velocity='1'/>");
  const std::string motor = "joint.to_b.motor.speed = 1\n";
  EXPECT_THAT(refused(locked, motor), on_line(4, "as both lower and upper"));
  const Scene scene = robot(locked, motor + "joint.to_b.limits = [1, inf]");
  EXPECT_EQ(scene.joints[0].drives[0].start, 1);
  EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(SceneUrdf, TheFileMayBeSavedAsEditorsSaveIt) {
  const auto as_read = [&](const std::string& text) { return scene_as_read(from_text(text)); };
  const std::string plain = "<robot name='r'>" + urdf_link("a") + "</robot>";
  const std::string declared = "<?xml version='1.0'?>\r\n<!-- caf\xE9 -->\r\n" + plain + "\r\n";
  for (const std::string& text :
       {declared, "\xEF\xBB\xBF" + plain, in_utf16({plain.begin(), plain.end()})})
    EXPECT_EQ(as_read(text), as_read(plain));
}

TEST_F(SceneUrdf, TheSceneAsRunNeedsNoUrdfAndNoticesAChangedOne) {
  const std::string keys = "joint.to_b.motor.speed = 2";
  const std::string before = scene_as_read(robot(urdf_pair("continuous"), keys));
  const std::string after =
      scene_as_read(robot(urdf_pair("continuous", "<dynamics damping='1'/>"), keys));
  std::filesystem::remove(folder().path() / "r.urdf");
  EXPECT_EQ(scene_as_read(parse_scene(before, "elsewhere/scene.toml", {})), before);
  EXPECT_EQ(first_difference(before, after), "assembly.r.joint.to_b.damping is new");
  EXPECT_THAT(refusal_of([&] { parse_scene(before, "s.toml", {"include.r.material=glass"}); }),
              HasSubstr("change the bodies and joints of assembly.r"));
}

}  // namespace
}  // namespace scree::scene_fixture
