// The frames of a run, read from its folder and from nothing else.
#pragma once

#include <optional>

#include "src/results/group_catalogue.hpp"
#include "src/results/vtk_reader.hpp"

namespace scree::render {

/// A grain or a named body at one time.
struct PosedBody {
  Index group = 0;
  Pose pose;
  // The remaining members are set only for grains.
  BodyId id = 0;
  double radius = 0;
  double speed = 0;
  double spin = 0;
  double force = 0;
};

/// One recorded frame. Its members throw an InputError that names the damaged file.
class Frame {
 public:
  /// The file `bodies` is not read if the catalogue has no named bodies.
  Frame(const std::filesystem::path& grains, const std::filesystem::path& bodies,
        const GroupCatalogue& catalogue);

  [[nodiscard]] std::size_t grain_count() const { return file_.points(); }
  /// Throws if the frame was written without this column. `purpose` names what needs it.
  void require_column(std::string_view name, std::string_view purpose) const;
  /// Values for which the frame has no column are 0, or the identity for the orientation.
  [[nodiscard]] PosedBody grain(std::size_t i) const;
  [[nodiscard]] std::optional<PosedBody> find_grain(BodyId id) const;
  /// The named bodies that are active.
  [[nodiscard]] const std::vector<PosedBody>& bodies() const { return bodies_; }
  /// The pose of a named body, active or not.
  [[nodiscard]] const Pose& pose_of(Index group) const { return poses_[group - grain_groups_]; }
  /// A hash of the frame's contents. This reads the whole frame.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  template <class Value>
  [[nodiscard]] vtk::StoredArray<Value> column_if_written(std::string_view name) const {
    return file_.has_array(name) ? file_.array<Value>(name, grain_count())
                                 : vtk::StoredArray<Value>{};
  }
  void read_bodies(const vtk::StoredDataSet& file, std::size_t count);

  vtk::StoredDataSet file_;
  Index grain_groups_;
  vtk::StoredArray<BodyId> ids_;
  vtk::StoredArray<Index> groups_;
  vtk::StoredArray<Vec3d> positions_;
  vtk::StoredArray<std::array<float, 4>> orientations_;
  vtk::StoredArray<double> radii_;
  vtk::StoredArray<Vec3f> velocities_;
  vtk::StoredArray<Vec3f> spins_;
  vtk::StoredArray<float> forces_;
  std::vector<Pose> poses_;
  std::vector<PosedBody> bodies_;
};

/// The list of a run's frames, and the catalogue of its groups.
struct Recording {
  std::filesystem::path folder;
  std::vector<vtk::CollectionEntry> frames;  ///< those that were complete when the list was read
  GroupCatalogue catalogue;

  [[nodiscard]] Frame frame(std::size_t number) const;
};

/// The result has no frames if the run has written none. Throws InputError.
Recording read_recording(const std::filesystem::path& folder);

}  // namespace scree::render
