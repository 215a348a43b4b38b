// The input of the narrow phase.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/envelope.hpp"
#include "kernels/detect/pair.hpp"

namespace scree {

/// Two bodies that have passed the broad phase.
struct Candidate {
  /// `a` is a row of the spheres. `b` is a row with a higher id, or the number of spheres plus a
  /// named shape.
  Pair pair;
  /// Where its manifold may be kept: a number that stays with the pair from step to step, or
  /// `no_index`. No two candidates share one. It changes the time taken, never the result.
  Index slot = no_index;
};

struct Colliders {
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Quaternion> orientations;  ///< empty if no grain is shaped
  SharedBodies shared;

  [[nodiscard]] SCREE_INLINE const GrainKind& kind(Index row) const {
    return rules.kinds[spheres[row].group];
  }
  [[nodiscard]] SCREE_INLINE bool is_named(Index end) const { return end >= spheres.size; }
  [[nodiscard]] SCREE_INLINE const SharedShape& named(Index end) const {
    return shared.shapes[end - spheres.size];
  }
};

}  // namespace scree
