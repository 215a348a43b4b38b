// A bad scene gets one message, with the place, the cause and what would be right.
#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

struct Mistake {
  std::string text;
  std::string cause;
};

/// Each `text` is one line, which follows `opening`.
void expect_refusals(const std::string& opening, const std::string& place,
                     const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    EXPECT_THAT(refusal(opening + mistake.text), says(place, mistake.cause)) << mistake.text;
  }
}

std::string repeated(const std::string& piece, int times) {
  std::string text;
  for (int time = 0; time < times; ++time) text += piece;
  return text;
}

TEST(SceneErrors, AMisspeltKeyIsReportedAndNotTheOneThatItLeavesMissing) {
  EXPECT_EQ(refusal("[material.steel]\nfriction = 0.2\ndenstiy = 7800"),
            R"(s.toml:3: unknown key "denstiy" in material.steel; did you mean "density"?)");
  expect_refusals("\n", "s.toml:2",
                  {{"[sovler]", R"(did you mean "solver"?)"},
                   {"world.wind = 3", "the keys are gravity"},
                   {"body.b.shape = { radius = 1, tpye = 'sphere' }", R"(did you mean "type"?)"},
                   {"body.b.shape = { type = 'Sphere' }", R"(did you mean "sphere"?)"},
                   {"body.b.material = 'glas'", R"(did you mean "glass"?)"},
                   {"pair.glass.wood.friction = 1", R"(unknown material "wood")"},
                   {"body.lid = { fixed = true, ignore = 'lod' }", R"(did you mean "lid"?)"}});
}

TEST(SceneErrors, ElasticContactsNeedTheDefaultSweeps) {
  expect_refusals("material.m = { density = 1, friction = 0, youngs_modulus = 1e9 }\n", "s.toml:2",
                  {{"solver.method = 'pgs'", "solver.method needs rigid materials"},
                   {"solver.warm_start = false", "solver.warm_start needs rigid materials"},
                   {"solver.stabilisation_factor = 0.5", "needs rigid materials"},
                   {"output.problem_steps = 3", "needs rigid materials"}});
}

TEST(SceneErrors, AValueMustHaveItsTypeAndRange) {
  expect_refusals(
      "", "s.toml:1",
      {{"world.gravity = -9.81", "must be [x, y, z], not -9.81"},
       {"world.gravity = [0, -9.81]", "not a list of 2"},
       {"world.gravity = [0, 0, nan]", "gravity[2] must be a finite number"},
       {"world.gravity = [0, 0, -inf]", "finite"},
       {"world.gravity = [0, 0, true]", "must be a number"},
       {"solver.iterations = 2.5", "whole number"},
       {"solver.iterations = 1e300", "whole number"},
       {"solver.iterations = 0", "from 1 to"},
       {"solver.damping = 0", "from 0.02 to 1"},
       {"solver = { method = 'pgj', damping = 0.5 }", "only to the method accelerated"},
       {"solver.warm_start = 'yes'", "true or false"},
       {"solver.lambda = 0.5", "only to the methods pgj and pgs"},
       {"solver = { method = 'pgj', lambda = 0 }", "must be positive"},
       {"output.frame_interval = -1", "0 or more"},
       {"material.m = { density = 1e30, friction = 0 }", "from 0.01 to 1e+06"},
       {"material.m = { density = 1, friction = 0, youngs_modulus = 70 }", "from 100 to"},
       {"material.m = { density = 1, friction = 0, poissons_ratio = 0.2 }",
        "without youngs_modulus"},
       {"material.m = { density = 1 }", "needs \"friction\""},
       {"pair.glass.glass.restitution = 1.1", "from 0 to 1"},
       {"material.density = 1", "put it under [material.NAME]"},
       {"[[body]]", "[body.NAME]"},
       {"solver.method = pgj", "go in quotes"},
       {"[body.béton]", "goes in quotes"}});
}

TEST(SceneErrors, AnOverrideOfAParameterThatNothingReadsIsAMisspelling) {
  const std::string text = "parameters = { count = 1, spare = 2 }";
  EXPECT_THAT(refusal(text, {"parameters.cuont=3"}), testing::HasSubstr(R"(mean "count"?)"));
  EXPECT_EQ(refusal(text, {"parameters.spare=3"}), "accepted");
  EXPECT_EQ(refusal(text, {"parameters.a=3", "parameters.b=2*a", "time.end=b"}), "accepted");
}

