// The group catalogue, frames/groups.json: the name, kind, material and shapes of each group (a
// grains table or a named body). It lets frames be drawn without the scene and its mesh files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/scene/shapes/shape_surface.hpp"

namespace scree {

/// One shape of a body or a grain. It holds its own geometry, instead of indices into the scene's.
struct FormPart {
  Shape shape;
  Pose pose;                          ///< within the body
  std::vector<ProfilePoint> profile;  ///< for a revolved shape
  Surface surface;                    ///< for a convex hull or a mesh
};

/// All the shapes of one body or grain.
using Form = std::vector<FormPart>;

/// One group: a grains table or a named body.
struct GroupInfo {
  enum class Kind : std::uint8_t { grains, fixed, kinematic, free };

  std::string name;
  Kind kind = Kind::grains;
  std::string material;   ///< empty for a body without shapes
  Index form = no_index;  ///< `no_index` for spherical grains
  double radius = 1;      ///< the radius of a grain whose form is not scaled
};

struct GroupCatalogue {
  Vec3d gravity;
  Box period;                     ///< the periodic cell; flat along an axis that does not repeat
  std::vector<Form> forms;        ///< groups with equal shapes share one form
  std::vector<GroupInfo> groups;  ///< indexed by group: grains tables, then named bodies
};

Form form_of(const std::vector<BodyShape>& parts, const HostGeometry& geometry);

GroupCatalogue catalogue_of(const Scene& scene);

std::string catalogue_json(const GroupCatalogue& catalogue);
/// Throws an InputError that names `file`.
GroupCatalogue parse_catalogue(std::string_view json, const std::filesystem::path& file);

}  // namespace scree
