#include "src/step/balancer.hpp"

#include "comm/distributed_cloud.hpp"
#include "kernels/partition/histograms.hpp"

namespace scree {
namespace {

/// The least excess of the busiest rank over the mean, in grains plus contacts, that justifies a
/// rebalance. A smaller one costs less than a message.
constexpr double least_excess = 50;
constexpr int longest_pause = 16;

double imbalance_of(const ContactTotals& totals) {
  return totals.mean_work > 0 ? totals.most_work / totals.mean_work : 1;
}

}  // namespace

bool Balancer::is_due(const ContactTotals& totals) const {
  return limit_ > 0 && pause_left_ == 0 && imbalance_of(totals) > limit_ &&
         totals.most_work - totals.mean_work >= least_excess;
}

Cuts Balancer::cut(const ContactView& contacts, const GrainStore& store) const {
  Device& device = context_.device;
  Array<Index> weights = Array<Index>::zeros(device, store.size());
  for_each(device, contacts.grain_contacts, WeighGrains{contacts, weights.write()});
  Array<WeightedPoint> points(device, store.size());
  for_each(device, store.size(),
           MakeWeightedPoints{store.grains.read(), weights.read(), points.write()});
  return bisect(device, points, context_.ranks.size(),
                [&](std::span<std::uint64_t> values) { context_.ranks.sum(values); });
}

void Balancer::note(const ContactTotals& totals, bool was_cut) {
  balance_.imbalance = imbalance_of(totals);
  balance_.max_imbalance = max(balance_.max_imbalance, balance_.imbalance);
  pause_left_ = max(pause_left_ - 1, 0);
  if (!was_cut) return;
  ++balance_.rebalances;
  const bool helped = balance_.imbalance - 1 < 0.75 * (limit_ - 1);
  pause_ = helped ? 0 : min(2 * pause_ + 1, longest_pause);
  pause_left_ = pause_ / 2;
}

}  // namespace scree