TEST(SceneErrors, ASolverKeyThatDoesNotApplyIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"method = 'newton', omega = 0.5", "omega applies only to the methods"},
      {"method = 'pgs', omega = 2", "must be under 2"},
      {"subsolver = 'lemke'", "subsolver applies only to the method pgs"},
      {"method = 'cpg', symmetric = true", "symmetric applies only"},
      {"method = 'pgs', subsolver = 'lemke'", "does not take the friction model coulomb"},
      {"method = 'pgs', subsolver = 'scalar', friction_model = 'relaxed'", "use block"},
      {"facets = 6", "facets applies only"},
      {"friction_model = 'prism', facets = 7", "must be even"},
      {"friction_model = 'box', bounds = 'outer'", "bounds applies only"},
      {"stabilisation_factor = 2", "stabilisation_factor"},
      {"stabilisation_factor = 0, stabilisation_clamp = 1", "has no effect"}};
  for (const auto& [keys, cause] : cases)
    EXPECT_THAT(refusal("solver = { " + keys + " }"), says("s.toml:1", cause));
}

TEST(SceneErrors, AShapeMustNotBeDegenerate) {
  expect_refusals(
      "[body.b]\nmaterial = 'glass'\nshape = ", "s.toml:3",
      {{"{ type = 'sphere', radius = -1 }", "must be positive"},
       {"{ type = 'sphere', radius = 1e-12 }", "from 1e-06 to 10000 m"},
       {"{ type = 'plane', normal = [0, 0, 0] }", "no direction"},
       {"{ type = 'plane', orientation = [0, 0, 0, 0] }", "no rotation"},
       {"{ type = 'tank', size = [1, 0, 1] }", "size[1] must be positive"},
       {"{ type = 'revolved', profile = [[1, 0]] }", "2 to 1024 points"},
       {"{ type = 'revolved', profile = [[1, 0], [-1, 1]] }", "from 0 to"},
       {"{ type = 'revolved', profile = [[1, 0], [1, 0]] }", "repeats the point"},
       {"{ type = 'revolved', profile = [[0, 0], [0, 1]] }", "on the axis"},
       {"{ type = 'box', size = [1, 1, 0] }", "size[2] must be positive"},
       {"{ type = 'cylinder', radius = 1 }", "needs \"length\""},
       {"{ type = 'convex', points = [] }", "no volume"},
       {"{ type = 'convex', points = [[1, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]] }", "no volume"},
       {"{ type = 'convex', points = [[0, 0, 0], [1, 0, 1], [0, 1, 0], [1, 1, 1]] }", "no volume"},
       {"{ type = 'mesh', file = 'missing.stl' }", "No such file"},
       {"'plane'", "a table such as"}});
}

TEST(SceneErrors, AWallMovesOnlyAsItsMotionAllows) {
  const std::string wall = "[body.b]\nmaterial = 'glass'\nshape.type = 'plane'\n";
  expect_refusals(wall, "s.toml:1",
                  {{"motion.z = 'free'", "needs \"mass\""},
                   {"motion.angle = 'free'\nmass = 1", "needs \"inertia\""}});
  const std::string wheel = "\nmotion.angle = 'free'\nmass = 1\ninertia = [1, 1, 2]";
  expect_refusals(wall, "s.toml:4",
                  {{"velocity = [1, 0, 0]", "must be 0 along x"},
                   {"angular_velocity = [0, 0, 1]", "not free to turn"},
                   {"fixed = false", "a wall with no motion"},
                   {"motion.x = 't'\nfixed = true", "cannot go with fixed"},
                   {"motion.axis = [0, 0, 0]", "no direction"},
                   {"angular_velocity = [1, 0, 0]" + wheel, "along motion.axis"},
                   {"center_of_mass = [1, 0, 0]" + wheel, "must be zero"}});
  EXPECT_EQ(refusal(wall + "angular_velocity = [0, 0, 3]" + wheel), "accepted");
}

TEST(SceneErrors, MassPropertiesMustBePossible) {
  expect_refusals("[body.b]\nmass = 1\ninertia = ", "s.toml:3",
                  {{"[1, 1, 3]", "impossible"},
                   {"[1, 1, 0]", "must be positive"},
                   {"[[1, 2, 0], [2, 1, 0], [0, 0, 1]]", "impossible"},
                   {"[[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]", "symmetric"}});
  EXPECT_THAT(refusal("[body.b]"), says("s.toml:1", "it has no shape"));
}

