// Snapshots for ParaView and PyVista: grains as points, named bodies as triangles.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "src/results/snapshot_sequence.hpp"
#include "src/results/vtk.hpp"
#include "src/scene/scene.hpp"
#include "src/scene/shapes/surface.hpp"
#include "src/step/report.hpp"

namespace scree {

/// The data of a frame, apart from the named bodies, which come from the `StepReport`.
struct FrameContents {
  std::span<const Grain> own_grains;
  std::span<const float> normal_forces;  ///< on each of `own_grains`, in N
  std::vector<bool> active_groups;       ///< inactive groups are left out
};

std::uint64_t frame_bytes_per_grain(const FrameSelection& selection);

/// Writes the frames of grains and named bodies, and the files that describe their shapes.
class Frames {
 public:
  /// The scene must outlive this object.
  Frames(const Scene& scene, const std::filesystem::path& folder, const Bookmark& bookmark,
         const Communicator& ranks);

  /// Collective.
  void write(SnapshotSequence& sequence, const StepReport& report, const FrameContents& frame);
  void mark(Bookmark& bookmark) const { bookmark.grain_bounds = grain_bounds_; }

 private:
  void write_grains(SnapshotSequence& sequence, const StepReport& report,
                    const FrameContents& frame) const;
  void write_bodies(SharedFile& file, const StepReport& report, const FrameContents& frame) const;

  const Scene& scene_;
  Communicator ranks_;
  std::filesystem::path folder_;
  bool has_written_shapes_ = false;
  vtk::Collection body_frames_;
  Box grain_bounds_;
  std::vector<Surface> surfaces_;  ///< of the named bodies; only on the root rank
};

}  // namespace scree
