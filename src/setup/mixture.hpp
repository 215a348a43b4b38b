// Decides which batches share a lattice, and in which order they are placed.
#pragma once

#include <vector>

#include "src/setup/batch.hpp"

namespace scree {

/// Batches that take their slots from one lattice.
struct Mixture {
  std::vector<GrainBatch> batches;
  Region region;
  std::vector<Index> bodies;  ///< the named bodies that the grains must avoid
  double radius = 0;          ///< of the largest grain
  std::uint64_t count = 0;
};

/// The mixtures of all tables that put a `count` of grains in a region, the largest radii first:
/// small grains fit between large ones, but large grains find no room between small ones.
std::vector<Mixture> plan_mixtures(const Scene& scene);

inline const GrainFill& fill_of(const Scene& scene, Index group) {
  return std::get<GrainFill>(scene.grains[group].source);
}

}  // namespace scree
