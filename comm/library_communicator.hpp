// The communicator that Scree uses as a library inside another program.
#pragma once

#include <optional>

#include "comm/communicator.hpp"

namespace scree {

/// A duplicate of a communicator, so that the host program's messages cannot match Scree's.
class LibraryCommunicator {
 public:
  /// Collective. Without a handle it duplicates MPI_COMM_WORLD. If a launcher started this process
  /// and the program has not started MPI, MPI then runs from here until the process ends. Throws
  /// InputError.
  explicit LibraryCommunicator(std::optional<int> handle);
  ~LibraryCommunicator();
  LibraryCommunicator(const LibraryCommunicator&) = delete;
  LibraryCommunicator& operator=(const LibraryCommunicator&) = delete;

  [[nodiscard]] const Communicator& get() const { return ranks_; }

 private:
  Communicator ranks_;
};

}  // namespace scree
