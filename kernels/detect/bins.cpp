#include "kernels/detect/bins.hpp"

#include <bit>

#include "kernels/device/primitives.hpp"

namespace scree {
namespace {

GridLevel block_of_bins(const Levels& levels, Index number, const GridFrame& frame,
                        const Box& bounds) {
  GridLevel level{number, levels.scale.max_reach(number)};
  level.bins_per_metre = 1 / (2 * level.max_reach);
  level.low = frame.cell(level, bounds.low);
  level.high = frame.cell(level, bounds.high);
  return level;
}

double bin_count(const GridLevel& level) {
  const Cell size = level.high - level.low + Cell{1, 1, 1};
  return static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
}

/// Assigns consecutive ranges of keys to the levels, and returns the number of keys.
std::uint64_t lay_out_keys(std::vector<GridLevel>& blocks) {
  std::uint64_t key_count = 0;
  for (GridLevel& block : blocks) {
    block.first_key = key_count;
    const Cell size = block.high - block.low + Cell{1, 1, 1};
    block.strides.z = std::uint64_t{1} << block.spread;
    block.strides.y = block.strides.z * size.z;
    block.strides.x = block.strides.y * size.y;
    block.last_key = block.key(block.high);
    key_count = block.last_key + block.strides.z;
  }
  return key_count;
}

/// A sparse level of small spheres makes buckets wide. The coarser levels are searched far more
/// often and have few bins, so they get up to a bucket for each bin, out of `room` keys.
void spread_coarse_levels(std::vector<GridLevel>& blocks, int shift, double room) {
  for (std::size_t level = blocks.size(); level-- > 0;) {
    GridLevel& block = blocks[level];
    for (double keys = bin_count(block); block.spread < shift && keys <= room; keys *= 2) {
      ++block.spread;
      room -= keys;
    }
  }
}

}  // namespace

GridFrame choose_frame(const Levels& levels, const std::vector<Box>& bounds, const Vec3d& origin) {
  constexpr double most_bins = 0x1p57;  // for each level, so that 33 levels stay below 2⁶³
  GridFrame frame{origin, 0x1p50};
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    while (bin_count(block_of_bins(levels, levels.used[i], frame, bounds[i])) > most_bins) {
      frame.limit /= 2;
    }
  }
  return frame;
}

Bins sort_into_bins(Device& device, const Levels& levels, const GridFrame& frame,
                    const std::vector<Box>& bounds, const SphereRows& entrants, SphereRows& rows,
                    Array<Index>& places) {
  std::vector<GridLevel> blocks;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    if (!is_empty(bounds[i]))
      blocks.push_back(block_of_bins(levels, levels.used[i], frame, bounds[i]));
  }
  const Index count = entrants.spheres.size();
  const std::uint64_t all_bins = lay_out_keys(blocks);
  int shift = 0;
  while (all_bins >> shift > 3 * std::uint64_t{count}) ++shift;
  spread_coarse_levels(blocks, shift, std::ldexp(count, shift));
  const std::uint64_t key_count = lay_out_keys(blocks);

  Bins bins;
  bins.levels = Array<GridLevel>(device, blocks);
  bins.keys = Array<std::uint64_t>(device, count);
  bins.bucket_starts = Array<Index>::zeros(device, static_cast<Index>(key_count >> shift) + 2);
  bins.bounds = Array<float>::zeros(device, BoundColumns<float>::size_for(count));
  bins.grid = {levels.scale,
               frame,
               bins.levels.read(),
               Directory{bins.keys.read(), bins.bucket_starts.read(), shift},
               BoundColumns(bins.bounds.read()),
               rows.spheres.size()};

  Array<Index> sources(device, count);
  for_each(device, count,
           CountIntoBins{bins.grid, entrants.spheres.read(), bins.keys.write(), sources.write(),
                         bins.bucket_starts.write()});
  counts_to_room(device, bins.bucket_starts, count);
  sort_by_key(device, bins.keys, sources, static_cast<int>(std::bit_width(key_count)));

  rows.spheres.resize(device, bins.grid.first_row + count);
  rows.members.resize(device, bins.grid.first_row + count);
  places.reset(device, count);
  Array<Index> crowded = Array<Index>::zeros(device, 1);
  for_each(device, count,
           WriteBins{.grid = bins.grid,
                     .sources = sources.read(),
                     .unsorted_spheres = entrants.spheres.read(),
                     .unsorted_members = entrants.members.read(),
                     .spheres = rows.spheres.write(),
                     .members = rows.members.write(),
                     .bounds = BoundColumns(bins.bounds.write()),
                     .places = places.write(),
                     .crowded = crowded.write()});
  bins.crowded = count > Bins::most_in_a_bin && crowded.download_last() != 0;
  return bins;
}

}  // namespace scree
