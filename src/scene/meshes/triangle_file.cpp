#include "src/scene/meshes/triangle_file.hpp"

#include "kernels/failure.hpp"
#include "src/scene/meshes/formats.hpp"

namespace scree {
namespace {

TriangleFile read_text_mesh(meshes::Statements& text, const std::filesystem::path& path) {
  if (!text.next())
    throw InputError(path.string(), "the file is empty; a mesh is an STL or OBJ file");
  if (!text.keyword().starts_with("solid") && text.keyword() != "facet")
    return meshes::read_obj(text);
  return {.triangles = meshes::read_text_stl(text)};
}

}  // namespace

TriangleFile read_triangle_file(const std::filesystem::path& path, const std::string& place) {
  refuse_pipe(path, place);
  meshes::Statements text(path, place);
  TriangleFile file;
  if (meshes::is_binary_stl(path)) {
    file.triangles = meshes::read_binary_stl(path);
  } else {
    file = read_text_mesh(text, path);
  }
  if (file.triangles.empty() && file.vertices.empty()) {
    throw InputError(path.string(), "the file has no triangles; export the mesh again");
  }
  return file;
}

}  // namespace scree
