#include "src/render/recording.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"

namespace scree::render {
namespace {

namespace fs = std::filesystem;

/// Whether the magnitude is below 10¹⁵. False for NaN.
bool is_modest(double number) { return std::fabs(number) < 1e15; }

bool is_sound(const Pose& pose) {
  const Quaternion& q = pose.orientation;
  return is_modest(length(pose.position)) && std::fabs(q.w * q.w + dot(q.v, q.v) - 1) < 1e-3;
}

template <class Value>
Value value_or(const vtk::StoredArray<Value>& column, std::size_t i, Value fallback = {}) {
  return column.size() > 0 ? column[i] : fallback;
}

Index grain_groups_of(const GroupCatalogue& catalogue) {
  return static_cast<Index>(
      std::ranges::count(catalogue.groups, GroupInfo::Kind::grains, &GroupInfo::kind));
}

fs::path bodies_beside(const fs::path& grains) {
  return grains.parent_path() / (file_names::body_frame_prefix + grains.filename().string());
}

bool is_there(const fs::path& path) {
  std::error_code told_when_it_is_read;
  return fs::status(path, told_when_it_is_read).type() != fs::file_type::not_found;
}

/// Whether the last frame still lacks its named bodies, which a run lists just after its grains.
bool awaits_its_bodies(const Recording& recording) {
  const fs::path list = recording.folder / file_names::body_frames;
  return grain_groups_of(recording.catalogue) < recording.catalogue.groups.size() &&
         !is_there(bodies_beside(recording.folder / recording.frames.back().file)) &&
         (!is_there(list) || vtk::read_collection(list).size() < recording.frames.size());
}

}  // namespace

Frame::Frame(const fs::path& grains, const fs::path& bodies, const GroupCatalogue& catalogue)
    : file_(grains),
      grain_groups_(grain_groups_of(catalogue)),
      ids_(column_if_written<BodyId>("id")),
      groups_(column_if_written<Index>("group")),
      positions_(file_.array<Vec3d>("points", grain_count())),
      orientations_(column_if_written<std::array<float, 4>>("orientation")),
      radii_(column_if_written<double>("radius")),
      velocities_(column_if_written<Vec3f>("velocity")),
      spins_(column_if_written<Vec3f>("angular_velocity")),
      forces_(column_if_written<float>("normal_force")) {
  require_column("radius", "a picture");
  if (grain_groups_ > 1) require_column("group", "a picture of several grains tables");
  const auto is_shaped = [](const GroupInfo& info) {
    return info.kind == GroupInfo::Kind::grains && info.form != no_index;
  };
  if (std::ranges::any_of(catalogue.groups, is_shaped))
    require_column("orientation", "a picture of shaped grains");
  const std::size_t body_count = catalogue.groups.size() - grain_groups_;
  if (body_count > 0) read_bodies(vtk::StoredDataSet(bodies), body_count);
}

void Frame::read_bodies(const vtk::StoredDataSet& file, std::size_t count) {
  const auto active = file.array<std::uint32_t>("body_active", count);
  const auto positions = file.array<Vec3d>("body_position", count);
  const auto orientations = file.array<Quaternion>("body_orientation", count);
  for (Index i = 0; i < count; ++i) {
    const Pose& pose = poses_.emplace_back(Pose{positions[i], orientations[i]});
    if (!is_sound(pose)) file.refuse(fmt::format("body {} has an impossible pose", i));
    if (active[i] != 0) bodies_.push_back({grain_groups_ + i, pose});
  }
}

void Frame::require_column(std::string_view name, std::string_view purpose) const {
  if (grain_groups_ == 0 || file_.has_array(name)) return;
  throw InputError(file_.path().string(),
                   fmt::format("the frame has no array \"{}\", which {} needs. Add it to the "
                               "scene's output.frame_columns",
                               name, purpose));
}

PosedBody Frame::grain(std::size_t i) const {
  const std::array<float, 4> q = value_or(orientations_, i, {1, 0, 0, 0});
  const PosedBody grain{value_or(groups_, i),
                        {positions_[i], {q[0], {q[1], q[2], q[3]}}},
                        value_or(ids_, i),
                        radii_[i],
                        length(to_double(value_or(velocities_, i))),
                        length(to_double(value_or(spins_, i))),
                        value_or(forces_, i)};
  if (grain.group >= grain_groups_ || !is_sound(grain.pose) || grain.radius <= 0 ||
      !is_modest(grain.radius) || !std::isfinite(grain.speed + grain.spin + grain.force)) {
    file_.refuse(fmt::format("its point {} has values that no grain of this run can have", i));
  }
  return grain;
}

std::optional<PosedBody> Frame::find_grain(BodyId id) const {
  std::size_t low = 0;
  for (std::size_t high = grain_count(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (ids_[middle] < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < grain_count() && ids_[low] == id ? std::optional(grain(low)) : std::nullopt;
}

std::uint64_t Frame::digest() const {
  std::uint64_t hash = XXH3_64bits(file_.bytes().data(), file_.bytes().size());
  hash = XXH3_64bits_withSeed(poses_.data(), poses_.size() * sizeof(Pose), hash);
  for (const PosedBody& body : bodies_)
    hash = XXH3_64bits_withSeed(&body.group, sizeof(Index), hash);
  return hash;
}

Frame Recording::frame(std::size_t number) const {
  const fs::path grains = folder / frames[number].file;
  return {grains, bodies_beside(grains), catalogue};
}

Recording read_recording(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(folder, error)) {
    throw InputError(folder.string(),
                     "there is no such folder; give the one that `scree run` wrote its results to");
  }
  Recording recording{folder};
  const fs::path list = (folder / file_names::frames_sequence) += file_names::collection_suffix;
  if (is_there(list)) recording.frames = vtk::read_collection(list);
  if (recording.frames.empty()) return recording;
  const fs::path catalogue = folder / file_names::catalogue;
  recording.catalogue = parse_catalogue(MappedFile(catalogue).bytes(), catalogue);
  if (awaits_its_bodies(recording)) recording.frames.pop_back();
  return recording;
}

}  // namespace scree::render