TEST(SceneErrors, GrainsComeFromAFileOrFillARegion) {
  const std::string box = "\nregion = { type = 'box', min = [0, 0, 0], max = [1, 1, 1] }";
  expect_refusals(
      "[grains.g]\nmaterial = 'glass'\n", "s.toml:3",
      {{"count = 5\nfile = 'a.csv'", "cannot go with \"file\""},
       {"group = 'bed'\ncount = 5", "only to grains from a \"file\""},
       {"count = -1", "whole number"},
       {"radius = [2, 1]\ncount = 5" + box, "the smaller first"},
       {"shape.type = 'plane'\ncount = 5" + box, "must be a solid"},
       {"shape = []\ncount = 5" + box, "one or more"},
       {"scale = 2\nradius = 1\ncount = 5" + box, "needs a \"shape\""},
       {"scale = 1e5\nshape = { type = 'box', size = [1, 1, 1] }\ncount = 5" + box, "a radius of"},
       {"orientation = [0, 0, 0, 0]\nradius = 1\ncount = 5" + box, "no rotation"},
       {"orientation = 'any'\nradius = 1\ncount = 5" + box, "\"random\", or a quaternion"},
       {"sieve = [[1, 0], [2, 100]]\ncount = 5" + box, "no percentage"},
       {"sieve = [[1, 0.1], [2, 1]]\ncount = 5" + box, "finest"},
       {"sieve = [[1, 0], [2, 0.9]]\ncount = 5" + box, "coarsest"},
       {"sieve = [[1, 0], [2, 0.6], [3, 0.5], [4, 1]]\ncount = 5" + box, "at the diameter 3"},
       {"region = { type = 'box', min = [0, 0, 0], max = [1, 0, 1] }\ncount = 5", "its y is 0"}});
}

TEST(SceneErrors, ANameMustBeSafeAsAFileNameAndUnique) {
  for (const std::string name : {"../up", "a,b", "-rf", " a", "", "a.b", "a\\n", "a\\u2028"}) {
    EXPECT_THAT(refusal("[body.\"" + name + "\"]"), says("s.toml:1", "cannot be a name")) << name;
  }
  EXPECT_THAT(refusal("[grains.a]\n[body.a]"), says("s.toml:2", "same name as grains.a"));
}

TEST(SceneErrors, ABadOverrideNamesItsOption) {
  for (const Mistake& mistake : std::vector<Mistake>{{"time.edn=1", "did you mean \"end\"?"},
                                                     {"time.end=-1", "0 or more"},
                                                     {"time.end=1e20", "the limit is 1e+12"},
                                                     {"time.end", "write KEY=VALUE"},
                                                     {"time.end=", "the value is missing"},
                                                     {"time..end=1", "incomplete"},
                                                     {"time.end.x=1", "a single value"},
                                                     {"world.gravity=[0,0", "not valid TOML"}}) {
    EXPECT_THAT(refusal("", {mistake.text}), says("--set " + mistake.text, mistake.cause));
  }
  EXPECT_THAT(refusal("", {"body.\xFF.mass=1"}), says("--set body.\uFFFD.mass=1", "UTF-8"));
}

TEST(SceneErrors, SizeAndNestingHaveLimits) {
  expect_refusals("\n", "s.toml:2",
                  {{repeated("a.", 200'000) + "a = 1", "at most 16 deep"},
                   {"[" + repeated("'a'.", 200'000) + "a]", "at most 16 deep"},
                   {"a = " + repeated("[", 200'000), "at most 16 deep"},
                   {"parameters.a = '" + repeated("1+", 2000) + "1'", "at most 2000"}});
  EXPECT_THAT(refusal(std::string(1 << 24, '#')), says("s.toml", "at most 16777216 bytes"));
  const std::string harmless = repeated("[.", 40);
  EXPECT_EQ(refusal("grains.g = { material = 'glass', file = '" + harmless + "' } #" + harmless),
            "accepted");

  std::string tables;
  for (int table = 0; table <= 1024; ++table) tables += "[grains." + std::to_string(table) + "]\n";
  EXPECT_THAT(refusal(tables), says("s.toml:1025", "the limit is 1024"));
}

TEST(SceneErrors, TheSceneMustBeAFile) {
  const Folder folder;
  const std::filesystem::path missing = folder.path() / "missing.toml";
  EXPECT_THAT(refusal_of([&] { read_scene(missing); }), says(missing, "No such file"));
  EXPECT_THAT(refusal_of([&] { read_scene(folder.path()); }), says(folder.path(), "a directory"));
}

}  // namespace
}  // namespace scree::scene_fixture
