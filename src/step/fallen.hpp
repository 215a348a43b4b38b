// Finds the bodies that have fallen out of the world.
#pragma once

#include <span>

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// The number of bodies that have fallen, and the first of them.
struct FallenBodies {
  std::uint64_t count = 0;
  BodyId first = ~BodyId{0};  ///< the lowest id
  Index first_group = 0;
};

inline FallenBodies combine(const FallenBodies& a, const FallenBodies& b) {
  FallenBodies both = a.first < b.first ? a : b;
  both.count = a.count + b.count;
  return both;
}

/// Collective. Counts the falling bodies that are below every wall and sink, with no plane to catch
/// them. In a scene without walls and sinks there are none.
FallenBodies find_fallen(const Model& model, const Interactions& interactions,
                         const NamedBodies& named, std::span<const Grain> own_grains,
                         const Communicator& ranks);

}  // namespace scree
