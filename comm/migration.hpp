// Hands grains that have left a rank's box to their new owners, however far away.
#pragma once

#include "comm/sparse.hpp"
#include "comm/transport.hpp"
#include "decomposition/cuts.hpp"
#include "kernels/bodies/grain_store.hpp"

namespace scree {

/// Kernels pack the migrants and unpack them, and the host sees only how many there are.
class Migration {
 public:
  /// The most grains that leave a rank in one round. New cuts may move most of the grains, and
  /// rounds keep the buffers small.
  static constexpr Index leavers_a_round = 1U << 13U;

  Migration(Device& device, const Communicator& ranks, const Transport& transport);

  /// Collective. Sends each grain at the positions `chosen` to the rank that owns its anchor, with
  /// its stored impulses. Grains that arrive have no row in the neighbour list yet.
  void migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store);

 private:
  struct Leavers;
  [[nodiscard]] Leavers find_leavers(const Cuts& cuts, const Array<Index>& chosen,
                                     const GrainStore& store) const;

  Device& device_;
  Communicator ranks_;
  SparseExchange count_exchange_;
  std::unique_ptr<Channel> channel_;
};

}  // namespace scree
