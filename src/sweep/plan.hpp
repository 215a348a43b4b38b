// sweep.json, which records the sweep that a folder holds, so that no other is mixed with it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/sweep/calibration/calibration.hpp"
#include "src/sweep/grid.hpp"
#include "src/sweep/measures/measure.hpp"

namespace scree {

inline constexpr const char* sweep_plan_file = "sweep.json";
inline constexpr const char* sweep_table_file = "sweep.csv";
inline constexpr const char* best_scene_file = "best.toml";

/// A sweep as the user has specified it.
struct SweepRequest {
  std::filesystem::path scene;
  std::vector<std::string> settings;  ///< from --set, for all cases
  CaseGrid grid;
  std::vector<RunMeasure> measures;  ///< those of the targets, in a calibration
  std::optional<Calibration> calibration;

  /// The settings of all cases, followed by those of this case.
  [[nodiscard]] std::vector<std::string> settings_of(int number) const;
  /// Reads the scene with a case's settings. Throws InputError.
  [[nodiscard]] Scene scene_of(int number) const;
};

/// The measures of a calibration's targets. Throws InputError.
std::vector<RunMeasure> measures_of(const Calibration& calibration);

/// The contents of sweep.json.
struct SweepPlan {
  SweepRequest request;
  int sample = 1;            ///< a case whose scene is valid
  std::string sample_scene;  ///< that case's scene, to detect a change of the files or of --set
};

/// The text of a scene as it will be run, without the solver's defaults that depend on the grains.
std::string scene_as_planned(const Scene& scene);
/// The first key that makes `scene` move differently from `then`, the text of a scene as planned or
/// as run. Empty if there is none.
std::optional<std::string> difference_from_plan(std::string_view then, const Scene& scene);
/// Removes `solver.tolerance` and `solver.margin`, whose defaults depend on the grains, from a
/// scene as run, unless `scene` sets them.
std::string without_grain_defaults(std::string_view as_run, const Scene& scene);

bool holds_sweep(const std::filesystem::path& folder);

// These throw a Failure with the exit status of bad input.
SweepPlan read_sweep_plan(const std::filesystem::path& folder);
void write_sweep_plan(const std::filesystem::path& folder, const SweepPlan& plan);
/// Throws if the request differs from the folder's sweep by more than a resumed run may.
void require_same_sweep(const std::filesystem::path& folder, const SweepRequest& request);

}  // namespace scree
