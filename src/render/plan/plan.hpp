// The settings that are the same in every picture of a film: the look, and the choices that it left
// open, which are made from the run. Each stage of planning is a file in this folder.
#pragma once

#include "src/render/look/look.hpp"
#include "src/render/plan/camera_rig.hpp"
#include "src/render/plan/colour_scale.hpp"
#include "src/render/plan/overview.hpp"

namespace scree::render {

/// The surface properties of a group, with all defaults filled in.
struct Finish {
  Rgb colour;
  float opacity = 1;
  float roughness = 0;
  float metallic = 0;
  float variation = 0;
  bool has_edges = true;
  bool is_visible = true;
  bool is_cut = false;
  bool is_container = false;
};

/// One entry of the legend.
struct Swatch {
  std::string name;
  Rgb colour;
};

/// A cutaway: it removes whatever lies on the positive side of all its planes.
struct CutAway {
  std::vector<Vec3d> normals;
  Vec3d point;

  [[nodiscard]] bool removes(const Vec3d& place) const;
};

struct Floor {
  double height = 0;
  Rgb colour;
  double grid = 0;        ///< m; 0 for none
  bool is_solid = false;  ///< otherwise it is a shadow catcher, and hides nothing
};

struct Plan {
  Look look;  ///< its planes have been replaced by the floor or by rectangles
  Vec3d up;
  std::optional<Floor> floor;
  std::vector<Finish> finishes;  ///< by group
  std::vector<Swatch> swatches;
  std::optional<ColourScale> scale;  ///< unless grains are coloured by group
  CutAway cut;
  CameraRig rig;
  std::vector<Lamp> lamps;
  Vec3d middle;
  double reach = 0;  ///< a radius about `middle` that roughly bounds the scene
  int time_decimals = 0;

  /// Null unless walls are coloured by their maps.
  [[nodiscard]] const WallRecording* walls() const { return scale ? scale->walls() : nullptr; }
  /// A hash that is equal for plans that draw the same frame identically.
  [[nodiscard]] std::uint64_t digest() const;
};

/// Makes the plan for pictures of `frames`, which must not be empty. Throws InputError.
Plan plan_for(const Recording& recording, std::span<const std::size_t> frames, Look look);

// The stages of `plan_for`.

/// Replaces the planes in the look's catalogue. A fixed, level one is returned as the floor, and
/// the others become rectangles.
std::optional<Floor> replace_planes(const Overview& overview, Look& look);

/// Sets `finishes` and `swatches`. `view` points towards the camera.
void choose_finishes(const Overview& overview, const Vec3d& view, Plan& plan);

/// The spheres that the camera must see, relative to the followed body if there is one.
std::vector<Landmark> landmarks_of(const Overview& overview, const Plan& plan);

}  // namespace scree::render
