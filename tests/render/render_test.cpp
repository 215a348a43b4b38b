// The parts of `scree render` that a picture would not tell apart.
#include <set>

#include "src/render/frame_choice.hpp"
#include "src/render/plan/camera_rig.hpp"
#include "src/render/plan/colour_scale.hpp"
#include "src/render/trace/facets.hpp"
#include "src/render/trace/sampler.hpp"
#include "tests/unit/scene_fixture.hpp"

namespace scree::render {
namespace {

using scene_fixture::refusal_of;
using scene_fixture::says;
using testing::ElementsAre;

TEST(Sampler, AFourByFourBlockOfPixelsPutsOnePointInEachCellOfEveryGrid) {
  for (int draws = 1; draws <= 4; ++draws) {
    for (int columns = 1; columns <= 128; columns *= 2) {
      const int rows = 128 / columns;
      std::set<std::pair<int, int>> cells;
      for (std::uint32_t i = 0; i < 128; ++i) {
        Sampler sampler(40 + i % 4, 12 + i / 4 % 4, i / 16, 8);
        Sample2d draw{};
        for (int k = 0; k < draws; ++k) draw = sampler.next();
        cells.emplace(draw.u * static_cast<float>(columns), draw.v * static_cast<float>(rows));
      }
      EXPECT_EQ(cells.size(), 128U) << columns << " columns, draw " << draws;
    }
  }
}

TEST(Facets, ACylinderIsSmoothAroundItsAxisAndCreasedAtItsRims) {
  Facets made;
  add_facets(triangles_of({{.type = ShapeType::cylinder, .radius = 2, .size = {0, 0, 6}}}, 32),
             true, made);
  ASSERT_EQ(made.facets.size(), 4U * 32);
  for (const Facet& facet : made.facets) {
    const bool is_cap =
        facet.corners[0].z == facet.corners[1].z && facet.corners[0].z == facet.corners[2].z;
    for (int i = 0; i < 3; ++i) {
      const Vec3f& corner = facet.corners[i];
      const Vec3f outward =
          is_cap ? Vec3f{0, 0, corner.z / 3} : Vec3f{corner.x, corner.y, 0} / 2.0F;
      EXPECT_NEAR(dot(facet.normals[i], outward), 1, 1e-5);
    }
  }
  EXPECT_EQ(made.creases.size(), 4U * 32);  // each from both sides
  for (const auto& [from, to] : made.creases) EXPECT_EQ(from.z, to.z);
}

TEST(CameraRig, ASphereIsFramedByItsTangents) {
  const CameraRig rig =
      fit_rig({.angle = 1}, {{0, -1, 0}, {0, 0, 1}, 2}, std::array{Landmark{{8, 4, 2}, 1}});
  EXPECT_THAT(rig.target, scene_fixture::is_at({8, 4, 2}));
  const double filled = std::tan(std::asin(1 / rig.distance)) / std::tan(0.5);
  EXPECT_GT(filled, 0.89);
  EXPECT_LE(filled, 0.92);
}

TEST(CameraRig, ASlightChangeInTheSceneDoesNotMoveTheCamera) {
  const auto rig_for = [](double x) {
    return fit_rig({.angle = 0.4}, {{0, -1, 0}, {0, 0, 1}, 2},
                   std::array{Landmark{{}, 0.3}, Landmark{{x, 0, 0}, 0.3}});
  };
  EXPECT_EQ(rig_for(5).target, rig_for(5.001).target);
  EXPECT_EQ(rig_for(5).distance, rig_for(5.001).distance);
  EXPECT_LT(rig_for(5).distance, rig_for(6).distance);
}

TEST(ColourScale, OneFastGrainDoesNotStretchItAndItsTicksAreRound) {
  Overview overview{{FrameSample{}}};
  for (int i = 0; i < 1000; ++i) overview.samples[0].grains.push_back({.speed = 0.00287 * i});
  overview.samples[0].grains.push_back({.speed = 500});
  const ColourScale scale({ColourLook::By::speed}, overview, {});
  EXPECT_THAT(scale.ticks(), ElementsAre(0, 0.5, 1, 1.5, 2, 2.5, 3));
  EXPECT_EQ(scale.place_of(500), 1);
}

TEST(FrameChoice, RangesHoldBothEndsAndStopAtTheLast) {
  EXPECT_THAT(choose_frames("last", 10, ""), ElementsAre(9));
  EXPECT_THAT(choose_frames("::4", 10, ""), ElementsAre(0, 4, 8));
  EXPECT_THAT(choose_frames("8:100, 2:3,3", 10, ""), ElementsAre(2, 3, 8, 9));
  EXPECT_THAT(choose_frames("1::18446744073709551615", 10, ""), ElementsAre(1));
  for (const char* text : {"", "1,", "-1", "3:2", "::0", "1:2:3:4", "1.5", "99999999999999999999"})
    EXPECT_THAT(refusal_of([&] { choose_frames(text, 10, "--frames"); }),
                says("--frames", "write"));
}

Look look_of(const std::string& text) {
  const GroupCatalogue catalogue{.forms = {{}},
                                 .groups = {{"bed", GroupInfo::Kind::grains, "sand"},
                                            {"left_wheel", GroupInfo::Kind::free, "steel", 0},
                                            {"right_wheel", GroupInfo::Kind::free, "steel", 0}}};
  return read_look(scene_fixture::Folder().write("look.toml", text), {}, catalogue);
}

TEST(Look, AGroupOverridesItsMaterialAndALaterTableAnEarlier) {
  const Look look = look_of(R"(
    group."*_wheel" = { roughness = 0.2, opacity = 0.5 }
    group.left_wheel.opacity = "1 / 4"
    group."no_such_*".visible = false
    material.steel = { roughness = 0.9, metallic = 1 })");
  EXPECT_FALSE(look.finishes[0].opacity);
  EXPECT_EQ(look.finishes[1].opacity, 0.25);
  EXPECT_EQ(look.finishes[2].opacity, 0.5);
  EXPECT_EQ(look.finishes[2].roughness, 0.2);
  EXPECT_EQ(look.finishes[2].metallic, 1);
}

TEST(Look, EveryFormOfAColourIsInSrgb) {
  for (const std::string grey : {"'#777'", "'#777777'", "['7 / 15', '7 / 15', '7 / 15']"})
    EXPECT_NEAR(look_of("image.background = " + grey).image.background.y, 0.1845, 1e-4);
}

TEST(Look, AMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[color]", R"(top of the look; did you mean "colour"?)"},
      {"group.bed.color = 'red'", R"(did you mean "colour"?)"},
      {"group.bed.colour = '#12345'", "must be a colour"},
      {"group.bed.colour = [255, 0, 0]", "from 0 to 1"},
      {"group.'x*'.opacity = 2", "from 0 to 1"},
      {"material.steal.metallic = 1", R"(did you mean "steel"?)"},
      {"camera.angle = 30", "2.5 rad"},
      {"camera = { position = [1, 1, 1], target = [1, 1, 1] }", "the target itself"},
      {"colour.range = [1, 1]", "must rise"},
      {"colour = { by = 'force', log = true, range = [0, 1] }", "positive"},
      {"colour.map = ['red']", "two colours"},
      {"[[light]]", R"(needs "direction")"},
      {"cut.normal = [0, 0, 0]", "no direction"},
      {"scenery.post.shape = { type = 'mesh', file = 'none.obj' }", "none.obj"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(
        refusal_of([&] { look_of("\n" + mistake.first); }),
        testing::AllOf(testing::HasSubstr("look.toml:2: "), testing::HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace scree::render
