// Where a set's contacts lie for the sweeps: tile by tile on a CPU, and in their own order on a
// GPU.
#pragma once

#include <vector>

#include "kernels/device/shell_sort.hpp"
#include "kernels/solve/contact_arrays.hpp"
#include "kernels/solve/tiling.hpp"

namespace scree {

/// For each grain, the ends that lie on it, in the order of their slots. The ends of slot i are
/// numbered 2i and 2i + 1.
struct Incidence {
  Span<const Index> firsts;
  Span<const Index> ends;
};

class SlotLayout {
 public:
  /// Lays out the slots for a CPU. Each tile is padded to whole packs with copies of its last
  /// contact.
  void lay_out(Device& device, const ContactEnds& contacts, const Tiling& tiling);
  void lay_out(Device& device, const ContactEnds& contacts, Span<const std::uint8_t> layers);

  [[nodiscard]] const Slots& slots() const { return slots_; }
  [[nodiscard]] Index size() const { return sources_.size(); }
  [[nodiscard]] IndexRange slots_in(IndexRange tiles) const {
    return {first_slots_[tiles.first], first_slots_[tiles.last]};
  }
  [[nodiscard]] Incidence incidence() const { return {first_ends_.read(), ends_by_row_.read()}; }

 private:
  void make_slots(Device& device, Index count);

  Slots slots_;
  PackedArray<Ends, Index> ends_;
  Array<SlotSource> sources_;

  std::vector<Index> first_slots_;  ///< of each tile
  std::vector<Index> cursors_;      ///< of each thread in each tile

  Array<Index> first_ends_;
  Array<Index> ends_by_row_;
  Array<Index> counts_;
};

struct FillSlots {
  ContactEnds contacts;
  Span<const std::uint8_t> layers;
  Packed<Ends, Index> ends;
  Span<SlotSource> sources;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = contacts[slot];
    ends.set(slot, ends_of(pair));
    sources[slot] = {contacts.chosen[slot]};
    if (pair.a < layers.size && layers[pair.a] != Layer::none) atomic_add(counts[pair.a], 1);
    if (pair.b < layers.size && layers[pair.b] != Layer::none) atomic_add(counts[pair.b], 1);
  }
};

struct ListEnds {
  Slots slots;
  Span<const Index> firsts;
  Span<Index> counts;
  Span<Index> ends;

  SCREE_INLINE void operator()(Index end) const {
    const Pair pair = slots.pair(end / 2);
    const Index row = end % 2 == 0 ? pair.a : pair.b;
    if (row < counts.size && firsts[row + 1] > firsts[row])
      ends[firsts[row] + atomic_add(counts[row], 1)] = end;
  }
};

struct SortEnds {
  Span<const Index> firsts;
  Span<Index> ends;

  SCREE_INLINE void operator()(Index row) const {
    shell_sort(ends.part(firsts[row], firsts[row + 1] - firsts[row]),
               [](Index p, Index q) { return p < q; });
  }
};

}  // namespace scree
