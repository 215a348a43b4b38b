// How a CPU divides a rank's grains for the sweeps.
//
// A part is some rows that one thread sweeps: its share of one layer. It has its own copy of every
// contact of those rows, and writes no other row. So parts need no locks, and each grain still adds
// up its contacts in their order.
//
// A bed that does not fit the cache is swept several times while each piece of it is there. Its
// interior is layered by the number of contacts between a grain and the border, up to `depth`. A
// grain of layer d can be swept d times before it needs anything from the border. Those parts are
// cut into tiles of consecutive rows, and a wavefront of sweeps moves over them. Contacts that
// reach further than `lag` tiles, or into another thread's share, put their grains on the border.
//
// A contact between two sorted rows is swept with the tile of the earlier one. Any other row joins
// the tile of its home (see RowOrder). Its contacts are out of the tiles' order, so each has a copy
// in the tile of either end. Those copies also read earlier tiles, which keeps the sweeps of a
// wavefront twice as far apart.
#pragma once

#include <span>
#include <vector>

#include "kernels/detect/row_order.hpp"
#include "kernels/device/array.hpp"
#include "kernels/device/loops.hpp"
#include "kernels/solve/layers.hpp"

namespace scree {

class Tiling {
 public:
  /// A part that is not cut has one tile.
  struct Part {
    Index first_tile = 0;
    Index tile_count = 1;
    Index first_row = 0;  ///< of its first tile
    Index shift = 31;     ///< a tile spans 2^shift rows

    [[nodiscard]] IndexRange tiles() const { return {first_tile, first_tile + tile_count}; }
  };

  static constexpr std::uint16_t no_part = 0xffff;

  /// Maps each row to the part and the tile in which its contacts are summed.
  struct Map {
    Span<const std::uint16_t> parts_of_rows;
    Span<const Part> parts;
    Index sorted_count;       ///< `no_index` if no part is cut
    Span<const Index> homes;  ///< of the rows from `sorted_count` on

    [[nodiscard]] Index home_of(Index row) const {
      return row < sorted_count ? row : homes[row - sorted_count];
    }
    /// The part of a row, or `no_part` if it is not swept here.
    [[nodiscard]] Index part_of(Index row) const {
      return row < parts_of_rows.size ? parts_of_rows[row] : no_part;
    }
    /// The tile of that part which spans the row's home.
    [[nodiscard]] Index tile_in(Index part, Index row) const {
      return parts[part].first_tile + ((home_of(row) - parts[part].first_row) >> parts[part].shift);
    }
  };

  /// Divides the rows into parts and tiles. `layers` must mark the border and the interior. A bed
  /// that fits the cache is all border, unless there are messages to hide behind the interior.
  void divide(Device& device, Span<std::uint8_t> layers, const RowOrder& order,
              std::span<const ContactEnds> sets, bool has_messages);

  [[nodiscard]] int border_threads() const { return border_threads_; }
  [[nodiscard]] int interior_threads() const { return interior_threads_; }
  /// How many sweeps the innermost layer may run ahead.
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] Index lag() const { return lag_; }
  /// How many tiles a sweep of a wavefront is behind the one before.
  [[nodiscard]] Index spacing() const { return spacing_; }
  [[nodiscard]] Index tile_count() const { return parts_.back().tiles().last; }

  [[nodiscard]] const Part& part(int thread, int layer) const {
    return parts_[layer == 0 ? thread : border_threads_ + thread * depth_ + layer - 1];
  }

  [[nodiscard]] Map map() const {
    return {host_span(part_of_), host_span(parts_), sorted_count_, host_span(homes_)};
  }

  /// The rows of these tiles, in consecutive runs.
  [[nodiscard]] Span<const IndexRange> rows_in(IndexRange tiles) const {
    return host_span(runs_).part(first_runs_[tiles.first],
                                 first_runs_[tiles.last] - first_runs_[tiles.first]);
  }

 private:
  /// Divides the interior into layers for a wavefront, if that pays. Returns whether it did.
  bool deepen(Device& device, Span<std::uint8_t> layers, const RowOrder& order,
              std::span<const ContactEnds> sets, bool has_messages);
  /// A wavefront does its work in the first sweep of a batch. To leave work that hides the messages
  /// of the other sweeps, this puts a quarter of each thread's rows in layer 1. Returns how many.
  Index hold_back();
  /// Chooses the tiles, and the most depth that the cache allows. Returns whether it allows any.
  bool fit_to_cache(const Device& device, Index rows, const ContactEnds& pairs);
  void measure_distances(Device& device, Span<std::uint8_t> layers, const ContactEnds& pairs) const;
  /// Divides the rows of the layers `low` to `high` among threads, at multiples of 2^`shift`.
  void share_out(int threads, Span<const std::uint8_t> layers, std::span<const ContactEnds> sets,
                 std::uint8_t low, std::uint8_t high, Index shift, std::vector<IndexRange>& shares);
  void make_parts(Span<std::uint8_t> layers, std::uint8_t last_on_border, bool is_deep);
  void list_rows();

  int border_threads_ = 1;
  int interior_threads_ = 0;
  int depth_ = 1;
  Index lag_ = 0;
  Index spacing_ = 0;
  Index shift_ = 0;  ///< of the parts that are cut
  Index sorted_count_ = no_index;
  std::vector<Index> homes_;
  std::vector<IndexRange> border_shares_;
  std::vector<IndexRange> interior_shares_;
  std::vector<Part> parts_;  ///< the border's, and then each thread's interior layers
  std::vector<std::uint16_t> part_of_;
  std::vector<IndexRange> runs_;         ///< tile by tile
  std::vector<Index> first_runs_;        ///< of each tile, in that list
  std::vector<Index> samples_;           ///< scratch
  std::vector<std::uint8_t> distances_;  ///< scratch
};

}  // namespace scree
