// The order of work in a sweep, over threads or streams, and the rows that hold its results.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/device/selection.hpp"
#include "kernels/solve/constraint_set.hpp"

namespace scree {

/// Sweeps are run in batches, between which the host may decide something. For each sweep of a
/// batch, in turn, the caller calls `sweep_border`, starts its messages, calls `improve_interior`
/// and `sum_interior`, and fills in the rows of ghosts and named bodies.
///
/// A GPU sweeps the border on its urgent stream, where the messages follow it:
///
///     urgent:  improve border ── sum border ── pack, send, receive, unpack ──┬── next sweep
///                            ╲                                               │
///     main:    improve interior ── sum interior ─────────────────────────────┘
///
/// The interior's contacts read only its own rows, so the main stream never waits for a message
/// before it has improved them in the next sweep as well.
class SweepSchedule {
 public:
  using Batch = std::span<const Sweep>;

  /// A grain adds up its loads in the order of the `sets`, of which the pairs of spheres must be
  /// last. A sweep that measures raises `residual[0]` to the bits of its largest squared residual.
  SweepSchedule(Device& device, std::vector<ConstraintSet*> sets, Span<std::uint32_t> residual);

  /// Lets the sets choose their constraints, and divides the rows into border and interior. `sent`
  /// are the rows that are ghosts elsewhere. It fills in the layers, tiling and `is_split` of
  /// `input`.
  void divide(Span<const Member> members, const RowOrder& order, Span<const Index> sent,
              bool has_messages, SolverInput& input);
  /// Waits for the size of the border, if a GPU sweeps it apart. Until then it uses one stream.
  void split(const SolverInput& input);

  /// The most sweeps in a batch.
  [[nodiscard]] std::size_t depth() const { return is_tiled() ? tiling_.depth() : 1; }
  void sweep_border(Batch batch, std::size_t k);
  /// Once this has run, all impulses and the residual are those of sweep `k`.
  void improve_interior(Batch batch, std::size_t k);
  void sum_interior(Batch batch, std::size_t k);
  void end_batch(Batch batch) { turn_ += batch.size(); }
  /// Call after the last batch, so that later work on the main stream sees all rows.
  void join();

  /// The stream for a sweep's messages and named bodies.
  [[nodiscard]] Stream border_stream() const { return is_split_ ? Stream::urgent : Stream::main; }
  /// Whether a GPU would spend more time on launching the kernels of a sweep than on running them.
  [[nodiscard]] bool suits_a_graph() const;

  /// The velocity increments of the grains, and then of the named bodies: as the k-th sweep of a
  /// batch finds them, or as the last batch has left them.
  [[nodiscard]] Array<Row>& rows(std::size_t k = 0) { return rows_[(turn_ + k) % 2]; }
  /// Frees its memory until the next step.
  void release();

 private:
  [[nodiscard]] bool is_tiled() const { return device_.backend() == Backend::cpu; }
  [[nodiscard]] SweepRows rows_of(Batch batch, std::size_t k);
  void improve(const SweepRows& rows, Zone zone);
  void sum_on_grains(const SweepRows& rows, Zone zone);
  template <class Work>
  void on_threads(int count, const Work& work);
  void open(const SweepRows& rows, IndexRange tiles, int thread);
  void close(const SweepRows& rows, IndexRange tiles, int thread);
  void run_wavefront(Batch batch, int thread);

  Device& device_;
  std::vector<ConstraintSet*> sets_;
  std::vector<ContactEnds> ends_;
  GrainMasses masses_;
  Array<std::uint8_t> layers_;
  Tiling tiling_;
  std::array<Array<Row>, 2> rows_;
  std::size_t turn_ = 0;
  Span<std::uint32_t> residual_;

  // On a GPU.
  bool is_split_ = false;  ///< into border and interior
  Array<Row> sums_;
  Array<Index> border_rows_;
  PendingSelection border_selection_;
  Event interior_summed_;
  Event border_improved_;
  Event border_ended_;
};

}  // namespace scree
