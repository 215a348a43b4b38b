// STL and OBJ files are read as they are, or refused with the place.
#include <nlohmann/json.hpp>
#include <random>

#include "src/scene/meshes/triangle_file.hpp"
#include "src/scene/scale_hint.hpp"
#include "src/scene/shapes/clump_fit.hpp"
#include "src/scene/shapes/polygon_area.hpp"
#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;

const TriangleSoup::value_type one_triangle{{{0, 0, 0}, {2, 0, 0}, {0, 0.5, -1}}};
const std::string facet_text =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 0.5 -1\nendloop\n"
    "endfacet\n";
const std::string text_stl = "solid a\n" + facet_text + "endsolid a\n";

std::string binary_stl(std::uint32_t count, float last = -1) {
  std::string bytes = "solid as some CAD programs write";
  bytes.resize(80, ' ');
  bytes.append(reinterpret_cast<const char*>(&count), 4);
  const std::array<float, 12> numbers{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0.5, last};
  for (std::uint32_t i = 0; i < count; ++i) {
    bytes.append(reinterpret_cast<const char*>(numbers.data()), 48).append(2, '\0');
  }
  return bytes;
}

class MeshFiles : public testing::Test {
 protected:
  TriangleSoup read(const std::string& bytes, const std::string& name = "m.stl") {
    return read_triangle_file(folder.write(name, bytes), "s.toml:3").triangles;
  }

  /// Without the folder.
  std::string refusal_for(const std::string& bytes, const std::string& name = "m.stl") {
    const std::string message = refusal_of([&] { read(bytes, name); });
    return message == "accepted" ? message : message.substr(folder.path().string().size() + 1);
  }

  Folder folder;
};

TEST_F(MeshFiles, TheContentTellsTheFormat) {
  for (const std::string& bytes :
       {text_stl, binary_stl(1), binary_stl(1) + "\r\n",
        std::string(
            "\xEF\xBB\xBFSOLID\r\nFACET NORMAL nan nan nan\r\n OUTER LOOP\r\n\tVERTEX 0 0 0\r\n"
            "VERTEX +2,0E+000 0 0\r\nVERTEX 0 0,5 -1\r\nENDLOOP\r\nENDFACET\r\nENDSOLID"),
        std::string(
            "# a\nmtllib a.mtl\nv 0 0 0 1 1 1\nv 2 0 \\\n0\nv 0 .5 -1\nf 1//1 -2//1 3//1 # b"),
        in_utf16(u"v 0 0 0\nv 2 0 0\nv 0 0.5 -1\nf 1 2 3\n")}) {
    EXPECT_THAT(read(bytes), ElementsAre(one_triangle)) << bytes;
  }
  EXPECT_EQ(read(text_stl + text_stl).size(), 2U);
}

TEST_F(MeshFiles, AConcaveFaceKeepsItsBayFromWhicheverCornerItBegins) {
  const std::string u = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
  for (int first = 0; first < 8; ++first) {
    std::string text = u;
    for (int i = 0; i < 8; ++i) text += ' ' + std::to_string((first + i) % 8 + 1);
    double area = 0;
    for (const auto& corners : read(text)) area += length(area_vector(corners));
    EXPECT_EQ(area, 5);
  }
}

TEST_F(MeshFiles, AnStlFileThatIsCutAnywhereIsRefused) {
  const std::string binary = binary_stl(2);
  for (std::size_t size = 0; size < binary.size(); ++size) {
    EXPECT_THAT(refusal_for(binary.substr(0, size)), testing::StartsWith("m.stl:")) << size;
  }
  for (std::size_t size = 0; size < text_stl.find("endsolid") + 8; ++size) {
    EXPECT_THAT(refusal_for(text_stl.substr(0, size)), testing::StartsWith("m.stl:")) << size;
  }
}

TEST_F(MeshFiles, AMistakeIsNamedWithItsPlace) {
  EXPECT_THAT(refusal_for(""), says("m.stl", "empty"));
  EXPECT_THAT(refusal_for("solid\nendsolid"), says("m.stl", "no triangles"));
  EXPECT_THAT(refusal_for(binary_stl(0)), says("m.stl", "no triangles"));
  EXPECT_THAT(refusal_for(binary_stl(3).substr(0, 200)), says("m.stl", "byte 200, after 2"));
  EXPECT_THAT(refusal_for(binary_stl(1).replace(80, 3, "\xFF\xFF\xFF")), says("m.stl", "promises"));
  EXPECT_THAT(refusal_for(binary_stl(1, NAN)), says("m.stl", "nan, at byte 128"));
  EXPECT_THAT(refusal_for("solid\n" + facet_text), says("m.stl:8", "cut short"));
  EXPECT_THAT(refusal_for("solid\nfacet\nouter loop\nvertex 0 inf 0"), says("m.stl:4", "finite"));
  const std::string three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"v 1 nan 1", "finite"},
           {"v 1 1e300 1", "must be from"},
           {"v 1 1", "cut short"},
           {"f 1 2", "cut short"},
           {"f 1/1/1 2/2/2 3/3", "cut short"},
           {"f 1 2 \\", "cut short"},
           {"f 0 1 2", "count from 1"},
           {"f 1 2 4", "none of the 3"},
           {"f 1 2 -9223372036854775808", "none of the 3"},
           {"f 1 2 99999999999999999999", "none of the 3"},
           {"cstype bspline", "curved"},
           {"ply", "no line of an OBJ"}}) {
    EXPECT_THAT(refusal_for(three + line, "m.obj"), says("m.obj:4", cause)) << line;
  }
  EXPECT_THAT(refusal(body_of(shape_from("mesh", folder.write("m.obj", three)))),
              says("s.toml:3", "no faces"));
}

