// The cached impulses of a sleeping grain's contacts with other sleepers and with named bodies.
//
// Such a contact is in no solve. Its cache entry is *frozen*: it holds a force, since the step may
// change meanwhile. Both grains freeze it when the second falls asleep, and thaw it when the first
// wakes, so the two entries stay exact opposites.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/detect/search.hpp"
#include "kernels/narrow/features.hpp"

namespace scree {

/// Converts a cache entry between an impulse and a frozen force. The impulse acts for the time
/// `kick`.
SCREE_INLINE void set_frozen(CachedImpulse& cached, bool frozen, double kick) {
  if (is_frozen_feature(cached.feature) == frozen) return;
  cached.feature = toggled_frozen(cached.feature);
  cached.impulse = cached.impulse * static_cast<float>(frozen ? 1 / kick : kick);
}

/// Wakes grains that leave the run in which they slept, and thaws their cached impulses.
void wake_all(Migrants& migrants, double kick);

/// Updates which entries are frozen, after grains fell asleep or woke and the list was rebuilt.
void freeze_and_thaw(Device& device, const SphereRows& rows, const ListedPairs& pairs, double kick,
                     GrainStore& store);

/// A frozen cache entry of a listed grain.
struct FrozenImpulse {
  CachedImpulse cached;
  Index row = 0;
};

/// Copies out the frozen entries, to be kept while the list lasts: each step rewrites the cache.
Array<FrozenImpulse> frozen_impulses_of(Device& device, const GrainStore& store);

/// Flags the cache entries of a sleeper's contacts with grains that are awake.
struct FlagLiveImpulses {
  Span<const Pair> pairs;
  Span<const Member> members;
  Span<const Extent> extents;
  Span<const CachedImpulse> cached_impulses;
  Span<const Sphere> spheres;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    const auto [a, b] = pairs[i];
    if (spheres[a].is_asleep) flag(members[a], members[b].id);
    if (spheres[b].is_asleep) flag(members[b], members[a].id);
  }

 private:
  SCREE_INLINE void flag(const Member& sleeper, BodyId other) const {
    if (!sleeper.is_owned()) return;
    const Extent extent = extents[sleeper.grain];
    for (Index k = extent.first; k < extent.first + extent.count; ++k) {
      if (cached_impulses[k].other == other) flags[k] = 1;
    }
  }
};

struct FreezeImpulses {
  double kick;
  Span<const Grain> grains;
  Span<const Extent> extents;
  Span<const std::uint8_t> is_live;
  Span<CachedImpulse> cached_impulses;

  SCREE_INLINE void operator()(Index i) const {
    for (Index k = extents[i].first; k < extents[i].first + extents[i].count; ++k)
      set_frozen(cached_impulses[k], grains[i].is_asleep() && is_live[k] == 0, kick);
  }
};

/// Lists the frozen entries. While `frozen` is empty, it only counts each grain's into `firsts`.
struct ListFrozenImpulses {
  Span<const Index> rows;
  Span<const Extent> extents;
  Span<const CachedImpulse> cached_impulses;
  Span<Index> firsts;
  Span<FrozenImpulse> frozen;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    for (Index k = extents[i].first; k < extents[i].first + extents[i].count; ++k) {
      if (!is_frozen_feature(cached_impulses[k].feature) || rows[i] == no_index) continue;
      if (frozen.size > 0) frozen[firsts[i] + count] = {cached_impulses[k], rows[i]};
      ++count;
    }
    if (frozen.size == 0) firsts[i] = count;
  }
};

}  // namespace scree
