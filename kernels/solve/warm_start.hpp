// Carries impulses from one solve to the next, by the ids of the bodies.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/detect/contacts.hpp"
#include "kernels/solve/impulses.hpp"

namespace scree {

/// For each contact, the impulse that its grains remember, or zero. Those between named bodies are
/// left for the caller to fill in.
Impulses recall_impulses(Device& device, const Contacts& contacts, const GrainStore& store);

/// Replaces all that the grains remember.
void remember_impulses(Device& device, const Contacts& contacts, const Impulses& impulses,
                       GrainStore& store);

void forget_impulses(GrainStore& store);

/// One end of a contact, as memories know it.
struct KnownEnd {
  BodyId key;
  Index grain;  ///< in the store, if this rank owns one there; else `no_index`
};

SCREE_INLINE KnownEnd known_end(const Member& member) {
  return {member.id, member.is_ghost() ? no_index : member.grain};
}

/// Views of the ends of contacts.
struct ContactEnds {
  Span<const Pair> pairs;
  Span<const Member> members;
  Span<const Touch> touches;
  Span<const bool> distant;
  Span<const GeneralContact> general;

  /// Two grains may meet through several images, but their ids name only the nearest.
  [[nodiscard]] SCREE_INLINE bool is_remembered(Index contact) const {
    return distant.size == 0 || !distant[contact];
  }
  [[nodiscard]] SCREE_INLINE KnownEnd plain(Index row) const {
    return row < members.size ? known_end(members[row])
                              : KnownEnd{touches[row - members.size].key, no_index};
  }
  [[nodiscard]] SCREE_INLINE KnownEnd general_b(const GeneralContact& contact) const {
    if (contact.pair.b < members.size) return known_end(members[contact.pair.b]);
    return {feature_key(contact.shape_b, 0), no_index};
  }
};

struct Recollection {
  Span<const Extent> extents;
  Span<const Remembered> memories;

  /// What end a received. A grain's memories are in no fixed order, so two that match count as
  /// none.
  SCREE_INLINE Vec3f operator()(const KnownEnd& a, const KnownEnd& b, Index feature) const {
    // On the fast path end a is on the finer level, so its list is the short one.
    const bool ask_a = a.grain != no_index;
    const Extent extent = extents[ask_a ? a.grain : b.grain];
    const BodyId other = ask_a ? b.key : a.key;
    Index found = 0;
    Index matches = 0;
    for (Index k = extent.first; k < extent.first + extent.count; ++k) {
      const bool is_match = (memories[k].other == other) & (memories[k].feature == feature);
      found = is_match ? k : found;
      matches += is_match ? 1 : 0;
    }
    // Subtracting from zero, unlike negating, gives a zero the same sign on both ranks.
    const Vec3f impulse = matches == 1 ? memories[found].impulse : Vec3f{};
    return ask_a ? Vec3f{} + impulse : Vec3f{} - impulse;
  }
};

struct RecallImpulses {
  ContactEnds ends;
  Recollection recall;
  Span<Vec3f> impulses;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = ends.pairs[i];
    impulses[i] =
        ends.is_remembered(i) ? recall(ends.plain(pair.a), ends.plain(pair.b), 0) : Vec3f{};
  }
};

struct RecallWrenches {
  ContactEnds ends;
  Recollection recall;
  Span<Wrench> wrenches;

  SCREE_INLINE void operator()(Index i) const {
    const GeneralContact& contact = ends.general[i];
    const KnownEnd a = known_end(ends.members[contact.pair.a]);
    const KnownEnd b = ends.general_b(contact);
    wrenches[i] = contact.feature == 0 ? Wrench{}
                                       : Wrench{recall(a, b, contact.feature),
                                                recall(a, b, torque_feature(contact.feature))};
  }
};

/// Gives each grain room for all of its contacts.
struct ReserveMemories {
  Span<const Member> members;
  Span<const Index> offsets;
  Span<Extent> extents;

  SCREE_INLINE void operator()(Index i) const {
    if (!members[i].is_ghost()) extents[members[i].grain] = {offsets[i], 0};
  }
};

struct Notes {
  Span<Extent> extents;
  Span<Remembered> memories;

  SCREE_INLINE void operator()(const KnownEnd& a, const KnownEnd& b, Index feature,
                               const Vec3f& on_a) const {
    if (on_a == Vec3f{}) return;
    add(a.grain, {b.key, on_a, feature});
    add(b.grain, {a.key, -on_a, feature});
  }

  SCREE_INLINE void add(Index grain, const Remembered& memory) const {
    if (grain == no_index) return;
    memories[extents[grain].first + atomic_add(extents[grain].count, 1)] = memory;
  }
};

struct RememberImpulses {
  ContactEnds ends;
  Span<const Vec3f> impulses;
  Notes note;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = ends.pairs[i];
    if (ends.is_remembered(i)) note(ends.plain(pair.a), ends.plain(pair.b), 0, impulses[i]);
  }
};

struct RememberWrenches {
  ContactEnds ends;
  Span<const Wrench> wrenches;
  Notes note;

  SCREE_INLINE void operator()(Index i) const {
    const GeneralContact& contact = ends.general[i];
    if (contact.feature == 0) return;
    const KnownEnd a = known_end(ends.members[contact.pair.a]);
    const KnownEnd b = ends.general_b(contact);
    note(a, b, contact.feature, wrenches[i].impulse);
    note(a, b, torque_feature(contact.feature), wrenches[i].torque);
  }
};

}  // namespace scree
