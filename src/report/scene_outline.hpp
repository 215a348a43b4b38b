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
  /// Why the scene cannot be read, as when its files have been left on another machine. All below
  /// is then unknown, but for the tolerance.
  std::string mistake;
  double tolerance = not_known;  ///< m/s
  double step = not_known;
  double end = not_known;
  double iterations = not_known;
  double min_radius = not_known;  ///< of the grains that it places or pours, and of free solids
  bool rebalances = true;
  bool is_elastic = false;
  std::vector<std::string> warnings;
  /// Of bodies, joints, sinks, meters, bonds and probes, by the folder of their series. They are in
  /// the scene's order, but bodies that contacts can move come first.
  std::map<std::string, std::vector<std::string>> names;
  std::vector<std::string> grains_tables;
  std::vector<std::string> fields;
  std::map<std::string, bool> joint_turns;  ///< whether its first coordinate is an angle
};

struct Scene;

/// Without its `text` and `tolerance`.
SceneOutline outline_of(const Scene& scene);

/// Of the run in `folder`. It never throws: a report can do without it.
SceneOutline read_scene_outline(const std::filesystem::path& folder);

}  // namespace scree
