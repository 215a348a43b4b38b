// Who computes what in a sweep, and the rows that hold its results.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/solve/constraint_set.hpp"

namespace scree {

/// Sweeps are run in batches, between which the host may decide something. For each sweep of a
/// batch, in turn, the caller calls `sweep_border`, starts its messages, calls `sweep_interior`,
/// and fills in the rows of ghosts and named bodies.
class SweepSchedule {
 public:
  using Batch = std::span<const Sweep>;

  /// A grain adds up its loads in the order of the `sets`. The last is that of the pairs of
  /// spheres.
  SweepSchedule(Device& device, std::vector<ConstraintSet*> sets);

  /// Lets the sets choose their constraints, and shares those out. `sent` are the rows that are
  /// ghosts elsewhere. It fills in the input's layers and tiling.
  void divide(Span<const Member> members, const RowOrder& order, Span<const Index> sent,
              bool has_messages, SolverInput& input);

  /// The most sweeps in a batch.
  [[nodiscard]] std::size_t depth() const { return is_tiled() ? tiling_.depth() : 1; }
  void sweep_border(Batch batch, std::size_t k);
  void sweep_interior(Batch batch, std::size_t k);
  void end_batch(Batch batch) { turn_ += batch.size(); }

  /// The velocity increments of the grains, and then of the named bodies: as the k-th sweep of a
  /// batch finds them, or as the last batch has left them.
  [[nodiscard]] Array<Row>& rows(std::size_t k = 0) { return rows_[(turn_ + k) % 2]; }
  /// The bits of the largest squared residual since it was last cleared.
  [[nodiscard]] Array<std::uint32_t>& residual() { return residual_; }
  /// Frees its memory until the next step.
  void release();

 private:
  [[nodiscard]] bool is_tiled() const { return device_.backend() == Backend::cpu; }
  [[nodiscard]] SweepRows rows_of(Batch batch, std::size_t k);
  void sum_on_grains(const SweepRows& rows, Share layers);
  template <class Work>
  void on_threads(int count, const Work& work);
  void open(const SweepRows& rows, Share tiles, int thread);
  void close(const SweepRows& rows, Share tiles, int thread);
  void run_wavefront(Batch batch, int thread);

  Device& device_;
  std::vector<ConstraintSet*> sets_;
  std::vector<ContactEnds> ends_;
  GrainMasses masses_;
  bool has_interior_ = false;
  Array<std::uint8_t> layers_;
  Tiling tiling_;
  std::array<Array<Row>, 2> rows_;
  std::size_t turn_ = 0;
  Array<Row> sums_;  ///< on a GPU
  Array<std::uint32_t> residual_;
};

}  // namespace scree
