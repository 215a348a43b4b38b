// Dynamic load balancing: repartitions space when the ranks' work has become uneven.
#pragma once

#include "decomposition/cuts.hpp"
#include "src/step/detection.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Every rank takes the same decisions. Rebalancing never changes a result.
class Balancer {
 public:
  Balancer(const RankContext& context, double max_imbalance)
      : context_(context), limit_(max_imbalance) {}

  [[nodiscard]] bool is_due(const ContactTotals& totals) const;
  /// Collective. Cuts that would share the work of these contacts evenly.
  [[nodiscard]] Cuts cut(const ContactView& contacts, const GrainStore& store) const;
  /// Records the imbalance. Call it once in each step, when the contacts are final.
  void note(const ContactTotals& totals, bool was_cut);

  [[nodiscard]] const Balance& balance() const { return balance_; }

 private:
  RankContext context_;
  double limit_;
  Balance balance_;
  int pause_ = 0;  ///< back-off in steps, which grows while rebalancing helps little
  int pause_left_ = 0;
};

}  // namespace scree
