// Feature ids: the names by which a contact point is recognised in the next step, for its warm
// start. Checkpoints store them, so their values must not change.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// A hash of two ids, in order.
SCREE_INLINE Index hash_ids(Index first, Index second) {
  const Index product = (first + 1) * 0x9E3779B1U;
  return ((product ^ product >> 15) + second) * 0x85EBCA6BU;
}

/// The ids under which a contact's impulse and its torque are stored. They differ from each other,
/// and from the 0 of a contact between two plain spheres.
SCREE_INLINE Index impulse_feature(Index feature) {
  return (hash_ids(feature, 0) & ~Index{3}) | 1U;
}
SCREE_INLINE Index torque_feature(Index of_impulse) { return of_impulse | 2U; }

/// The ids under which two spheres store the three parts of their bond.
SCREE_INLINE Index bond_feature(Index part) { return impulse_feature(1 + part); }

SCREE_INLINE bool is_torque_feature(Index feature) { return (feature & 2U) != 0; }

/// A frozen impulse or torque has its id's lowest bit cleared: see
/// kernels/sleep/frozen_impulses.hpp.
SCREE_INLINE bool is_frozen_feature(Index feature) { return (feature & 1U) == 0; }
SCREE_INLINE Index toggled_frozen(Index feature) { return feature ^ 1U; }

/// The `impulse_feature` of a point between one part of body a and one part of body b.
SCREE_INLINE Index part_feature(Index feature, Index part_a, Index part_b) {
  return impulse_feature(hash_ids(hash_ids(feature, part_a), part_b));
}

}  // namespace scree
