// The ranks that a library uses inside somebody else's program.
#pragma once

#include <optional>

#include "comm/communicator.hpp"

namespace scree {

/// A copy of a communicator, so that the program's messages and ours cannot meet.
class OwnRanks {
 public:
  /// Collective. Without a handle it copies all ranks of the job, and if a launcher started this
  /// process and the program has not started MPI, MPI runs from here until the process ends.
  /// Throws InputError.
  explicit OwnRanks(std::optional<int> handle);
  ~OwnRanks();
  OwnRanks(const OwnRanks&) = delete;
  OwnRanks& operator=(const OwnRanks&) = delete;

  [[nodiscard]] const Communicator& get() const { return ranks_; }

 private:
  Communicator ranks_;
};

}  // namespace scree
