// frames/groups.json: what the groups of a run look like, so that its frames can be drawn without
// its scene and its mesh files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/scene/shapes/shape_surface.hpp"

namespace scree {

/// One shape of a body or a grain, which needs no list of the scene's.
struct Figure {
  Shape shape;
  Pose pose;                          ///< within the body
  std::vector<ProfilePoint> profile;  ///< revolved
  Surface surface;                    ///< convex and mesh
};

using Form = std::vector<Figure>;

struct Actor {
  enum class Kind : std::uint8_t { grains, fixed, kinematic, free };

  std::string name;
  Kind kind = Kind::grains;
  std::string material;   ///< empty for a body without shapes
  Index form = no_index;  ///< `no_index` for spherical grains
  double radius = 1;      ///< of a grain that has the form's own size
};

struct Cast {
  Vec3d gravity;
  Box period;                 ///< flat along an axis that does not repeat
  std::vector<Form> forms;    ///< equal bodies share one
  std::vector<Actor> actors;  ///< by group
};

Form form_of(const std::vector<BodyShape>& parts, const HostGeometry& geometry);

Cast cast_of(const Scene& scene);

std::string cast_json(const Cast& cast);
/// Throws InputError, with `file` as its place.
Cast parse_cast(std::string_view json, const std::filesystem::path& file);

}  // namespace scree
