// Writes the results of a run. docs/reference/results.md describes every file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "comm/communicator.hpp"
#include "src/results/folder.hpp"
#include "src/results/frames.hpp"
#include "src/results/series.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"
#include "src/step/wall_map.hpp"

namespace scree {

/// Owns all the outputs of a run. Its members are collective, except those that ask what is due. A
/// file that cannot be written gives the same Failure on all ranks, with the exit status of bad
/// input at the start, and that of a failed run later.
class Recorder {
 public:
  /// Prepares the folder, and writes scene.toml. The scene must outlive this object.
  Recorder(const Scene& scene, const std::string& scene_text, ResultsFolder folder, bool overwrite,
           const Communicator& ranks, const std::optional<Bookmark>& resumed = {});

  [[nodiscard]] const ResultsFolder& folder() const { return folder_; }

  [[nodiscard]] bool row_is_due(const StepReport& report, bool last) const {
    return series_.is_due(report, last);
  }
  /// To be called after every step. It writes the rows that are due.
  void record_series(const StepReport& report, bool last) { series_.record(report, last); }

  // Snapshots are written in the background, and are complete only once they are committed.
  [[nodiscard]] bool frame_is_due(const StepReport& report, bool last) const {
    return sequences_[frames_sequence].is_due(report, last);
  }
  [[nodiscard]] bool network_is_due(const StepReport& report, bool last) const {
    return sequences_[network_sequence].is_due(report, last);
  }
  [[nodiscard]] bool fields_are_due(const StepReport& report, bool last) const {
    return !scene_.fields.empty() && sequences_[first_field_sequence].is_due(report, last);
  }
  [[nodiscard]] bool walls_are_due(const StepReport& report, bool last) const {
    return first_wall_sequence() < sequences_.size() && sequences_.back().is_due(report, last);
  }
  void write_frame(const StepReport& report, const FrameContents& contents);
  void write_network(const StepReport& report, std::span<const ForceLink> own_links);
  void write_field(const StepReport& report, std::size_t field, const std::vector<Means>& cells);
  void write_walls(const StepReport& report, const std::vector<WallMap>& maps);

  /// Flushes the series and completes all pending snapshots. Returns a bookmark for a checkpoint.
  Bookmark commit(const StepReport& report);
  void write_final(const StepReport& report, std::span<const Grain> own_grains);

  /// Flushes the series first, so that they reach at least as far as the summary says. Unless the
  /// status is "running", it also waits for the snapshots.
  void write_summary(const StepReport& report, const Summary& summary);

 private:
  enum : std::uint8_t { frames_sequence, network_sequence, first_field_sequence };

  [[nodiscard]] std::size_t first_wall_sequence() const {
    return first_field_sequence + scene_.fields.size();
  }

  const Scene& scene_;
  Communicator ranks_;
  Bookmark bookmark_;
  ResultsFolder folder_;
  Series series_;
  Frames frames_;
  std::vector<SnapshotSequence> sequences_;
};

}  // namespace scree
