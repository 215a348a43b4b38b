// Cuts space anew when the ranks' shares of the work have drifted apart.
#pragma once

#include "decomposition/cuts.hpp"
#include "src/step/detection.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Its members decide alike on every rank. Nothing that it does changes a result.
class Balancer {
 public:
  Balancer(const RankContext& context, double max_imbalance)
      : context_(context), limit_(max_imbalance) {}

  [[nodiscard]] bool is_due(const ContactTotals& totals) const;
  /// Collective. Cuts that would share the work of these contacts evenly.
  [[nodiscard]] Cuts cut(const ContactView& contacts, const GrainStore& store) const;
  /// To be told of each step's contacts, once they are final.
  void note(const ContactTotals& totals, bool was_cut);

  [[nodiscard]] const Balance& balance() const { return balance_; }

 private:
  RankContext context_;
  double limit_;
  Balance balance_;
  int pause_ = 0;  ///< steps: it grows while new cuts do little good
  int pause_left_ = 0;
};

}  // namespace scree
