#include "src/render/wall_recording.hpp"

#include <xxhash.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"

namespace scree::render {

WallRecording::WallRecording(const Recording& recording, std::string array)
    : folder_(recording.folder / file_names::wall_sequences), array_(std::move(array)) {
  const std::vector<GroupInfo>& groups = recording.catalogue.groups;
  for (Index group = 0; group < groups.size(); ++group) {
    const std::filesystem::path list =
        folder_ / (groups[group].name + file_names::collection_suffix);
    std::error_code missing;
    if (groups[group].kind == GroupInfo::Kind::grains || !std::filesystem::exists(list, missing))
      continue;
    std::vector<vtk::CollectionEntry> listed = vtk::read_collection(list);
    if (!listed.empty()) snapshots_.emplace(group, std::move(listed));
  }
  if (!snapshots_.empty()) return;
  throw InputError(recording.folder.string(), "the run has no maps of walls, which colouring by " +
                                                  array_ + " needs. Set its output.wall_interval");
}

std::vector<Index> WallRecording::groups() const {
  std::vector<Index> groups;
  groups.reserve(snapshots_.size());
  for (const auto& each : snapshots_) groups.push_back(each.first);
  return groups;
}

WallValues WallRecording::at(Index group, double time) const {
  const vtk::CollectionEntry nearest = std::ranges::min(
      snapshots_.at(group), {},
      [&](const vtk::CollectionEntry& each) { return std::fabs(each.time - time); });
  const vtk::StoredDataSet file(folder_ / nearest.file);
  const Pose pose{file.array<Vec3d>("body_position", 1)[0],
                  file.array<Quaternion>("body_orientation", 1)[0]};
  const auto points = file.array<Vec3d>("points", file.points());
  const auto triangles = file.array<Surface::Triangle>("connectivity", file.cells());
  const auto values = file.array<double>(array_, file.cells());

  WallValues wall;
  for (std::size_t i = 0; i < points.size(); ++i) {
    wall.surface.points.push_back(to_local(pose, points[i]));
    if (!is_finite(wall.surface.points.back())) file.refuse("a point is not finite");
  }
  const auto is_point = [&](std::int64_t i) { return i >= 0 && i < std::ssize(points); };
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    wall.surface.triangles.push_back(triangles[i]);
    wall.values.push_back(values[i]);
    if (!std::ranges::all_of(triangles[i], is_point) || !std::isfinite(values[i]))
      file.refuse("a triangle has corners or values that none can have");
  }
  return wall;
}

std::uint64_t WallRecording::digest(double time) const {
  std::uint64_t hash = 0;
  for (const Index group : groups()) {
    const std::vector<double> values = at(group, time).values;
    hash = XXH3_64bits_withSeed(values.data(), values.size() * sizeof(double), hash);
  }
  return hash;
}

}  // namespace scree::render
