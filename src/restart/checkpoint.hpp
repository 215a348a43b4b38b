// The checkpoint of a run: one file, which any number of ranks can write and read.
#pragma once

#include <filesystem>
#include <memory>

#include "src/restart/head.hpp"
#include "src/step/simulation.hpp"

namespace scree {

class CheckpointReader;

/// Collective. Checks that a checkpoint can be written, so that a run fails at its start and not
/// after hours.
void require_room_for_checkpoint(const std::filesystem::path& folder, const Communicator& ranks);

/// Collective. The previous checkpoint is replaced only once the new one is on the disk, and has
/// been read back and verified.
void write_checkpoint(const std::filesystem::path& folder, const RankContext& context,
                      const Model& model, const Simulation& simulation, const Bookmark& bookmark);

/// A checkpoint opened for reading. All members are collective. They throw with the exit status of
/// bad input if the file is damaged, or has a format that this program does not read.
class Checkpoint {
 public:
  static bool exists_in(const std::filesystem::path& folder, const Communicator& ranks);

  Checkpoint(const std::filesystem::path& folder, const Communicator& ranks);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const CheckpointHead& head() const { return head_; }
  /// Reads this rank's share of the grains.
  [[nodiscard]] Migrants read_grains(std::uint64_t host_bytes) const;

 private:
  std::filesystem::path path_;
  Communicator ranks_;
  std::shared_ptr<CheckpointReader> reader_;
  CheckpointHead head_;
};

}  // namespace scree
