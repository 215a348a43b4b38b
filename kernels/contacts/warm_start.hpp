// The warm start. Each grain caches its contact impulses, keyed by the other body's id, and takes
// them along to other rows, ranks and runs.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/contacts/contacts.hpp"
#include "kernels/detect/simple_contacts.hpp"
#include "kernels/sleep/frozen_impulses.hpp"

namespace scree {

/// Which pairs of spheres are about to leave the neighbour list, and so must be cached. All other
/// contacts of grains are cached in every step.
enum class LeavingPairs : std::uint8_t { none, of_vacant_rows, all };

/// Rewrites the grains' impulse cache. The `frozen` impulses are included if all pairs leave.
/// `offsets` is scratch.
void cache_impulses(Device& device, const ContactView& contacts, Span<const Index> shape_numbers,
                    LeavingPairs leaving, Span<const FrozenImpulse> frozen, Array<Index>& offsets,
                    GrainStore& store);

/// A contact's key in the impulse cache. A rank has only some of the scene's named shapes, and
/// `shape_numbers` gives their numbers in the scene.
struct ContactKey {
  struct End {
    BodyId key;
    Index grain;  ///< in the store, if this rank owns one there; else `no_index`
  };

  End a;
  End b;
  Index feature;  ///< 0 if the contact is not cached

  SCREE_INLINE ContactKey(Span<const Member> members, Pair spheres)
      : a(end_of(members[spheres.a])), b(end_of(members[spheres.b])), feature(impulse_feature(0)) {}
  SCREE_INLINE ContactKey(Span<const Member> members, Span<const Index> shape_numbers,
                          const ShapeContact& point)
      : a(end_of(members[point.pair.a])),
        b(point.pair.b < members.size
              ? end_of(members[point.pair.b])
              : End{feature_key(shape_numbers[point.shape_b], 0), no_index}),
        feature(point.feature) {}

 private:
  SCREE_INLINE static End end_of(const Member& member) {
    return {member.id, member.is_owned() ? member.grain : no_index};
  }
};

/// Looks up impulses in the grains' cache.
struct ImpulseCache {
  Span<const Extent> extents;
  Span<const CachedImpulse> cached_impulses;

  SCREE_INLINE void recall(const ContactKey& key, Wrenches<Vec3f> wrenches, Index i) const {
    wrenches.impulses[i] = find(key, key.feature);
    if (wrenches.torques.size > 0) wrenches.torques[i] = find(key, torque_feature(key.feature));
  }

  /// The cached impulse on end a. Both ends cache it, so the shorter list is searched. Lists have
  /// no fixed order, so two matches that differ count as none.
  [[nodiscard]] SCREE_INLINE Vec3f find(const ContactKey& key, Index feature) const {
    const Extent of_a = key.a.grain != no_index ? extents[key.a.grain] : Extent{0, no_index};
    const Extent of_b = key.b.grain != no_index ? extents[key.b.grain] : Extent{0, no_index};
    const bool ask_a = of_a.count <= of_b.count;
    const Extent extent = ask_a ? of_a : of_b;
    const BodyId other = ask_a ? key.b.key : key.a.key;
    Index found = 0;
    Index matches = 0;
    for (Index k = extent.first; k < extent.first + extent.count; ++k) {
      const bool is_match =
          (cached_impulses[k].other == other) & (cached_impulses[k].feature == feature);
      found = is_match ? k : found;
      matches += is_match ? 1 : 0;
    }
    if (matches == 0) return {};
    const Vec3f impulse = cached_impulses[found].impulse;
    for (Index k = extent.first; k < found && matches > 1; ++k) {
      const CachedImpulse& twin = cached_impulses[k];
      if (twin.other == other && twin.feature == feature && !(twin.impulse == impulse)) return {};
    }
    // Subtracting from zero, unlike negating, gives a zero the same sign on both ranks.
    return ask_a ? Vec3f{} + impulse : Vec3f{} - impulse;
  }
};

/// Warm starts the newly listed pairs, from `first` on.
struct RecallPairs {
  ImpulseCache cached_impulses;
  Span<const Member> members;
  Span<const Pair> pairs;
  Span<const std::uint8_t> flags;
  Index first;
  Wrenches<Vec3f> wrenches;

