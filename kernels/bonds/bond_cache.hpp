// Finds which listed pairs are bonded. A bond is stored beside its pair. While the pair is not
// listed, the bond is kept in the impulse caches of its two grains.
#pragma once

#include "kernels/contacts/warm_start.hpp"

namespace scree {

/// Creates or restores the bonds of the newly listed pairs, from `first` on.
struct RecallBonds {
  Rules rules;
  ImpulseCache cached_impulses;
  Span<const Member> members;
  Span<const Sphere> spheres;
  Span<const Pair> pairs;
  Index first;
  bool may_cement;
  Span<Bond> bonds;

  SCREE_INLINE void operator()(Index k) const { bonds[first + k] = bond_of(pairs[first + k]); }

 private:
  [[nodiscard]] SCREE_INLINE Bond bond_of(Pair pair) const {
    const Sphere& a = spheres[pair.a];
    const Sphere& b = spheres[pair.b];
    // A pair of ids identifies only the nearest periodic images of two grains.
    if (!is_within(a.centre - b.centre, rules.periodicity.nearest_range())) return {};
    const Index table = rules.bond_table(a.group, b.group);
    if (table == no_index) return {};
    const Cement& cement = rules.cements[table];
    if (!(may_cement && cement.is_fresh)) return recalled({members, pair}, table);
    constexpr double rounding = 1e-9;
    const double smaller = min(a.radius, b.radius);
    const double gap = relative_path(a, b, 0).at_start().gap;
    const bool has_length = gap + a.radius + b.radius > smaller / 10;
    return has_length && gap <= cement.widest_gap(smaller) + rounding * smaller ? Bond{table}
                                                                                : Bond{};
  }

  /// Decodes a bond from the three cache entries that CacheImpulses wrote.
  [[nodiscard]] SCREE_INLINE Bond recalled(const ContactKey& key, Index table) const {
    const Vec3f marked = cached_impulses.find(key, bond_feature(0));
    if (marked.y == 0) return {};
    const auto part = [&](Index k) {
      return cached_impulses.find(key, bond_feature(k)) / magnitude(marked.y);
    };
    return {table, marked.x / marked.y + 0.0F, part(1), part(2)};
  }
};

/// Counts the intact bonds among the active pairs of spheres.
struct CountBonds {
  ContactView contacts;
  Span<std::uint64_t> counts;  ///< by table

  SCREE_INLINE void operator()(Index i) const {
    const Bond& bond = contacts.bonds[contacts.active[i]];
    if (bond.is_intact() && is_first_copy(contacts.members, contacts.pair(i)))
      atomic_add(counts[bond.table], 1);
  }
};

}  // namespace scree
