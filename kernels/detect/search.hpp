// Finds the contacts of binned spheres: count, scan, write.
#pragma once

#include <optional>
#include <vector>

#include "kernels/detect/contacts.hpp"
#include "kernels/detect/shape_tree.hpp"
#include "kernels/math/total.hpp"

namespace scree {

/// A contact between two named bodies.
struct TouchPair {
  Touch a;
  Touch b;
};

/// The contacts of the spheres, followed by `shared_pairs`; nothing if the bins are crowded or
/// there would be more than `most`. Every sphere that this rank owns is put in `zone`, except that
/// those which touch a free named body are put on the border. It takes the spheres out of the bins.
std::optional<Contacts> find_contacts(Device& device, const Rules& rules, Bins& bins,
                                      const SharedBodies& shared,
                                      const std::vector<TouchPair>& shared_pairs, Zone zone,
                                      std::uint64_t most);

/// Once the degrees count the general contacts too.
void find_crowdings(Device& device, Contacts& contacts);

/// Moves the spheres at `positions` to the border.
void put_on_border(Device& device, const Array<Index>& positions, Array<Zone>& zones);

struct Search {
  /// The count keeps this many of each sphere's partners, so that the write seldom searches again.
  static constexpr Index kept_partners = 8;

  Rules rules;
  Grid grid;
  Span<const Sphere> spheres;
  Span<const Member> members;
  SharedBodies shared;

  /// Calls `visit(j, friction)` for each later sphere whose envelope meets the i-th's, in order.
  template <class Visit>
  SCREE_INLINE void visit_neighbours(Index i, Visit&& visit) const {
    const Sphere sphere = spheres[i];
    const Member member = members[i];
    grid.visit_later_neighbours(spheres, i, [&](Index j) {
      const Sphere& other = spheres[j];
      if (!flyby(sphere, other, rules.step).comes_within(sphere.slack + other.slack)) return;
      const Member partner = members[j];
      if ((member.is_ghost() && partner.is_ghost()) || member.id == partner.id) return;
      visit(j, rules.friction(sphere.group, other.group));
    });
  }

  /// Calls `visit(j)` for those of them with which it has a contact on the fast path.
  template <class Visit>
  SCREE_INLINE void visit_partners(Index i, Visit&& visit) const {
    visit_neighbours(i, [&](Index j, float friction) {
      if (friction >= 0) visit(j);
    });
  }

  /// Calls `visit(shape, friction)` for each named shape that it may reach. Only its owner asks.
  template <class Visit>
  SCREE_INLINE void visit_named_shapes(Index i, Visit&& visit) const {
    if (members[i].is_ghost() || shared.tree.size == 0) return;
    const Sphere& sphere = spheres[i];
    const double reach = reach_of(sphere, rules.step);
    visit_shapes_near(
        rules.periodicity, shared.tree, sphere.centre, {reach, reach, reach}, [&](Index shape) {
          visit(shape,
                rules.friction(sphere.group, shared.bodies[shared.shapes[shape].body].group));
        });
  }

  /// Calls `visit(Touch)` for each of its contacts with them on the fast path.
  template <class Visit>
  SCREE_INLINE void visit_all_touches(Index i, Visit&& visit) const {
    visit_named_shapes(i, [&](Index shape, float friction) {
      if (friction >= 0) visit_touches(rules, shared, shape, spheres[i], visit);
    });
  }
};

struct CountContacts {
  Search search;
  Span<Index> pair_counts;
  Span<Index> touch_counts;
  Span<Index> partners;

  SCREE_INLINE void operator()(Index i) const {
    Index pairs = 0;
    search.visit_partners(i, [&](Index j) {
      if (pairs < Search::kept_partners) partners[i * Search::kept_partners + pairs] = j;
      ++pairs;
    });
    Index touches = 0;
    search.visit_all_touches(i, [&](const Touch& /*touch*/) { ++touches; });
    pair_counts[i] = pairs + touches;
    touch_counts[i] = touches;
  }
};

struct TotalContacts {
  using Result = Total;
  Span<const Index> pair_counts;

  SCREE_INLINE Total operator()(Index i) const { return {pair_counts[i]}; }
};

struct WriteContacts {
  Search search;
  Span<const Index> first_pairs;
  Span<const Index> first_touches;
  Span<const Index> partners;
  Zone zone;
  Span<Pair> pairs;
  Span<Touch> touches;
  Span<Index> degrees;
  Span<Bearings> bearings;
  Span<Index> shared_degrees;
  Span<Zone> zones;
  Span<std::uint64_t> overlap_bits;

  SCREE_INLINE void operator()(Index i) const {
    const Index touch_count = first_touches[i + 1] - first_touches[i];
    const Index partner_count = first_pairs[i + 1] - first_pairs[i] - touch_count;
    Index next_pair = first_pairs[i];
    double overlap = 0;
    Bearings own;

    const auto add_partner = [&](Index j) {
      pairs[next_pair++] = {i, j};
      atomic_add(degrees[j], 1);
      const Sphere& a = search.spheres[i];
      const Sphere& b = search.spheres[j];
      const SeparatingPlane now = Flyby{a.centre - b.centre, {}, a.radius + b.radius}.at_start();
      overlap = max(-now.gap, overlap);
      const Bearings bearing(now.normal);
      own.add(bearing);
      bearings[j].add_atomically(bearing.reversed());
    };
    if (partner_count > Search::kept_partners) {
      search.visit_partners(i, add_partner);
    } else {
      for (Index k = 0; k < partner_count; ++k)
        add_partner(partners[i * Search::kept_partners + k]);
    }

    zones[i] = search.members[i].is_ghost() ? Zone::ghost : zone;
    if (touch_count > 0) {
      Index next_touch = first_touches[i];
      search.visit_all_touches(i, [&](const Touch& touch) {
        pairs[next_pair++] = {i, search.spheres.size + next_touch};
        touches[next_touch++] = touch;
        overlap = max(-touch.separation.gap, overlap);
        own.add(Bearings(touch.separation.normal));
        if (!search.shared.bodies[touch.body].is_free) return;
        atomic_add(shared_degrees[touch.body], 1);
        zones[i] = Zone::border;
      });
    }
    bearings[i].add_atomically(own);
    atomic_add(degrees[i], partner_count + touch_count);
    atomic_max(overlap_bits[0], bits_as<std::uint64_t>(overlap));
  }
};

struct CountFirstCopies {
  using Result = Total;
  Span<const Member> members;
  Span<const Pair> pairs;

  SCREE_INLINE Total operator()(Index i) const {
    return {is_first_copy(members, pairs[i]) ? 1U : 0U};
  }
};

struct FlagDistantPairs {
  Periodicity periodicity;
  Span<const Sphere> spheres;
  Span<const Pair> pairs;
  Span<bool> distant;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = pairs[i];
    distant[i] = pair.b < spheres.size &&
                 !periodicity.is_nearest(spheres[pair.a].centre - spheres[pair.b].centre);
  }
};

struct PutOnBorder {
  Span<const Index> positions;
  Span<Zone> zones;

  SCREE_INLINE void operator()(Index i) const { zones[positions[i]] = Zone::border; }
};

}  // namespace scree
