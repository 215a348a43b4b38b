// Sends each listed grain, and each of its periodic images, to every rank whose grains it can
// reach.
#pragma once

#include "comm/halo.hpp"
#include "kernels/detect/bins.hpp"
#include "kernels/detect/ghosts.hpp"
#include "src/step/ghost_demands.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// One transfer of new ghosts: count, pack, unpack. The host waits only for the counts.
template <class Candidates>
class GhostDelivery {
 public:
  explicit GhostDelivery(const RankContext& context);

  /// Counts the ghosts for each demand. With `listed_before`, it skips the candidates that have
  /// been sent already. The candidates must not change until `send`.
  void count(const Rules& rules, const std::vector<GhostDemand>& demands,
             const Candidates& candidates, bool listed_before);
  /// The number of ghosts for each demand's rank. Waits for the device, unless there were no
  /// candidates or no demands.
  [[nodiscard]] std::vector<Halo::PeerCount> shares() const;
  /// Packs and sends the ghosts. The arriving ones will be stored from `first_ghost` on.
  void send(const std::vector<Halo::PeerCount>& arriving, Index first_ghost);
  void receive(const Rules& rules, SphereRows& arrivals);

  /// The plan of this transfer. It indexes the candidates for sending and the arrivals for
  /// receiving.
  [[nodiscard]] const Halo& halo() const { return halo_; }

 private:
  Device& device_;
  Halo halo_;
  Candidates candidates_;
  double step_ = 0;
  std::vector<int> ranks_;  ///< of each request
  Array<GhostRequest> requests_;
  Array<Box> boxes_;
  Flags flags_;
  Array<Index> counts_;
  Readback<Index> counts_on_host_;
};

/// Finds and exchanges the ghosts of each new generation. Non-const members are collective.
class GhostExchange {
 public:
  explicit GhostExchange(const RankContext& context);

  void clear() { demands_.clear(); }

  struct Bounds {
    LevelBounds own;
    LevelBounds everywhere;
  };

  /// Finds the reach of a generation's `entrants`, and publishes it: see GhostDemands.
  Bounds publish(const Rules& rules, const LevelScale& scale, const SphereRows& entrants);
  /// After `publish`: appends the generation's ghosts to the same `entrants`. If boxes have grown,
  /// ghosts of older grains arrive in `late_ghosts`.
  void exchange(const Rules& rules, const ListedGrains& older, SphereRows& entrants,
                SphereRows& late_ghosts);

  [[nodiscard]] const GhostDemands& demands() const { return demands_; }
  // The halo plans of that exchange. The plan for late ghosts indexes the sender's grain store.
  [[nodiscard]] const Halo& of_entrants() const { return of_entrants_.halo(); }
  [[nodiscard]] const Halo& of_late_ghosts() const { return of_older_.halo(); }

 private:
  RankContext context_;
  GhostDemands demands_;
  PendingBounds bounds_;
  GhostDelivery<Entrants> of_entrants_;
  GhostDelivery<ListedGrains> of_older_;
};

}  // namespace scree
