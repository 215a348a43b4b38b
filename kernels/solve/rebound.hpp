// Restitution. A step's solve is inelastic and brings bodies just into touch; a second, cold solve
// then sends those that struck each other apart, and changes velocities only.
#pragma once

#include "kernels/solve/contact_law.hpp"
#include "kernels/solve/impulses.hpp"

namespace scree {

/// What the first solve found. Without it, a Problem is that of the first solve.
struct FirstSolve {
  bool is_done = false;
  float least_speed = 0;  ///< of an impact. Bodies that meet more slowly stay together
  Span<const Row> rows;
  Span<const Row> named_rows;
  Span<const Vec3f> plain;
  Span<const Wrench> general;
};

/// How the surfaces of a contact move against each other.
struct Approach {
  Vec3f normal;
  Vec3f untouched;  ///< their velocity
  float gap;        ///< ÷ the step
  Stabilisation stabilisation;

  [[nodiscard]] SCREE_INLINE Vec3f bias() const {
    return untouched + normal * stabilisation.allowance(gap);
  }
  /// What the bias leaves of it.
  [[nodiscard]] SCREE_INLINE float overlap() const { return stabilisation.allowance(gap) - gap; }

  [[nodiscard]] SCREE_INLINE bool is_impact(const FirstSolve& first, bool is_loaded,
                                            double restitution) const {
    return is_loaded && restitution > 0 && dot(untouched, normal) < -first.least_speed;
  }

  /// Of the second solve, given the `change` that the first made to the velocity. `restitution` is
  /// 0 unless this is an impact. A contact that stayed open takes no part: its impact comes later.
  [[nodiscard]] SCREE_INLINE Vec3f rebound_bias(const Vec3f& change, bool is_loaded,
                                                float restitution) const {
    constexpr float out_of_reach = 1e9F;
    if (!is_loaded) return normal * out_of_reach;
    // One that was opening may close again as fast. If it could not, the rebounds around it would
    // push against a wall that was not there when they struck, and a lively bed would boil.
    const float before = dot(untouched, normal);
    return untouched + change + normal * (before > 0 ? before : restitution * before);
  }
};

/// An impact's impulse would be a poor warm start. `Problem` is of either path.
template <class Problem, class Impulse>
struct ForgetImpacts {
  Problem problem;
  Span<const Impulse> solved;
  Span<Impulse> remembered;
  Span<Index> found;

  SCREE_INLINE void operator()(Index i) const {
    const bool is_impact = problem.prepare(i).is_impact;
    remembered[i] = is_impact ? Impulse{} : solved[i];
    if (is_impact) atomic_max(found[0], 1);
  }
};

}  // namespace scree
