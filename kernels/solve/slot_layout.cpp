#include "kernels/solve/slot_layout.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {
namespace {

/// Calls `place(tile, Pair, SlotSource)` for each slot that a share of the contacts needs.
template <class Place>
void deal_to_tiles(const ContactEnds contacts, const Tiling::Map tiles, Index border_tiles,
                   IndexRange share, const Place& place) {
  constexpr Index foreign_a = SlotSource::foreign_a;
  constexpr Index foreign_b = SlotSource::foreign_b;
  for (Index i = share.first; i < share.last; ++i) {
    const Index number = contacts.chosen[i];
    const Pair pair = contacts.pairs[number];
    const Index of_a = tiles.part_of(pair.a);
    const Index of_b = tiles.part_of(pair.b);
    if (of_a == of_b && of_a == Tiling::no_part) {  // two named bodies
      const auto tile = std::uint64_t{i} * border_tiles / contacts.chosen.size;
      place(static_cast<Index>(tile), pair, {number | foreign_a | foreign_b});
      continue;
    }
    const bool is_in_order = max(pair.a, pair.b) < tiles.sorted_count;
    if (of_a == of_b && is_in_order) {
      place(tiles.tile_in(of_a, pair.a), pair, {number});
      continue;
    }
    const bool has_a = of_a != Tiling::no_part;
    if (has_a) place(tiles.tile_in(of_a, pair.a), pair, {number | foreign_b});
    if (of_b == Tiling::no_part) continue;
    place(tiles.tile_in(of_b, is_in_order ? pair.a : pair.b), pair,
          {number | foreign_a | (has_a ? SlotSource::copy : 0)});
  }
}

}  // namespace

void SlotLayout::make_slots(Device& device, Index count) {
  sources_.reset(device, count);
  slots_ = {ends_.reset(device, count), sources_.read()};
}

void SlotLayout::lay_out(Device& device, const ContactEnds& contacts, const Tiling& tiling) {
  // A counting sort by tile, which keeps the order of the contacts.
  const Index tiles = tiling.tile_count();
  const std::size_t stride = tiles + pack_size;  // no two threads count in one cache line
  cursors_.assign(stride * device.threads().size(), 0);
  for_each_range(device, contacts.chosen.size, [&](int thread, IndexRange share) {
    Index* counts = &cursors_[stride * thread];
    if (tiles == 1) {
      counts[0] = share.last - share.first;
      return;
    }
    deal_to_tiles(contacts, tiling.map(), tiling.border_threads(), share,
                  [&](Index tile, Pair /*pair*/, SlotSource /*source*/) { ++counts[tile]; });
  });
  first_slots_.assign(1, 0);
  for (Index tile = 0; tile < tiles; ++tile) {
    Index next = first_slots_.back();
    for (std::size_t at = tile; at < cursors_.size(); at += stride)
      next += std::exchange(cursors_[at], next);
    first_slots_.push_back((next + pack_size - 1) / pack_size * pack_size);
  }

  make_slots(device, first_slots_.back());
  const Packed<Ends, Index> ends = slots_.ends;
  const Span<SlotSource> sources = sources_.write();
  for_each_range(device, contacts.chosen.size, [&](int thread, IndexRange share) {
    Index* next = &cursors_[stride * thread];
    // Most contacts go where the last one went, so that tile's cursor is kept at hand.
    Index last_tile = 0;
    Index slot = next[0];
    const auto place = [&](Index tile, Pair pair, SlotSource source) SCREE_INLINE_LAMBDA {
      if (tile != last_tile) {
        next[std::exchange(last_tile, tile)] = slot;
        slot = next[tile];
      }
      *ends.at(slot, 0) = ends_of(pair).a;
      *ends.at(slot, 1) = ends_of(pair).b;
      sources[slot++] = source;
    };
    deal_to_tiles(contacts, tiling.map(), tiling.border_threads(), share, place);
    next[last_tile] = slot;
  });
  constexpr Index filler = SlotSource::foreign_a | SlotSource::foreign_b | SlotSource::copy;
  for (Index tile = 0; tile < tiles; ++tile) {
    const Index end = cursors_[cursors_.size() - stride + tile];
    for (Index slot = end; slot < first_slots_[tile + 1]; ++slot) {
      ends.set(slot, ends.get(end - 1));
      sources[slot] = {sources[end - 1].word | filler};
    }
  }
}

void SlotLayout::lay_out(Device& device, const ContactEnds& contacts,
                         Span<const std::uint8_t> layers) {
  make_slots(device, contacts.chosen.size);
  first_ends_.reset_to_zeros(device, layers.size + 1);
  if (size() == 0) return;
  for_each(device, size(),
           FillSlots{contacts, layers, slots_.ends, sources_.write(), first_ends_.write()});
  ends_by_row_.reset(device, counts_to_room(device, first_ends_, 2 * size()));
  counts_.reset_to_zeros(device, layers.size);
  for_each(device, 2 * size(),
           ListEnds{slots_, first_ends_.read(), counts_.write(), ends_by_row_.write()});
  for_each(device, layers.size, SortEnds{first_ends_.read(), ends_by_row_.write()});
}

}  // namespace scree
