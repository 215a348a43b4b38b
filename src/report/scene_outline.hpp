// What a report takes from the scene of a run.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "src/report/run_summary.hpp"

namespace scree {

struct SceneOutline {
  std::string text;
  /// Why the scene cannot be read, as when its files are on another machine; empty if it can. If it
  /// cannot, all members below are unknown, except the tolerance.
  std::string mistake;
  double tolerance = not_known;  ///< m/s
  double step = not_known;
  double end = not_known;
  double iterations = not_known;
  double min_radius = not_known;  ///< of the grains that it places or pours, and of free solids
  bool rebalances = true;
  bool is_elastic = false;
  std::vector<std::string> warnings;
  /// The names of bodies, joints, sinks, meters, bonds and probes, by the folder of their series.
  /// They are in the scene's order, except that free bodies come first.
  std::map<std::string, std::vector<std::string>> names;
  std::vector<std::string> grains_tables;
  std::vector<std::string> fields;
  std::map<std::string, bool> joint_turns;  ///< whether its first coordinate is an angle
};

struct Scene;

/// The outline of a scene, with `text` and `tolerance` left unset.
SceneOutline outline_of(const Scene& scene);

/// Reads the scene of the run in `folder`. A report can do without it, so a Failure is stored in
/// `mistake` and not thrown.
SceneOutline read_scene_outline(const std::filesystem::path& folder);

}  // namespace scree
