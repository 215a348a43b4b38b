// Hands cases to groups of ranks, each the next one as soon as it is free.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// The groups agree through the folder that they share, in which only one of them can make an entry
/// of a given name. So no rank has to serve the others.
class Dispatcher {
 public:
  /// Collective over all `ranks`, of which there are no fewer than `groups`. Throws InputError.
  Dispatcher(const std::filesystem::path& folder, std::vector<int> cases, int groups,
             const Communicator& ranks);

  [[nodiscard]] const Communicator& group() const { return group_; }

  /// Collective over the group. Empty when all cases have been taken.
  std::optional<int> next();

  /// From any rank or thread, for all others to see.
  void ask_all_to_stop() const;
  [[nodiscard]] bool is_asked_to_stop() const;

  /// Collective over all ranks: waits for the last group, and leaves nothing behind.
  void finish() const;

 private:
  [[nodiscard]] int claim_next();

  std::filesystem::path claims_;
  std::vector<int> cases_;
  std::size_t passed_ = 0;
  Communicator ranks_;
  Communicator group_;
};

}  // namespace scree
