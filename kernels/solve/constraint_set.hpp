// The interface between the solver and each kind of constraint. The solver only loops over a list
// of these.
#pragma once

#include <span>

#include "kernels/impact/approach.hpp"
#include "kernels/solve/layers.hpp"
#include "kernels/solve/passes.hpp"
#include "kernels/solve/solver_bodies.hpp"
#include "kernels/solve/tiling.hpp"

namespace scree {

/// The inputs that all sets share in one step.
struct SolverInput {
  Pass pass = Pass::velocity;  ///< or `impact`, in a round of impacts
  Rules rules;
  double last_step = 0;  ///< s
  SolverBodies bodies;
  Method method = Method::accelerated;
  float omega = 1;
  PassSettings passes;
  Vec3d cell_mobility;           ///< see CellServo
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
  GrainMasses masses;            ///< which turn the sums into increments
  Span<std::uint32_t> residual;  ///< the bits of the largest squared residual, if it is measured
};

/// The rows of a zone, on a GPU: those of the candidates that are in the `wanted` layers.
struct ZoneRows {
  Span<const Index> candidates;  ///< empty for all rows
  Span<const std::uint8_t> layers;
  IndexRange wanted;

  [[nodiscard]] SCREE_INLINE Index size() const {
    return candidates.size > 0 ? candidates.size : layers.size;
  }
};

/// The constraints of one kind. A step calls `prepare` and `find_step_lengths`, and then for each
/// pass `warm_start`, the functions of a sweep, and `store`. A sweep waits for nothing and makes no
/// decisions.
class ConstraintSet {
 public:
  virtual ~ConstraintSet() = default;

  /// Chooses this step's constraints, and says which grains they join.
  virtual ContactEnds choose() { return {}; }
  virtual void prepare(const SolverInput& input) = 0;
  /// Called once the bodies' mass-splitting factors are known.
  virtual void find_step_lengths(const SolverInput& /*input*/) {}
  /// Applies the velocity jumps of the impacts, if there were any, before the velocity pass.
  /// `of_named` is the change of each named body's velocity, and `named_lags` its lag.
  virtual void follow(const VelocityJumps& jumps, std::span<const Screw> of_named,
                      std::span<const Screw> named_lags) = 0;
  /// Sets up the position correction from the `rows` of the velocity pass. It raises `is_needed[0]`
  /// if there is anything to correct.
  virtual void set_up_correction(const SolverInput& /*input*/, Span<const Row> /*rows*/,
                                 Span<std::uint32_t> /*is_needed*/) {}
  /// Sets the impulses with which the pass begins, or begins again.
  virtual void warm_start(Pass pass) = 0;

  /// On a CPU: improves the constraints of some tiles, and adds their loads to the grains' rows.
  virtual void sweep_tiles(const SweepRows& /*rows*/, IndexRange /*tiles*/, int /*thread*/) {}
  /// On a GPU: improves the constraints of a zone. A constraint is on the border if it involves any
  /// body other than interior grains and named bodies that are not free.
  virtual void improve(const SweepRows& /*rows*/, Zone /*zone*/) {}
  /// On a GPU: adds their loads to the `sums` of a zone. The last set moves those to the rows.
  virtual void sum_on_grains(const SweepRows& /*rows*/, const ZoneRows& /*zone*/,
                             Span<Row> /*sums*/, bool /*is_last*/) {}
  /// Adds their loads to the fixed-point sums of the free named bodies, or of all.
  virtual void sum_on_named(const Sweep& /*sweep*/, bool /*on_all*/, Span<std::uint64_t> /*sums*/) {
  }
  /// Solves its constraints exactly for these impulses on the named bodies, and adds its own.
  virtual void respond(Array<Screw>& /*impulses*/) {}
  /// Whether it couples every contact to every other. Each sweep must then finish everywhere, with
  /// `end_sweep`, before the next begins.
  [[nodiscard]] virtual bool joins_all() const { return false; }
  virtual void end_sweep() {}

  /// Stores the results of a pass. `on_named` is the impulse of all sets on each free named body
  /// that this rank solves.
  virtual void store(Pass /*pass*/, std::span<const Screw> /*on_named*/) {}
};

}  // namespace scree
