// What the solver knows of a kind of constraint. It loops over a list of these, and over nothing
// else.
#pragma once

#include <span>

#include "kernels/impact/approach.hpp"
#include "kernels/solve/layers.hpp"
#include "kernels/solve/passes.hpp"
#include "kernels/solve/solver_bodies.hpp"
#include "kernels/solve/tiling.hpp"

namespace scree {

/// What is the same for all sets in one step.
struct SolverInput {
  Pass pass = Pass::velocity;  ///< or `impact`, for a round of those
  Rules rules;
  double last_step = 0;  ///< s
  SolverBodies bodies;
  Method method = Method::accelerated;
  float omega = 1;
  PassSettings passes;
  Vec3d cell_yield;              ///< see CellServo
  bool has_free_bodies = false;  ///< on this rank
  bool has_sleepers = false;
  Span<const std::uint8_t> layers;
  const Tiling* tiling = nullptr;  ///< on a CPU
  bool is_split = false;           ///< whether a GPU sweeps the border apart from the interior
};

/// What one sweep reads and writes.
struct SweepRows {
  Sweep sweep;
  Span<const Row> before;        ///< the velocity increments of the sweep before
  Span<Row> after;               ///< sums the loads, and then holds the new increments
  GrainMasses masses;            ///< which turn the one into the other
  Span<std::uint32_t> residual;  ///< the bits of the largest squared one, if the sweep measures
};

/// The rows of a zone, on a GPU: those of the candidates that are in the `wanted` layers.
struct ZoneRows {
  Span<const Index> candidates;  ///< empty for all rows
  Span<const std::uint8_t> layers;
  Share wanted;

  [[nodiscard]] SCREE_INLINE Index size() const {
    return candidates.size > 0 ? candidates.size : layers.size;
  }
};

/// A step calls `prepare` and `find_step_lengths`, and then for each pass `warm_start`, the members
/// of a sweep, and `store`. A sweep waits for nothing and decides nothing.
class ConstraintSet {
 public:
  virtual ~ConstraintSet() = default;

  /// Chooses this step's constraints, and says which grains they join.
  virtual ContactEnds choose() { return {}; }
  virtual void prepare(const SolverInput& input) = 0;
  /// Once the bodies' splitting factors are known.
  virtual void find_step_lengths(const SolverInput& /*input*/) {}
  /// Between the impacts, if there were any, and the velocity pass. `of_named` is the change of
  /// each named body's velocity, and `named_lags` its lag.
  virtual void follow(const Kinks& kinks, std::span<const Screw> of_named,
                      std::span<const Screw> named_lags) = 0;
  /// From the `rows` of the velocity pass. It raises `is_needed[0]` if there is work to do.
  virtual void aim_correction(const SolverInput& /*input*/, Span<const Row> /*rows*/,
                              Span<std::uint32_t> /*is_needed*/) {}
  /// Sets the impulses with which the pass begins, or begins again.
  virtual void warm_start(Pass pass) = 0;

  /// On a CPU: improves the constraints of some tiles, and adds their loads to the grains' rows.
  virtual void sweep_tiles(const SweepRows& /*rows*/, Share /*tiles*/, int /*thread*/) {}
  /// On a GPU: improves those of a zone. The border's are all that read or load any body but the
  /// interior's grains and named bodies that are not free.
  virtual void improve(const SweepRows& /*rows*/, Zone /*zone*/) {}
  /// On a GPU: adds their loads to the `sums` of a zone. The last set moves those to the rows.
  virtual void sum_on_grains(const SweepRows& /*rows*/, const ZoneRows& /*zone*/,
                             Span<Row> /*sums*/, bool /*is_last*/) {}
  /// Adds their loads to the fixed-point sums of the free named bodies, or of all.
  virtual void sum_on_named(const Sweep& /*sweep*/, bool /*on_all*/, Span<std::uint64_t> /*sums*/) {
  }
  /// Adds its exact answer to the impulses on the named bodies.
  virtual void respond(Array<Screw>& /*impulses*/) {}
  /// Whether it joins every contact to every other. Each sweep must then end everywhere, with
  /// `end_sweep`, before the next begins.
  [[nodiscard]] virtual bool joins_all() const { return false; }
  virtual void end_sweep() {}

  /// Notes what a pass has found. `on_named` is the impulse of all sets on each free named body
  /// that this rank solves.
  virtual void store(Pass /*pass*/, std::span<const Screw> /*on_named*/) {}
};

}  // namespace scree
