// All that is the same in every picture of a film: the look, and what it left open, decided from
// the run. Each stage is a file in this folder.
#pragma once

#include "src/render/look/look.hpp"
#include "src/render/plan/colour_scale.hpp"
#include "src/render/plan/overview.hpp"
#include "src/render/plan/rig.hpp"

namespace scree::render {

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

struct Swatch {
  std::string name;
  Rgb colour;
};

/// What lies beyond all of its planes is taken away.
struct CutAway {
  std::vector<Vec3d> normals;
  Vec3d point;

  [[nodiscard]] bool removes(const Vec3d& place) const;
};

struct Floor {
  double height = 0;
  Rgb colour;
  double grid = 0;        ///< m; 0 for none
  bool is_solid = false;  ///< otherwise it only shows shadows, and hides nothing
};

struct Plan {
  Look look;  ///< without planes in its cast: they have become the floor, or rectangles
  Vec3d up;
  std::optional<Floor> floor;
  std::vector<Finish> finishes;  ///< by group
  std::vector<Swatch> swatches;
  std::optional<ColourScale> scale;  ///< unless grains are coloured by group
  CutAway cut;
  Rig rig;
  std::vector<Lamp> lamps;
  Vec3d middle;
  double reach = 0;  ///< from the middle, to beyond all else
  int time_decimals = 0;

  /// Null unless walls are coloured by their maps.
  [[nodiscard]] const WallFootage* walls() const { return scale ? scale->walls() : nullptr; }
  /// Equal for plans that draw equal frames alike.
  [[nodiscard]] std::uint64_t digest() const;
};

/// For pictures of those frames, which must be some. Throws InputError.
Plan plan_for(const Footage& footage, std::span<const std::size_t> frames, Look look);

// The stages.

/// Takes the planes out of the look's cast. A fixed, level one is returned as the floor.
std::optional<Floor> settle_planes(const Overview& overview, Look& look);

/// Sets `finishes` and `swatches`. `view` points towards the camera.
void choose_finishes(const Overview& overview, const Vec3d& view, Plan& plan);

/// What the camera must see; about the followed body, if there is one.
std::vector<Landmark> landmarks_of(const Overview& overview, const Plan& plan);

}  // namespace scree::render
