// The input of the narrow phase.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/envelope.hpp"
#include "kernels/detect/pair.hpp"

namespace scree {

/// Two bodies that have passed the broad phase.
struct Candidate {
  /// `a` is the row of a grain. `b` is the row of a grain with a higher id, or the number of
  /// spheres plus the index of a named shape.
  Pair pair;
  /// Its slot in the manifold cache: a number that stays with the pair from step to step, or
  /// `no_index`. No two candidates share one. It affects the time taken, never the result.
  Index slot = no_index;
};

/// Views of all that can collide: the grains' bounding spheres and orientations, and the named
/// bodies.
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

  // In a contact, unlike a candidate, the rows after the spheres are named bodies and not shapes.
  [[nodiscard]] SCREE_INLINE const SharedBody& body(Index row) const {
    return shared.bodies[row - spheres.size];
  }
  /// The named `shape` if the row is a named body, or else the grain's `part`, posed relative to
  /// the centre of its body.
  [[nodiscard]] SCREE_INLINE PlacedShape placed(Index row, Index shape, Index part) const {
    if (is_named(row)) {
      const SharedShape& own = shared.shapes[shape];
      return {own.shape, {own.pose.position - body(row).centre, own.pose.orientation}};
    }
    const double radius = spheres[row].radius;
    if (!kind(row).is_shaped()) return {{.radius = radius, .bound = radius}};
    const PlacedShape& unit = rules.parts[kind(row).first_part + part];
    return {unit.shape,
            Pose{{}, orientations[row]} * Pose{unit.pose.position * radius, unit.pose.orientation},
            unit.scale * radius};
  }
};

}  // namespace scree
