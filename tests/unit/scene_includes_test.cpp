// [include.NAME]: files within files, placed and repeated.
#include <numeric>

#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

constexpr const char* cart_file = R"([parameters]
load = 10
twice = "2 * load"
[material.steel]
density = 7800
friction = 0.3
[body.chassis]
material = "steel"
shape = { type = "convex", file = "cube.obj" }
mass = "twice"
position = [1, 0, 0]
velocity = [2, 0, 0]
force = ["t", 0, "body.chassis.z"]
collision_group = "own"
ignore = "own"
[include.front]
file = "axle.toml"
position = [1, 0, 0]
[time]
step = 1
)";

constexpr const char* axle_file = R"([body.wheel]
material = "steel"
shape = { type = "sphere", radius = "load / 100" }
ignore = "own"
[joint.hub]
type = "revolute"
bodies = ["chassis", "wheel"]
at = [0, 0.5, 0]
axis = [0, 1, 0]
)";

class SceneIncludes : public testing::Test {
 protected:
  SceneIncludes() {
    std::filesystem::create_directory(folder_.path() / "parts");
    write("parts/cart.toml", cart_file);
    write("parts/axle.toml", axle_file);
    write("parts/cube.obj", cube_obj);
  }

  void write(const std::string& name, const std::string& text) {
    std::ignore = folder_.write(name, text);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() / name; }

  /// `more` begins on line 3, within the table `include.cart`.
  [[nodiscard]] Scene carts(const std::string& more,
                            const std::vector<std::string>& overrides = {}) const {
    return parse_scene(
        "[include.cart]\nfile = 'parts/cart.toml'\n" + more + "\n[time]\nstep = 1e-3\nend = 1",
        path("s.toml"), overrides);
  }
  [[nodiscard]] std::string refused(const std::string& more,
                                    const std::vector<std::string>& overrides = {}) const {
    return refusal_of([&] { std::ignore = carts(more, overrides); });
  }

 private:
  Folder folder_;
};

constexpr const char* six = "grid = { counts = [3, 2, 1], spacing = [10, 20, 0] }\n";

TEST_F(SceneIncludes, EverythingFollowsThePlacement) {
  const Scene scene =
      carts("position = [0, 0, 5]\norientation = { axis = [0, 0, 1], angle = 'pi / 2' }");
  const BodyTable& chassis = scene.bodies[0];
  EXPECT_THAT(chassis.pose.position, is_at({0, 1, 5}));
  EXPECT_THAT(rotate(chassis.pose.orientation, Vec3d{1, 0, 0}), is_at({0, 1, 0}));
  EXPECT_THAT(chassis.velocity, is_at({0, 2, 0}, 0));
  EXPECT_EQ(chassis.force[0].constant(), 0);
  EXPECT_EQ(chassis.force[1](std::array{3.0}), 3);
  EXPECT_THAT(scene.joints[0].anchors[1], is_at({-0.5, 1, 5}));
  EXPECT_THAT(scene.joints[0].axes[1], is_at({-1, 0, 0}));
  EXPECT_EQ(scene.step, 1e-3);
}

TEST_F(SceneIncludes, AFreeDirectionMustEndAlongTheWorldsAxes) {
  const auto turned_by = [](const std::string& angle) {
    return "assembly.lid.body.b = { mass = 1, motion = { x = 'free', y = '2 * t' } }\n"
           "include.a = { assembly = 'lid', orientation = { axis = [0, 0, 1], angle = '" +
           angle + "' } }";
  };
  const Motion motion = *scene_with(turned_by("pi / 2")).bodies[0].motion;
  EXPECT_EQ((*motion.offset[0])(std::array{1.0}), -2);
  EXPECT_FALSE(motion.offset[1]);
  EXPECT_THAT(refusal(turned_by("1")), says("s.toml:1", "use a prismatic joint"));
}

