// What a sleeping grain remembers of its contacts with other sleepers and with named bodies.
//
// Such a contact is in no solve. Its memory is *frozen*: it holds a force, since steps change their
// length meanwhile. Both grains freeze it when the second falls asleep, and thaw it when the first
// wakes, so the two memories stay exact opposites.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/detect/search.hpp"
#include "kernels/narrow/features.hpp"

namespace scree {

/// `kick` is the time for which the impulses act that are not frozen.
SCREE_INLINE void set_frozen(Remembered& memory, bool frozen, double kick) {
  if (is_frozen_feature(memory.feature) == frozen) return;
  memory.feature = toggled_frozen(memory.feature);
  memory.impulse = memory.impulse * static_cast<float>(frozen ? 1 / kick : kick);
}

/// For grains that leave the run in which they slept.
void wake_all(Migrants& migrants, double kick);

/// After grains have fallen asleep or woken, and the list has been made anew.
void freeze_and_thaw(Device& device, const SphereRows& rows, const ListedPairs& pairs, double kick,
                     GrainStore& store);

/// A frozen memory of a grain that is listed.
struct FrozenImpulse {
  Remembered memory;
  Index row = 0;
};

/// Each step replaces what the grains remember, so these are kept aside while the list lasts.
Array<FrozenImpulse> frozen_impulses_of(Device& device, const GrainStore& store);

/// Flags the memories that a sleeper has of a grain that is awake.
struct FlagLiveMemories {
  Span<const Pair> pairs;
  Span<const Member> members;
  Span<const Extent> extents;
  Span<const Remembered> memories;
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
      if (memories[k].other == other) flags[k] = 1;
    }
  }
};

struct FreezeMemories {
  double kick;
  Span<const Grain> grains;
  Span<const Extent> extents;
  Span<const std::uint8_t> is_live;
  Span<Remembered> memories;

  SCREE_INLINE void operator()(Index i) const {
    for (Index k = extents[i].first; k < extents[i].first + extents[i].count; ++k)
      set_frozen(memories[k], grains[i].is_asleep() && is_live[k] == 0, kick);
  }
};

/// It only counts each grain's, into `firsts`, while `frozen` is empty.
struct ListFrozenImpulses {
  Span<const Index> rows;
  Span<const Extent> extents;
  Span<const Remembered> memories;
  Span<Index> firsts;
  Span<FrozenImpulse> frozen;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    for (Index k = extents[i].first; k < extents[i].first + extents[i].count; ++k) {
      if (!is_frozen_feature(memories[k].feature) || rows[i] == no_index) continue;
      if (frozen.size > 0) frozen[firsts[i] + count] = {memories[k], rows[i]};
      ++count;
    }
    if (frozen.size == 0) firsts[i] = count;
  }
};

}  // namespace scree
