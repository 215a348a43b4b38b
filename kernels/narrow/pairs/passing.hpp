// The choice of the contact normal for two solids that move past each other within a step.
//
// The solver may use any plane that separates the two. The plane of their closest points at the
// start of the step would stop a box at the seam of two flush tiles. So the normal is computed
// later in the step too, and the one that restricts the motion less is used.
#pragma once

#include "kernels/narrow/pairs/manifold.hpp"

namespace scree {

/// The relative motion of two solids in a step, and their scales.
struct PassingMotion {
  Vec3d travel;  ///< the displacement of a relative to b
  double bound;  ///< the smaller bounding radius
  /// The sum of the margins. A ball of this radius rolls freely in the Minkowski difference.
  double roundness;
};

/// Refers a result that was found with a displaced by `moved` back to the start of the step.
SCREE_INLINE void move_back(Separation& found, const Vec3d& moved) {
  found.point = found.point - moved;
  found.distance -= dot(found.normal, moved);
}

SCREE_INLINE void move_back(Manifold& manifold, const Vec3d& moved) {
  const double closing = dot(manifold.normal, moved);
  manifold.distance -= closing;
  for (Index k = 0; k < manifold.count; ++k) {
    manifold.points[k].point = manifold.points[k].point - moved;
    manifold.points[k].gap -= closing;
  }
}

/// Changes of the gap below this fraction of the bounding radius do not change the normal.
inline constexpr double slight_gain = 1e-3;

/// Whether the contact plane at the start of the step restricts the motion, and a later one might
/// do so less. The bound comes from the ball of radius `roundness` that touches this plane: no
/// plane leaves a wider gap at the end of the step than that ball does.
SCREE_INLINE bool may_gain_later(const PassingMotion& motion, const Vec3d& normal,
                                 double distance) {
  const double slight = slight_gain * motion.bound;
  const double closing = dot(normal, motion.travel);
  // If the bodies are clearly apart, even a slight restriction counts: a near miss must not
  // deflect.
  if (!(distance + closing < (distance > slight ? 0 : min(distance, 0.0) - slight))) return false;
  const double from_centre = motion.roundness + distance + closing;
  const double aside_squared = dot(motion.travel, motion.travel) - square(closing);
  return from_centre <= 0 || aside_squared > slight * (2 * from_centre + slight);
}

/// Whether a later plane restricts the motion less than that of the start, which has `normal` and
/// `distance`. If so it is left in `later`, a Separation or a Manifold. `collide_at(moved, floor,
/// later)` must collide the pair with a displaced by `moved`. It gives an infinite distance if they
/// are out of reach, and need give no points if the distance is at most `floor`.
template <class Result, class CollideAt>
SCREE_INLINE bool find_later_plane(const PassingMotion& motion, Vec3d normal, double distance,
                                   Result& later, const CollideAt& collide_at) {
  if (!may_gain_later(motion, normal, distance)) return false;
  const double slight = slight_gain * motion.bound;
  const double at_end = distance + dot(normal, motion.travel);
  const double to_beat = distance > slight ? min(at_end + slight, 0.0) : at_end + slight;
  const double least = min(distance, 0.0) - (distance > slight ? 0 : slight);
  // A plane from too late in the step has a's starting position behind it. Bisection finds the
  // moment at which the two pass each other.
  constexpr Index most_halvings = 20;
  double share = 1;
  double change = 0.5;
  for (Index halvings = 0; halvings <= most_halvings; ++halvings, change /= 2) {
    // No plane leaves a wider gap at the end than the distance there.
    const double floor = halvings == 0 ? to_beat : -infinity;
    collide_at(motion.travel * share, floor, later);
    if (later.distance <= floor) return false;
    const bool is_clear = later.distance > 0;
    if (later.distance < infinity) move_back(later, motion.travel * share);
    if (later.distance == infinity || later.distance < least) {
      if (!is_clear && halvings >= 2) return false;
      share -= change;
      continue;
    }
    const double left = later.distance + dot(later.normal, motion.travel);
    if (left >= 0 || !is_clear || halvings == most_halvings) return left > to_beat;
    share += change;
  }
  return false;
}

/// Replaces `best`, the result at the start of the step, if `find_later_plane` finds a better one.
template <class Result, class CollideAt>
SCREE_INLINE void choose_plane(const PassingMotion& motion, Result& best, Result& spare,
                               const CollideAt& collide_at) {
  if (find_later_plane(motion, best.normal, best.distance, spare, collide_at)) best = spare;
}

}  // namespace scree
