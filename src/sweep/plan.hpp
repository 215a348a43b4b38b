// sweep.json: what a folder's sweep is, so that no other is mixed with it.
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

/// What the user asks for.
struct SweepRequest {
  std::filesystem::path scene;
  std::vector<std::string> settings;  ///< of all cases
  CaseGrid grid;
  std::vector<RunMeasure> measures;  ///< those of the targets, in a calibration
  std::optional<Calibration> calibration;

  /// Those of all cases, and then its own.
  [[nodiscard]] std::vector<std::string> settings_of(int number) const;
  /// Throws InputError.
  [[nodiscard]] Scene scene_of(int number) const;
};

/// Those of its targets. Throws InputError.
std::vector<RunMeasure> measures_of(const Calibration& calibration);

struct SweepPlan {
  SweepRequest request;
  int sample = 1;            ///< a case whose scene is valid
  std::string sample_scene;  ///< that scene, by which a change of the files or of --set shows
};

/// As it will be run, but for the solver's defaults that depend on the grains.
std::string scene_as_planned(const Scene& scene);
/// The first key by which it would move otherwise than a scene as it was planned or run, if any.
std::optional<std::string> difference_from_plan(std::string_view then, const Scene& scene);
/// Takes those out of a scene as run, unless `scene` gives them.
std::string without_grain_defaults(std::string_view as_run, const Scene& scene);

bool holds_sweep(const std::filesystem::path& folder);

// These throw with the status of bad input.
SweepPlan read_sweep_plan(const std::filesystem::path& folder);
void write_sweep_plan(const std::filesystem::path& folder, const SweepPlan& plan);
/// The request may differ from the folder's sweep only as a run may when it is resumed.
void require_same_sweep(const std::filesystem::path& folder, const SweepRequest& request);

}  // namespace scree
