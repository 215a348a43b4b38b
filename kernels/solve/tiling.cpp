#include "kernels/solve/tiling.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>

namespace scree {
namespace {

/// The most sweeps in a batch: the solver tests its residual at least this often.
constexpr std::uint64_t most_depth = 10;
constexpr Index one_in = 16;  ///< how sparsely contacts are sampled

/// The bytes that a sweep reads and writes.
std::uint64_t swept_bytes(Index rows, const ContactEnds& pairs) {
  return std::uint64_t{64} * pairs.chosen.size + std::uint64_t{72} * rows;
}

/// The first contact whose end a is not below `row`.
Index first_from(const ContactEnds& sorted, Index row) {
  const Index* first = sorted.chosen.data;
  const auto is_below = [&](Index number) { return sorted.pairs[number].a < row; };
  return static_cast<Index>(std::partition_point(first, first + sorted.chosen.size, is_below) -
                            first);
}

/// Puts a row on the border. Other threads may do so at the same time.
void put_on_border(Span<std::uint8_t> layers, Index row) {
  if (row >= layers.size) return;
  const std::atomic_ref layer(layers[row]);
  if (layer.load(std::memory_order_relaxed) != Layer::none)
    layer.store(Layer::border, std::memory_order_relaxed);
}

/// Brings two neighbours' layers within one of each other. Returns whether either changed.
bool draw_together(std::uint8_t& a, std::uint8_t& b) {
  if (std::abs(a - b) <= 1 || max(a, b) == Layer::none) return false;
  (a > b ? a : b) = min(a, b) + 1;
  return true;
}

}  // namespace

void Tiling::divide(Device& device, Span<std::uint8_t> layers, const RowOrder& order,
                    std::span<const ContactEnds> sets, bool has_messages) {
  constexpr Index finest_share = 6;
  const int threads = device.threads().size();
  const bool is_deep = deepen(device, layers, order, sets, has_messages);
  if (!is_deep) {
    depth_ = 1;
    lag_ = spacing_ = 0;
    sorted_count_ = no_index;
    interior_shares_.clear();
    if (has_messages) share_out(threads, layers, sets, 1, 1, finest_share, interior_shares_);
  }
  const std::uint8_t last_on_border = interior_shares_.empty() ? Layer::interior : Layer::border;
  share_out(threads, layers, sets, 0, last_on_border, finest_share, border_shares_);
  border_threads_ = static_cast<int>(border_shares_.size());
  interior_threads_ = static_cast<int>(interior_shares_.size());
  make_parts(layers, last_on_border, is_deep);
  list_rows();
}

void Tiling::make_parts(Span<std::uint8_t> layers, std::uint8_t last_on_border, bool is_deep) {
  parts_.clear();
  const auto add_part = [&](Part part) {
    part.first_tile = parts_.empty() ? 0 : tile_count();
    parts_.push_back(part);
  };
  part_of_.assign(layers.size, no_part);
  for (const IndexRange& share : border_shares_) {
    const auto part = static_cast<std::uint16_t>(parts_.size());
    for (Index row = share.first; row < share.last; ++row)
      part_of_[row] = layers[row] <= last_on_border ? part : no_part;
    add_part({});
  }
  const Map tiles = map();
  for (const IndexRange& share : interior_shares_) {
    const auto join = [&](Index row) {
      if (layers[row] != Layer::border && layers[row] != Layer::none)
        part_of_[row] = static_cast<std::uint16_t>(parts_.size() + layers[row] - 1);
    };
    for (Index row = share.first; row < min(share.last, sorted_count_); ++row) join(row);
    for (Index row = sorted_count_; row < layers.size; ++row) {
      if (share.holds(tiles.home_of(row))) join(row);
    }
    const Part cut{0, ((share.last - share.first) >> shift_) + 1, share.first, shift_};
    for (int layer = 1; layer <= depth_; ++layer) add_part(is_deep ? cut : Part{});
  }
}

bool Tiling::fit_to_cache(const Device& device, Index rows, const ContactEnds& pairs) {
  // Nearly all contacts span no more rows than a slab of bins holds.
  samples_.clear();
  Index unsorted = 0;
  for (Index i = 0; i < pairs.chosen.size; i += 8 * one_in) {
    const auto [a, b] = pairs[i];
    if (max(a, b) < sorted_count_) {
      samples_.push_back(b - a);  // of sorted rows, end a is the earlier
    } else {
      ++unsorted;
    }
  }
  // With more unsorted contacts, their copies cost more than the cache saves.
  if (samples_.empty() || 5 * unsorted > samples_.size()) return false;
  const auto usual = samples_.begin() + std::ssize(samples_) * 97 / 100;
  std::nth_element(samples_.begin(), usual, samples_.end());
  const std::uint64_t band = std::uint64_t{*usual} * 9 / 8;
  // Small tiles fit the wavefront more closely to that band, but each has a start-up cost.
  const std::uint64_t bytes_a_row = swept_bytes(rows, pairs) / rows;
  const std::uint64_t affordable = device.cache_bytes() / (bytes_a_row * most_depth);
  shift_ = std::bit_width(clamp<std::uint64_t>(max(band, affordable) / 8, 8, 1023));
  lag_ = static_cast<Index>(band >> shift_) + 1;
  spacing_ = sorted_count_ < rows ? 2 * lag_ : lag_;
  const std::uint64_t bytes_a_sweep = (std::uint64_t{spacing_ + 1} << shift_) * bytes_a_row;
  depth_ = static_cast<int>(min(device.cache_bytes() / bytes_a_sweep, most_depth));
  return depth_ > 0;
}

bool Tiling::deepen(Device& device, Span<std::uint8_t> layers, const RowOrder& order,
                    std::span<const ContactEnds> sets, bool has_messages) {
  const ContactEnds& pairs = sets.back();
  const int threads = device.threads().size();
  if (swept_bytes(layers.size, pairs) < 2 * device.cache_bytes() * threads) return false;
  sorted_count_ = order.sorted_count();
  if (!fit_to_cache(device, layers.size, pairs)) return false;
  homes_.resize(layers.size - sorted_count_);
  for_each_range(device, layers.size - sorted_count_, [&](int /*thread*/, IndexRange share) {
    for (Index i = share.first; i < share.last; ++i) homes_[i] = order.home_of(sorted_count_ + i);
  });
  share_out(threads, layers, sets, 0, 1, shift_, interior_shares_);

  distances_.resize(layers.size);
  for (Index row = 0; row < layers.size; ++row)
    distances_[row] = layers[row] == Layer::interior ? depth_ : layers[row];
  const Index held_back = has_messages ? hold_back() : 0;
  const Span<std::uint8_t> distances = host_span(distances_);
  for (const ContactEnds& set : sets) {
    for (Index i = 0; i < set.chosen.size && !set.is_sorted; ++i) {
      put_on_border(distances, set[i].a);
      put_on_border(distances, set[i].b);
    }
  }
  measure_distances(device, distances, pairs);
  // Contacts between layers are swept twice, so most grains must be in the last.
  std::array<Index, Layer::none + 1> counts{};
  for (const std::uint8_t distance : distances_) ++counts[distance];
  const Index owned = layers.size - counts[Layer::none] - held_back;
  for (Index deepest = counts[depth_]; deepest < owned / 3 * 2; deepest += counts[depth_]) {
    if (--depth_ == 0) return false;
  }
  std::ranges::transform(distances_, layers.data, [&](std::uint8_t distance) {
    return distance == Layer::none ? distance : min<std::uint8_t>(distance, depth_);
  });
  return true;
}

Index Tiling::hold_back() {
  Index count = 0;
  for (const IndexRange& share : interior_shares_) {
    const Index end = share.first + (share.last - share.first) / 4;
    for (Index row = share.first; row < end; ++row) {
      if (distances_[row] != depth_) continue;
      distances_[row] = 1;
      ++count;
    }
  }
  return count;
}

void Tiling::measure_distances(Device& device, Span<std::uint8_t> layers,
                               const ContactEnds& pairs) const {
  const Map tiles = map();
  const Index first_unsorted = first_from(pairs, sorted_count_);
  // Visits the contacts whose end a is at home in `rows`.
  const auto walk = [&](IndexRange rows, bool is_forwards, const auto& visit) {
    const Index first = min(first_from(pairs, rows.first), first_unsorted);
    const Index last = min(first_from(pairs, rows.last), first_unsorted);
    for (Index i = first; i < last; ++i) visit(pairs[is_forwards ? i : first + last - 1 - i]);
    for (Index i = first_unsorted; i < pairs.chosen.size; ++i) {
      if (rows.holds(tiles.home_of(pairs[i].a))) visit(pairs[i]);
    }
  };
  const auto in_each_share = [&](const auto& work) {
    device.threads().run([&](int thread) {
      if (thread < std::ssize(interior_shares_)) work(interior_shares_[thread]);
    });
  };
  in_each_share([&](IndexRange rows) {
    walk(rows, true, [&](Pair pair) {
      const Index a = tiles.home_of(pair.a);
      const Index b = tiles.home_of(pair.b);
      if (rows.holds(b) && (max(a, b) >> shift_) - (min(a, b) >> shift_) <= lag_) return;
      put_on_border(layers, pair.a);
      put_on_border(layers, pair.b);
    });
  });
  // Only the ends of contacts within one share can still change.
  in_each_share([&](IndexRange rows) {
    bool has_changed = depth_ > 1;
    for (bool is_forwards = true; std::exchange(has_changed, false); is_forwards = !is_forwards) {
      walk(rows, is_forwards,
           [&](Pair pair) { has_changed |= draw_together(layers[pair.a], layers[pair.b]); });
    }
  });
}

void Tiling::share_out(int threads, Span<const std::uint8_t> layers,
                       std::span<const ContactEnds> sets, std::uint8_t low, std::uint8_t high,
                       Index shift, std::vector<IndexRange>& shares) {
  // With less work, a thread is not worth waking, nor its cut contacts worth copying.
  constexpr std::uint64_t least_work = 4000;
  shares.assign(1, {0, layers.size});
  if (threads == 1) return;

  std::vector<Index>& work = samples_;
  work.assign((layers.size >> shift) + 1, 0);
  std::uint64_t of_named = 0;
  const Map tiles = map();
  const auto count = [&](Index row, Index amount) {
    if (row >= layers.size) of_named += low == Layer::border ? amount : 0;
    if (row < layers.size && low <= layers[row] && layers[row] <= high)
      work[(high == Layer::border ? row : tiles.home_of(row)) >> shift] += amount;
  };
  for (Index row = 0; row < layers.size; row += one_in) count(row, one_in);
  for (const ContactEnds& set : sets) {
    for (Index i = 0; i < set.chosen.size; i += one_in) count(set[i].a, one_in * set.points);
  }
  const std::uint64_t total = std::accumulate(work.begin(), work.end(), std::uint64_t{0});
  const auto parts = clamp<std::uint64_t>((total + of_named) / least_work, 1, threads);

  shares.clear();
  std::uint64_t done = 0;
  Index next = 0;
  for (std::uint64_t part = 1; part <= parts; ++part) {
    const Index first = min(next << shift, layers.size);
    while (done < total * part / parts) done += work[next++];
    shares.push_back({first, part == parts ? layers.size : min(next << shift, layers.size)});
  }
}

void Tiling::list_rows() {
  const auto for_each_run = [&, tiles = map()](const auto& work) {
    const Index count = tiles.parts_of_rows.size;
    for (Index row = 0, end = 0; row < count; row = end) {
      const Index part = tiles.part_of(row);
      const Index within_tile = part == no_part ? no_index : (1U << parts_[part].shift) - 1;
      const Index last =
          row < sorted_count_ ? min(min(count, sorted_count_) - 1, row | within_tile) : row;
      for (end = row + 1; end <= last && tiles.parts_of_rows[end] == part;) ++end;
      if (part != no_part) work(tiles.tile_in(part, row), IndexRange{row, end});
    }
  };
  // A counting sort. Counts are stored at tile + 2 and cursors at tile + 1, so that each cursor
  // ends as the start of the next tile.
  first_runs_.assign(tile_count() + 2, 0);
  for_each_run([&](Index tile, IndexRange /*run*/) { ++first_runs_[tile + 2]; });
  std::partial_sum(first_runs_.begin(), first_runs_.end(), first_runs_.begin());
  runs_.resize(first_runs_.back());
  for_each_run([&](Index tile, IndexRange run) { runs_[first_runs_[tile + 1]++] = run; });
}

}  // namespace scree