TEST_F(SceneIncludes, EachCopyFindsItsOwnNamesFirst) {
  const Scene scene =
      carts(std::string(six) + "[body.chassis]\nfixed = true\nignore = 'cart_4_own'");
  ASSERT_EQ(scene.bodies.size(), 13U);
  const BodyTable& chassis = scene.bodies[9];
  EXPECT_EQ(chassis.name, "cart_4_chassis");
  EXPECT_THAT(chassis.pose.position, is_at({11, 20, 0}));
  EXPECT_EQ(scene.joints[4].name, "cart_4_front_hub");
  EXPECT_THAT(scene.joints[4].bodies, ElementsAre(9, 10));
  for (const int body : {0, 9, 10}) {
    EXPECT_THAT(scene.bodies[body].ignored_collision_groups, ElementsAre(chassis.collision_group));
  }
  EXPECT_NE(chassis.collision_group, scene.bodies[7].collision_group);
  std::vector<double> readings(400);
  std::iota(readings.begin(), readings.end(), 0);
  EXPECT_EQ(chassis.force[2](readings), 7 + 9 * 19 + 2);
  EXPECT_EQ(scene.bodies[1].force[2](readings), 7 + 19 + 2);
}

TEST_F(SceneIncludes, CopiesShareHullsAndMaterialsButNotWhatTheirParametersChange) {
  const Scene scene = carts(std::string(six) + "parameters = { load = '1 + ix + 10 * iy' }");
  EXPECT_EQ(scene.geometry.vertices.size(), 8U);
  ASSERT_EQ(scene.materials.size(), 1U);
  EXPECT_EQ(scene.materials[0].name, "cart_steel");
  EXPECT_EQ(scene.bodies[10].mass.mass, 26);
  EXPECT_EQ(scene.bodies[11].shapes[0].shape.radius, 0.13);
  EXPECT_NEAR(scene.bodies[11].mass.mass, 7800 * 4 * pi / 3 * std::pow(0.13, 3), 1e-10);

  const Scene denser = carts(six, {"assembly.cart.material.steel.density=1000 + ix"});
  EXPECT_NEAR(denser.bodies[5].mass.mass / denser.bodies[1].mass.mass, 1.002, 1e-12);
}

TEST_F(SceneIncludes, TheScenesPairsReachTheirMaterials) {
  const Scene scene =
      carts(std::string(six) +
            "[material.sand]\ndensity = 1\nfriction = 1\n[pair.sand.cart_steel]\nfriction = 2");
  EXPECT_EQ(scene.laws[scene.bodies[11].material].friction, 2);
}

TEST_F(SceneIncludes, OnlyTheFirstCopyIsRecordedUnlessOthersAreChosen) {
  const auto recorded = [&](const std::string& record) {
    std::string flags;
    for (const JointTable& joint : carts(six + record).joints)
      flags += joint.is_recorded ? '1' : '0';
    return flags;
  };
  EXPECT_EQ(recorded(""), "100000");
  EXPECT_EQ(recorded("record = [2, 5]"), "001001");
  EXPECT_EQ(recorded("record = true"), "111111");
}

TEST_F(SceneIncludes, OverridesReachParametersAndTables) {
  EXPECT_EQ(carts("", {"include.cart.parameters.load=4"}).bodies[0].mass.mass, 8);
  EXPECT_EQ(carts("", {"assembly.axle.body.wheel.mass=3"}).bodies[1].mass.mass, 3);
  EXPECT_THAT(refused("", {"include.cart.parameters.lood=4"}), HasSubstr("did you mean \"load\""));
  EXPECT_THAT(refused("", {"assembly.axel.body.wheel.mass=3"}), HasSubstr("did you mean \"axle\""));
  EXPECT_THAT(refused("", {"assembly.cart.parameters.lood=4"}), HasSubstr("did you mean \"load\""));
  EXPECT_EQ(carts("", {"assembly.cart.parameters.load=3"}).bodies[0].mass.mass, 6);
  write("parts/post.toml", "body.post.fixed = true");
  EXPECT_EQ(carts("", {"assembly.cart.include.front.file=post.toml"}).bodies[1].name,
            "cart_front_post");
  EXPECT_THAT(refused("", {"parameters.load=4"}), HasSubstr("include.NAME.parameters.load"));
}

TEST_F(SceneIncludes, ANewParameterIsTakenOnlyIfSomeCopyReadsIt) {
  const std::string text =
      "assembly.a.body.b = { mass = 'm', inertia = [1, 1, 1] }\ninclude.i.assembly = 'a'";
  EXPECT_EQ(scene_with(text, {"parameters.m=2 * n", "parameters.n=3"}).bodies[0].mass.mass, 6);
  EXPECT_THAT(refusal(text, {"parameters.m=2", "parameters.n=3"}), HasSubstr("no parameter \"n\""));
}

