// The maps of a run's walls, read from its folder.
#pragma once

#include <map>

#include "src/render/recording.hpp"

namespace scree::render {

struct WallValues {
  Surface surface;             ///< in the body's own axes
  std::vector<double> values;  ///< of each triangle
};

/// Reads one array, such as the wear, from the wall maps. Its members throw InputError.
class WallRecording {
 public:
  WallRecording(const Recording& recording, std::string array);

  /// The groups that have a map.
  [[nodiscard]] std::vector<Index> groups() const;
  [[nodiscard]] bool has(Index group) const { return snapshots_.contains(group); }
  /// A group's map, from the snapshot that is nearest in time.
  [[nodiscard]] WallValues at(Index group, double time) const;
  /// A hash of the values of all maps at that time.
  [[nodiscard]] std::uint64_t digest(double time) const;

 private:
  std::filesystem::path folder_;
  std::string array_;
  std::map<Index, std::vector<vtk::CollectionEntry>> snapshots_;
};

}  // namespace scree::render