  SCREE_INLINE void operator()(Index k) const {
    const Index i = first + k;
    if (flags[i] < ActivePairs::warm) return wrenches.set(i, {});
    cached_impulses.recall({members, pairs[i]}, wrenches, i);
  }
};

/// Warm starts the contact points that the narrow phase found.
struct RecallPoints {
  ImpulseCache cached_impulses;
  Span<const Member> members;
  Span<const Index> shape_numbers;
  Span<const ShapeContact> points;
  Wrenches<Vec3f> wrenches;

  SCREE_INLINE void operator()(Index i) const {
    cached_impulses.recall({members, shape_numbers, points[i]}, wrenches, i);
  }
};

struct ScaleVectors {
  float factor;
  Span<Vec3f> vectors;

  SCREE_INLINE void operator()(Index i) const { vectors[i] = Vec3f{} + vectors[i] * factor; }
};

struct FlagVacantRows {
  Span<const Sphere> spheres;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index row) const { flags[row] = spheres[row].is_vacant() ? 1 : 0; }
};

/// Writes the impulses of the grains' contacts, and then the frozen impulses, to the cache. While
/// `cached_impulses` is empty, it only counts each grain's entries into `counts`.
struct CacheImpulses {
  ContactView contacts;
  Span<const Index> shape_numbers;
  Span<const FrozenImpulse> frozen;
  Index first;                          ///< the first contact to visit
  Span<const std::uint8_t> is_leaving;  ///< for each row; empty if all are
  Span<Index> counts;
  Span<Extent> extents;
  Span<CachedImpulse> cached_impulses;

  SCREE_INLINE void operator()(Index k) const {
    const Index i = first + k;
    if (i >= contacts.grain_contacts) {
      const auto& [cached, row] = frozen[i - contacts.grain_contacts];
      if (contacts.members[row].is_owned()) add(contacts.members[row].grain, cached);
      return;
    }
    if (i >= contacts.active.size)
      return note({contacts.members, shape_numbers, contacts.point(i)}, i);
    const Pair pair = contacts.pair(i);
    if (is_leaving.size > 0 && (is_leaving[pair.a] | is_leaving[pair.b]) == 0) return;
    note({contacts.members, pair}, i);
    if (contacts.bonds.size == 0) return;
    const Bond& bond = contacts.bonds[contacts.active[i]];
    if (!bond.is_intact()) return;
    // Entries are negated for end b, and may be rescaled for a later run. The 1 records that
    // factor.
    const Vec3f parts[] = {{bond.rest_gap, 1, 0}, bond.shift, bond.twist};
    for (Index n = 0; n < 3; ++n) note({contacts.members, pair}, bond_feature(n), parts[n]);
  }

 private:
  SCREE_INLINE void note(const ContactKey& key, Index i) const {
    if (key.feature == 0) return;
    const Wrench wrench = contacts.wrench(i);
    note(key, key.feature, wrench.impulse);
    note(key, torque_feature(key.feature), wrench.torque);
  }

  SCREE_INLINE void note(const ContactKey& key, Index feature, const Vec3f& on_a) const {
    if (on_a == Vec3f{}) return;
    add(key.a.grain, {key.b.key, on_a, feature});
    add(key.b.grain, {key.a.key, -on_a, feature});
  }

  SCREE_INLINE void add(Index grain, const CachedImpulse& cached) const {
    if (grain == no_index) return;
    if (cached_impulses.size == 0) {
      atomic_add(counts[grain], 1);
    } else {
      cached_impulses[extents[grain].first + atomic_add(extents[grain].count, 1)] = cached;
    }
  }
};

struct ReserveCacheEntries {
  Span<const Index> offsets;
  Span<Extent> extents;

  SCREE_INLINE void operator()(Index i) const { extents[i] = {offsets[i], 0}; }
};

}  // namespace scree
