#include "kernels/solve/schedule.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "kernels/solve/sweep_kernels.hpp"

namespace scree {

SweepSchedule::SweepSchedule(Device& device, std::vector<ConstraintSet*> sets,
                             Span<std::uint32_t> residual)
    : device_(device), sets_(std::move(sets)), residual_(residual) {}

void SweepSchedule::divide(Span<const Member> members, const RowOrder& order,
                           Span<const Index> sent, bool has_messages, SolverInput& input) {
  const Index row_count =
      first_waste_row(members.size + input.bodies.named.size, device_.threads().size());
  // A round of impacts touches few grains. The rows of the others stay zero.
  const bool is_sparse = input.pass == Pass::impact;
  for (Array<Row>& rows : rows_) {
    if (is_sparse || rows.size() != row_count) rows.reset_to_zeros(device_, row_count);
    device_.clear(rows.write().data + members.size, sizeof(Row) * (row_count - members.size));
  }
  masses_ = input.bodies.masses;

  ends_.clear();
  for (ConstraintSet* set : sets_) ends_.push_back(set->choose());
  layers_.reset(device_, members.size);
  const StartLayers start{members, layers_.write()};
  if (is_sparse) {
    fill(device_, layers_.write(), Layer::none);
    for (const ContactEnds& ends : ends_)
      for_each(device_, ends.chosen.size, StartLayersOfEnds{ends, start});
  } else {
    for_each(device_, members.size, start);
  }
  for_each(device_, sent.size, PutOnBorder{sent, layers_.write()});
  for (const ContactEnds& ends : ends_) {
    if (ends.has_named && input.has_free_bodies)
      for_each(device_, ends.chosen.size,
               PutTouchersOnBorder{ends, input.bodies.named, layers_.write()});
  }
  if (is_tiled()) {
    tiling_.divide(device_, layers_.write(), order, ends_, has_messages);
  } else if (sums_.size() != members.size) {
    sums_.reset_to_zeros(device_, members.size);
  }
  is_split_ = false;
  input.is_split = !is_tiled() && has_messages;
  if (input.is_split)
    border_selection_.start(device_, layers_, border_rows_, Layer::border, Layer::border);
  input.layers = layers_.read();
  input.tiling = is_tiled() ? &tiling_ : nullptr;
}

void SweepSchedule::split(const SolverInput& input) {
  is_split_ = input.is_split;
  if (is_split_) border_selection_.finish(device_, border_rows_);
}

void SweepSchedule::release() {
  rows_ = {};
  sums_ = {};
}

SweepRows SweepSchedule::rows_of(Batch batch, std::size_t k) {
  return {batch[k], rows(k).read(), rows(k + 1).write(),
          batch[k].has_impulses() ? masses_ : GrainMasses{}, residual_};
}

void SweepSchedule::sweep_border(Batch batch, std::size_t k) {
  const SweepRows rows = rows_of(batch, k);
  if (!is_tiled()) {
    if (!is_split_) return improve(rows, Zone::whole);
    interior_summed_.order(device_, Stream::main, Stream::urgent);
    const OnStream urgent(device_, Stream::urgent);
    improve(rows, Zone::border);
    border_improved_.record(device_);
    return sum_on_grains(rows, Zone::border);
  }
  on_threads(tiling_.border_threads(), [&](int thread) {
    open(rows, tiling_.part(thread, 0).tiles(), thread);
    close(rows, tiling_.part(thread, 0).tiles(), thread);
  });
}

void SweepSchedule::improve_interior(Batch batch, std::size_t k) {
  const SweepRows rows = rows_of(batch, k);
  if (!is_tiled()) {
    if (!is_split_) return;
    improve(rows, Zone::interior);
    return border_improved_.make_stream_wait();
  }
  on_threads(tiling_.interior_threads(), [&](int thread) {
    if (k == 0) return run_wavefront(batch, thread);
    // The layers that the wavefront had to leave behind catch up.
    for (int layer = 1; layer <= static_cast<int>(k); ++layer) {
      open(rows, tiling_.part(thread, layer).tiles(), thread);
      close(rows, tiling_.part(thread, layer).tiles(), thread);
    }
  });
}

void SweepSchedule::sum_interior(Batch batch, std::size_t k) {
  if (!is_tiled()) sum_on_grains(rows_of(batch, k), is_split_ ? Zone::interior : Zone::whole);
}

void SweepSchedule::join() {
  if (is_split_) border_ended_.order(device_, Stream::urgent, Stream::main);
}

bool SweepSchedule::suits_a_graph() const {
  // An H200 sweeps so many spheres in about the time in which a host launches their kernels.
  constexpr Index most_rows = 60'000;
  static const char* const wish = std::getenv("SCREE_GRAPHS");
  return device_.is_gpu() && !is_split_ && layers_.size() <= most_rows &&
         (wish == nullptr || std::string_view(wish) != "0");
}

void SweepSchedule::improve(const SweepRows& rows, Zone zone) {
  for (ConstraintSet* set : sets_) set->improve(rows, zone);
}

void SweepSchedule::sum_on_grains(const SweepRows& rows, Zone zone) {
  if (zone == Zone::border && border_rows_.empty()) return;
  const ZoneRows chosen{zone == Zone::border ? border_rows_.read() : Span<const Index>{},
                        layers_.read(),
                        {zone == Zone::interior ? Layer::interior : Layer::border, Layer::none}};
  for (ConstraintSet* set : sets_)
    set->sum_on_grains(rows, chosen, sums_.write(), set == sets_.back());
}

template <class Work>
void SweepSchedule::on_threads(int count, const Work& work) {
  if (count == 1) work(0);
  if (count <= 1) return;
  device_.threads().run([&](int thread) {
    if (thread < count) work(thread);
  });
}

/// Clears the sums of the tiles' rows, and sweeps all sets but the last. Unless the tiles are a
/// whole part, those sets must join these rows to no other grain.
void SweepSchedule::open(const SweepRows& rows, IndexRange tiles, int thread) {
  const Span<const IndexRange> own = tiling_.rows_in(tiles);
  run_batches(ClearSums{own, rows.after}, 0, own.size);
  for (std::size_t i = 0; i + 1 < sets_.size(); ++i) {
    if (ends_[i].chosen.size > 0) sets_[i]->sweep_tiles(rows, tiles, thread);
  }
}

/// Sweeps the pairs of spheres, and turns the sums into velocities. The pairs add to the next `lag`
/// tiles, and may read as many earlier ones.
void SweepSchedule::close(const SweepRows& rows, IndexRange tiles, int thread) {
  sets_.back()->sweep_tiles(rows, tiles, thread);
  const Span<const IndexRange> own = tiling_.rows_in(tiles);
  if (rows.sweep.has_impulses()) run_batches(FinishSums{own, rows.masses, rows.after}, 0, own.size);
}

/// At each tick, the k-th sweep opens a tile that the sweep before has no more use for, and closes
/// the one `lag` behind that. It does so in the layers that are deeper than k.
void SweepSchedule::run_wavefront(Batch batch, int thread) {
  const Index lag = tiling_.lag();
  const Index spacing = tiling_.spacing();
  const Index tiles = tiling_.part(thread, 1).tile_count;
  const auto sweeps = static_cast<Index>(batch.size());
  for (Index tick = 0; tick < tiles + sweeps * spacing; ++tick) {
    for (Index k = 0; k < sweeps && k * spacing <= tick; ++k) {
      const SweepRows rows = rows_of(batch, k);
      const Index ahead = tick - k * spacing;
      for (int layer = static_cast<int>(k) + 1; layer <= tiling_.depth(); ++layer) {
        const auto tile = [&, first = tiling_.part(thread, layer).first_tile](Index number) {
          return IndexRange{first + number, first + number + 1};
        };
        if (ahead < tiles) open(rows, tile(ahead), thread);
        if (ahead >= lag && ahead - lag < tiles) close(rows, tile(ahead - lag), thread);
      }
    }
  }
}

}  // namespace scree
