// Sends each listed grain, and each of its periodic images, to every rank whose grains it can
// reach.
#pragma once

#include "comm/halo.hpp"
#include "kernels/detect/bins.hpp"
#include "kernels/detect/ghosts.hpp"
#include "src/step/ghost_demands.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// One delivery of new ghosts: count, pack, unpack. Only the counts are waited for.
template <class Candidates>
class GhostDelivery {
 public:
  explicit GhostDelivery(const RankContext& context);

  /// If the candidates were `listed_before`, it leaves out those that have been sent. They must
  /// stay as they are until `send`.
  void count(const Rules& rules, const std::vector<GhostDemand>& demands,
             const Candidates& candidates, bool listed_before);
  /// How many go to each demand's rank. It waits, unless there were no candidates or no demands.
  [[nodiscard]] std::vector<Halo::Share> shares() const;
  /// They will be put at `first_ghost` and after.
  void send(const std::vector<Halo::Share>& arriving, Index first_ghost);
  void receive(const Rules& rules, SphereRows& arrivals);

  /// Its positions are among the candidates and among the arrivals.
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

/// What is not const is collective.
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
  /// Then this appends the generation's ghosts to the same `entrants`. If boxes have grown, older
  /// grains follow as `late_ghosts`.
  void exchange(const Rules& rules, const ListedGrains& older, SphereRows& entrants,
                SphereRows& late_ghosts);

  [[nodiscard]] const GhostDemands& demands() const { return demands_; }
  // The plans of that exchange. The late ghosts' positions are in the store.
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
