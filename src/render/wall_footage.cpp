#include "src/render/wall_footage.hpp"

#include <xxhash.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"

namespace scree::render {

WallFootage::WallFootage(const Footage& footage, std::string array)
    : folder_(footage.folder / file_names::wall_reels), array_(std::move(array)) {
  const std::vector<Actor>& actors = footage.cast.actors;
  for (Index group = 0; group < actors.size(); ++group) {
    const std::filesystem::path list =
        folder_ / (actors[group].name + file_names::collection_suffix);
    std::error_code missing;
    if (actors[group].kind == Actor::Kind::grains || !std::filesystem::exists(list, missing))
      continue;
    std::vector<vtk::Listed> listed = vtk::read_collection(list);
    if (!listed.empty()) snapshots_.emplace(group, std::move(listed));
  }
  if (!snapshots_.empty()) return;
  throw InputError(footage.folder.string(), "the run has no maps of walls, which colouring by " +
                                                array_ + " needs. Set its output.wall_interval");
}

std::vector<Index> WallFootage::groups() const {
  std::vector<Index> groups;
  groups.reserve(snapshots_.size());
  for (const auto& each : snapshots_) groups.push_back(each.first);
  return groups;
}

WallValues WallFootage::at(Index group, double time) const {
  const vtk::Listed nearest =
      std::ranges::min(snapshots_.at(group), {},
                       [&](const vtk::Listed& each) { return std::fabs(each.time - time); });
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

std::uint64_t WallFootage::digest(double time) const {
  std::uint64_t hash = 0;
  for (const Index group : groups()) {
    const std::vector<double> values = at(group, time).values;
    hash = XXH3_64bits_withSeed(values.data(), values.size() * sizeof(double), hash);
  }
  return hash;
}

}  // namespace scree::render
