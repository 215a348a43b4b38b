#include "src/setup/batch.hpp"

namespace scree {
namespace {

/// The limit on a batch's largest radius ÷ its smallest. So a grain has at least half its slot's
/// volume.
constexpr double widest_ratio = 1.25;

/// Chance could give a few large grains much more or less than their share of the mass, so no batch
/// has more grains than all those before it, until these many have been placed.
constexpr std::uint64_t few = 64;

std::uint64_t end_of_batch(const SieveSizes& sizes, std::uint64_t first, std::uint64_t count) {
  const double least = sizes.radius(first) / widest_ratio;
  std::uint64_t inside = first;
  std::uint64_t outside = first < few ? min(max<std::uint64_t>(2 * first, 1), count) : count;
  while (outside - inside > 1) {
    const std::uint64_t between = inside + (outside - inside) / 2;
    (sizes.radius(between) >= least ? inside : outside) = between;
  }
  return outside;
}

}  // namespace

double GrainBatch::radius(double fraction) const {
  if (!sieve) return min(min_radius + (max_radius - min_radius) * fraction, max_radius);
  const auto step = static_cast<std::uint64_t>(fraction * static_cast<double>(count));
  return clamp(sieve->radius(first + min(step, count - 1)), min_radius, max_radius);
}

GrainBatch batch_of(const GrainFill& fill, Index group) {
  GrainBatch batch{group, fill.seed, 0, fill.count, fill.min_radius, fill.max_radius};
  if (!fill.sieve.empty()) batch.sieve.emplace(fill.sieve, fill.count);
  return batch;
}

std::vector<GrainBatch> batches_of(const GrainFill& fill, Index group) {
  std::vector<GrainBatch> batches;
  for (GrainBatch batch = batch_of(fill, group); batch.first < fill.count;
       batch.first += batch.count) {
    if (batch.sieve) {
      batch.count = end_of_batch(*batch.sieve, batch.first, fill.count) - batch.first;
      batch.max_radius = batch.sieve->radius(batch.first);
      batch.min_radius = batch.sieve->radius(batch.first + batch.count - 1);
    }
    batches.push_back(batch);
  }
  return batches;
}

}  // namespace scree
