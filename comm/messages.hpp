// Non-blocking MPI transfers, which overlap with a rank's work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "comm/communicator.hpp"

namespace scree {

/// Whether MPI can be handed a GPU's memory. SCREE_CUDA_AWARE_MPI=0 or 1 overrides its answer.
bool mpi_is_cuda_aware();

/// A set of pending MPI requests. Their buffers must be left alone until `wait` returns.
class Messages {
 public:
  explicit Messages(const Communicator& ranks);
  ~Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  void send(int rank, std::span<const std::byte> bytes);
  void receive(int rank, std::span<std::byte> bytes);
  /// Sums in place over all ranks, modulo 2⁶⁴. Collective.
  void sum(std::span<std::uint64_t> values);
  void wait();

 private:
  struct Requests;
  int ranks_;  ///< the communicator's handle
  std::unique_ptr<Requests> requests_;
};

}  // namespace scree
