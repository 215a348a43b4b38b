// A work queue of cases: each group of ranks takes the next case as soon as it is free.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// A group claims a case by creating a directory in the shared folder, which only one group can do.
/// So no rank has to serve the others.
class Dispatcher {
 public:
  /// Collective over all `ranks`, of which there must be at least `groups`. Throws InputError.
  Dispatcher(const std::filesystem::path& folder, std::vector<int> cases, int groups,
             const Communicator& ranks);

  [[nodiscard]] const Communicator& group() const { return group_; }

  /// Collective over the group. Empty when all cases have been taken.
  std::optional<int> next();

  /// Posts a stop request that all groups see. Any rank or thread may call it.
  void ask_all_to_stop() const;
  [[nodiscard]] bool is_asked_to_stop() const;

  /// Collective over all ranks: waits for the last group, and removes the claims.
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
