// How hard each grain is pressed: the sum of the normal impulses of its contacts.
#pragma once

#include "kernels/measure/averages.hpp"

namespace scree {

/// Finds the largest impulse, and returns it as `momentum`.
struct ScaleImpulses {
  using Result = TermScales;
  ContactView contacts;

  SCREE_INLINE TermScales operator()(Index i) const {
    return {.momentum = length(to_double(contacts.wrench(i).impulse))};
  }
};

/// Sums in fixed point, so that the order of a grain's contacts cannot matter.
struct SumNormalImpulses {
  ContactView contacts;
  double quantum;
  Span<std::uint64_t> sums;  ///< for each grain of the store

  SCREE_INLINE void operator()(Index i) const {
    const Vec3d impulse = to_double(contacts.wrench(i).impulse);
    if (impulse == Vec3d{}) return;
    const std::uint64_t term = to_fixed(dot(impulse, contacts.contact(i).normal) / quantum);
    const Pair pair = contacts.pair(i);
    add(pair.a, term);
    if (pair.b < contacts.spheres.size) add(pair.b, term);
  }

  SCREE_INLINE void add(Index row, std::uint64_t term) const {
    const Member member = contacts.members[row];
    if (member.is_owned()) atomic_add(sums[member.grain], term);
  }
};

}  // namespace scree
