#include "src/setup/census.hpp"

#include "kernels/math/exact_sum.hpp"

namespace scree {
namespace {

/// Totals over some grains of one table. The order in which they are combined does not matter.
struct Tally {
  std::uint64_t count = 0;
  ExactSum mass;
  double min_radius = infinity;
  double max_radius = 0;
  double max_speed = 0;
  Box bounds;

  friend Tally combine(const Tally& a, const Tally& b) {
    return {a.count + b.count,
            combine(a.mass, b.mass),
            min(a.min_radius, b.min_radius),
            max(a.max_radius, b.max_radius),
            max(a.max_speed, b.max_speed),
            scree::combine(a.bounds, b.bounds)};
  }
};

Tally tally_of(const Grain& grain, double density, double fullness) {
  // Adding 0 turns −0 into 0. Otherwise a bound could take either sign, depending on the order.
  const Vec3d centre = grain.position + Vec3d{};
  const ExactSum mass(density * sphere_volume(grain.radius) * fullness);
  return {1, mass, grain.radius, grain.radius, length(grain.velocity), {centre, centre}};
}

}  // namespace

Census take_census(std::span<const Grain> grains, std::span<const Grain> more, const Scene& scene,
                   const Communicator& ranks) {
  std::vector<Tally> tallies(scene.grains.size());
  for (const std::span<const Grain> list : {grains, more}) {
    for (const Grain& grain : list) {
      const GrainsTable& table = scene.grains[grain.group];
      const double density = scene.materials[table.material].density;
      tallies[grain.group] =
          combine(tallies[grain.group], tally_of(grain, density, table.fullness()));
    }
  }

  Census census;
  for (const Tally& own : tallies) {
    const Tally all = ranks.reduce(own);
    census.groups.push_back({all.count, all.mass.value(), all.min_radius, all.max_radius});
    census.bounds = combine(census.bounds, all.bounds);
    census.max_speed = max(census.max_speed, all.max_speed);
  }
  return census;
}

}  // namespace scree
