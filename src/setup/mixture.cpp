#include "src/setup/mixture.hpp"

#include <algorithm>

#include "src/setup/obstacles.hpp"

namespace scree {
namespace {

std::vector<GrainBatch> batches_by_falling_radius(const Scene& scene) {
  std::vector<GrainBatch> batches;
  for (Index group = 0; group < scene.grains.size(); ++group) {
    const auto* fill = std::get_if<GrainFill>(&scene.grains[group].source);
    if (fill == nullptr || fill->layout || fill->solid_fraction > 0) continue;
    for (const GrainBatch& batch : batches_of(*fill, group)) batches.push_back(batch);
  }
  std::stable_sort(batches.begin(), batches.end(), [](const GrainBatch& a, const GrainBatch& b) {
    return a.max_radius > b.max_radius;
  });
  return batches;
}

/// In a shared lattice each small grain takes a large slot. In a lattice of their own, the small
/// grains lose every slot whose centre is within the sum of the radii of a large grain.
bool sharing_saves_room(const Mixture& large, const GrainBatch& small) {
  constexpr double lattice_solid_fraction = 0.74;
  const auto room = [](std::uint64_t count, double radius) {
    return static_cast<double>(count) * radius * radius * radius;
  };
  const double blocked =
      lattice_solid_fraction * room(large.count, large.radius + small.max_radius);
  return room(large.count + small.count, large.radius) <=
         blocked + room(small.count, small.max_radius);
}

/// Whether a sieve curve is so wide that its batches must not share lattices. Each would join the
/// last for a small gain, until fine grains took coarse slots. In lattices of their own they fill
/// up to three times as much of the region.
bool has_wide_curve(const GrainFill& fill) {
  return !fill.sieve.empty() && fill.max_radius > 1.7 * fill.min_radius;
}

}  // namespace

std::vector<Mixture> plan_mixtures(const Scene& scene) {
  std::vector<Mixture> mixtures;
  for (const GrainBatch& batch : batches_by_falling_radius(scene)) {
    const GrainFill& fill = fill_of(scene, batch.group);
    const std::vector<Index> bodies = bodies_in_the_way(scene, batch.group);
    const auto host = std::find_if(mixtures.rbegin(), mixtures.rend(), [&](const Mixture& each) {
      return each.region == fill.region && each.bodies == bodies && sharing_saves_room(each, batch);
    });
    if (host == mixtures.rend() || has_wide_curve(fill)) {
      mixtures.push_back({{batch}, fill.region, bodies, batch.max_radius, batch.count});
    } else {
      host->batches.push_back(batch);
      host->count += batch.count;
    }
  }
  return mixtures;
}

}  // namespace scree