/// Up to three pieces are overwritten, repeated, left out, or replaced by a troublesome word.
std::string damaged(std::string bytes, std::mt19937& random) {
  const std::vector<std::string> words{"nan", "1e999", "-",  "0", "4294967296", "/",     "\\\n",
                                       "\r",  "f ",    "v ", " ", "endsolid",   "1e-300"};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % bytes.size();
    const std::size_t size = random() % 6;
    const std::string piece = bytes.substr(random() % bytes.size(), 4 * size);
    const auto kind = random() % 4;
    if (kind == 0) bytes[at] = static_cast<char>(random());
    if (kind == 1) bytes.insert(at, piece);
    if (kind == 2) bytes.erase(at, size);
    if (kind == 3) bytes.replace(at, size, words[random() % words.size()]);
  }
  return bytes;
}

TEST_F(MeshFiles, ADamagedOneIsRefusedByNameOrHasFiniteCorners) {
  std::mt19937 random(1);
  const auto load = [&](const std::filesystem::path& file) {
    const Scene scene = scene_with(body_of(shape_from("mesh", file)));
    const Box box = bounds_of_vertices(scene.bodies[0].shapes[0].shape, scene.geometry);
    EXPECT_TRUE(std::isfinite(length(box.high - box.low)));
  };
  for (const std::string& sound : {text_stl + text_stl, binary_stl(2), std::string(cube_obj)}) {
    std::vector<std::string> verdicts(300);
    for (std::string& verdict : verdicts) {
      const std::string bytes = damaged(sound, random);
      SCOPED_TRACE(bytes);
      verdict = refusal_of([&] { load(folder.write("damaged", bytes)); });
      EXPECT_THAT(verdict, testing::AnyOf("accepted", testing::HasSubstr("damaged")));
    }
    EXPECT_THAT(verdicts, testing::Contains("accepted"));
    EXPECT_THAT(verdicts, testing::Contains(testing::Ne("accepted")));
  }
}

TEST_F(MeshFiles, UselessTrianglesAreCountedAndSkipped) {
  const auto file = folder.write("m.obj", cube_obj + std::string("f 1 1 2\nf 1 2 2\nf 4 3 2 1"));
  const Scene scene = scene_with(body_of(shape_from("mesh", file)));
  EXPECT_THAT(scene.warnings, ElementsAre(says("s.toml:3", "2 zero-area and 2 duplicate")));
  EXPECT_EQ(scene.bodies[0].shapes[0].shape.face_count, 12U);
}

TEST_F(MeshFiles, ThoseFromOtherProgramsHaveTheirTrueCountsAndBoxes) {
  const char* reference = std::getenv("SCREE_REFERENCE_DATA");
  if (reference == nullptr) GTEST_SKIP() << "SCREE_REFERENCE_DATA is not set";
  const std::filesystem::path inputs = std::filesystem::path(reference) / "inputs";
  const auto index = nlohmann::json::parse(std::ifstream(inputs / "index.json"));
  ASSERT_FALSE(index.empty());
  for (const auto& [name, facts] : index.items()) {
    SCOPED_TRACE(name);
    const bool is_mesh = facts.contains("triangles");
    const Scene scene = scene_with(body_of(shape_from(is_mesh ? "mesh" : "clump", inputs / name)));
    const std::vector<BodyShape>& parts = scene.bodies[0].shapes;
    Box box = bounds_of_vertices(parts[0].shape, scene.geometry);
    for (std::size_t i = 0; i < parts.size() && !is_mesh; ++i) {
      box = combine(box, box_around(parts[i].pose.position, 0));
    }
    EXPECT_EQ(is_mesh ? parts[0].shape.face_count : parts.size(),
              facts[is_mesh ? "triangles" : "particles"].get<std::size_t>());
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_DOUBLE_EQ(box.low[axis], facts["bbox_min"][axis].get<double>());
      EXPECT_DOUBLE_EQ(box.high[axis], facts["bbox_max"][axis].get<double>());
    }
  }
}

TEST_F(MeshFiles, PaddingIsWithinItsErrorOfTheSurfaceOnBothSides) {
  constexpr double error = 0.06;
  TriangleSoup cube = read(cube_obj);
  std::swap(cube[3][0], cube[3][1]);
  const std::vector<BodyShape> spheres = fit_sphere_clump(cube, error, "cube");
  EXPECT_LT(spheres.size(), 60U);
  for (const auto& [shape, pose] : spheres) {
    const Vec3d room = lowest(pose.position, Vec3d{1, 1, 1} - pose.position);
    EXPECT_LE(shape.radius - min(room.x, min(room.y, room.z)), error * (1 + 1e-9));
  }
  std::mt19937 random(1);
  std::uniform_real_distribution<double> wide(-0.2, 1.2);
  for (int i = 0; i < 3000; ++i) {
    // Many are on edges and corners.
    Vec3d point = lowest(highest({wide(random), wide(random), wide(random)}, Vec3d{}), {1, 1, 1});
    point[i % 3] = i % 2;
    double gap = infinity;
    for (const auto& [shape, pose] : spheres) {
      gap = min(gap, length(point - pose.position) - shape.radius);
    }
    ASSERT_LE(gap, error);
  }
  cube.pop_back();
  EXPECT_THAT(refusal_of([&] { fit_sphere_clump(cube, error, "cube"); }), says("cube", "open"));
}

}  // namespace
}  // namespace scree::scene_fixture