TEST_F(SceneIncludes, TheSceneAsRunKeepsAnEmptyTable) {
  const Scene scene = scene_with("assembly.a.body.b.motion = {}\ninclude.i.assembly = 'a'");
  EXPECT_EQ(parse_scene(scene_as_run(scene, {}), "scene.toml").bodies.size(), 1U);
}

TEST_F(SceneIncludes, AnErrorNamesItsLineAndTheIncludesThatLedThere) {
  EXPECT_THAT(
      refused(std::string(six) + "parameters = { load = '2 - ix' }",
              {"assembly.cart.body.chassis.mass=1"}),
      AllOf(says(path("parts/axle.toml:3"), "must be positive"),
            HasSubstr("in cart_2_front, from include.front at " + path("parts/cart.toml:16")),
            HasSubstr("in cart_2, from include.cart at " + path("s.toml:1"))));
  EXPECT_THAT(refused("[body.cart_chassis]\nfixed = true"),
              says(path("parts/cart.toml:7"), "another table"));
  EXPECT_THAT(refused("", {"include.cart.file=none.toml"}), HasSubstr("No such file"));
}

TEST_F(SceneIncludes, AWarningIsGivenOnceForAllCopies) {
  write("parts/axle.toml", "[body.post]\nfixed = true\nforce = [1, 0, 0]");
  EXPECT_THAT(carts(six).warnings, ElementsAre(says(path("parts/axle.toml:3"), "in cart_0_front")));
}

TEST_F(SceneIncludes, ACycleIsRefusedWithItsFiles) {
  write("parts/axle.toml", "include.again.file = '../parts/cart.toml'");
  EXPECT_THAT(refused(""), says(path("parts/axle.toml:1"),
                                path("s.toml -> ") + path("parts/cart.toml -> ") +
                                    path("parts/axle.toml -> ") + path("parts/cart.toml")));
}

TEST_F(SceneIncludes, GrainsMustBeOmitted) {
  write("parts/cart.toml", "body.post.fixed = true\nbody.floor.fixed = true\ngrains.bed.count = 1");
  EXPECT_THAT(refused(""), says(path("parts/cart.toml:3"), "omit = [\"bed\"]"));
  EXPECT_EQ(carts("omit = ['bed', 'floor']").bodies.size(), 1U);
}

TEST_F(SceneIncludes, GridsWithinGridsAreRefusedBeforeTheyAreMade) {
  const std::string thousand = "grid = { counts = [10, 10, 10], spacing = [1, 1, 1] }";
  EXPECT_THAT(refusal("assembly.a.body.b.fixed = true\nassembly.b.include.i = { assembly = 'a', " +
                      thousand + " }\nassembly.c.include.i = { assembly = 'b', " + thousand +
                      " }\ninclude.i = { assembly = 'c', " + thousand + " }"),
              HasSubstr("would make 1000000000 bodies"));
}

TEST_F(SceneIncludes, TheSceneAsRunHoldsThemAndResumingNoticesAChange) {
  const auto as_run = [&](const std::vector<std::string>& overrides = {}) {
    return scene_as_run(carts(six, overrides), {});
  };
  const std::string then = as_run();
  EXPECT_THAT(carts("").input_files(), testing::Contains(path("parts/axle.toml")));
  EXPECT_EQ(first_difference(then, as_run({"time.end=2", "include.cart.record=true"})),
            std::nullopt);

  write("parts/axle.toml", axle_file + std::string("damping = 1"));
  EXPECT_THAT(first_difference(then, as_run()), Optional(HasSubstr("axle.joint.hub.damping")));
  const Scene again = parse_scene(then, "/elsewhere/scene.toml");
  EXPECT_EQ(again.joints.at(5).drives[0].damping, 0);
  EXPECT_EQ(scene_as_run(again, {}), then);

  write("parts/axle.toml", axle_file);
  write("parts/cube.obj", cube_obj + std::string("v 2 2 2\nf 7 8 9\n"));
  EXPECT_THAT(first_difference(then, as_run()), Optional(HasSubstr("checksum")));
}

}  // namespace
}  // namespace scree::scene_fixture
