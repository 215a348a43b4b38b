// The settings of a look file. The `Plan` decides what they leave open. See
// docs/reference/looks.md.
#pragma once

#include "src/render/look/colours.hpp"
#include "src/results/group_catalogue.hpp"
#include "src/scene/document/table.hpp"

namespace scree::render {

struct ImageLook {
  int width = 0;
  int height = 0;
  int samples = 0;  ///< per pixel
  int bounces = 0;
  bool is_smoothed = true;
  Rgb background;
  float exposure = 1;
};

struct CameraLook {
  std::optional<Vec3d> direction;  ///< from the target to the camera
  std::optional<Vec3d> position;
  std::optional<Vec3d> target;
  std::optional<Vec3d> up;
  Index follow = no_index;  ///< the group of the body to follow
  double angle = 0;         ///< the vertical field of view; 0 for an orthographic view
  double zoom = 1;
  double turn = 0;  ///< rad/s
  double blur = 0;  ///< the lens's radius ÷ its distance from the target
};

struct ColourLook {
  /// The quantity that sets the colour. The last four are arrays of the wall maps.
  enum class By : std::uint8_t {
    group,
    speed,
    force,
    spin,
    radius,
    height,
    layer,
    pressure,
    shear,
    impact_energy,
    wear
  };
  static constexpr std::array<std::string_view, 11> words{
      "group", "speed",    "force", "spin",          "radius", "height",
      "layer", "pressure", "shear", "impact_energy", "wear"};

  [[nodiscard]] bool is_of_walls() const { return by >= By::pressure; }

  By by = By::group;
  ColourMap map;
  std::optional<std::array<double, 2>> range;
  bool is_logarithmic = false;
  double layer_time = 0;
  int layers = 0;
};

struct LabelLook {
  bool has_legend = true;
  bool has_time = true;
  bool has_scale = true;
  std::string title;
  double size = 1;
};

struct CutLook {
  enum class Kind : std::uint8_t { none, half, quarter, given };

  Kind kind = Kind::none;
  std::vector<Vec3d> normals;  ///< of the planes; they point into what is taken away
  std::optional<Vec3d> point;
};

struct FloorLook {
  std::optional<bool> is_visible;
  std::optional<Rgb> colour;
  std::optional<double> height;
  std::optional<double> grid;
};

struct Lamp {
  std::optional<Vec3d> position;  ///< without one, it is a directional light
  Vec3d direction;                ///< towards the lamp
  Rgb power;
  float size = 0;  ///< its radius ÷ its distance
};

/// The surface properties that the look sets for one group. The plan chooses the rest.
struct FinishLook {
  std::optional<Rgb> colour;
  std::optional<double> opacity;
  std::optional<double> roughness;
  std::optional<double> metallic;
  std::optional<double> variation;
  std::optional<bool> has_edges;
  std::optional<bool> is_visible;
  std::optional<bool> is_cut;
};

/// A piece of scenery.
struct Prop {
  Index group;
  Pose pose;
};

struct Look {
  ImageLook image;
  CameraLook camera;
  ColourLook colour;
  LabelLook labels;
  CutLook cut;
  FloorLook floor;
  Rgb sky;
  std::optional<std::vector<Lamp>> lamps;
  double frame_rate = 0;

  GroupCatalogue catalogue;  ///< the run's groups, then one for each piece of scenery
  std::vector<Prop> scenery;
  std::vector<FinishLook> finishes;  ///< by group

  std::string text;  ///< TOML that gives this look again, in any folder
  /// `text` without the table `film`, which does not affect the pictures.
  std::string text_of_pictures;
};

/// A `--set`, or an option that stands for one.
struct Setting {
  std::string assignment;
  std::string option;  ///< empty for `--set`
};

/// Reads a look file and applies the settings. `file` may be an empty path. Throws InputError.
Look read_look(const std::filesystem::path& file, const std::vector<Setting>& settings,
               const GroupCatalogue& catalogue);

/// Reads the tables `material`, `group` and `scenery`.
void read_finishes_and_scenery(const Table& top, Look& look);

}  // namespace scree::render
