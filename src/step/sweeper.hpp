// Runs Jacobi sweeps over a list of constraint sets, on all ranks.
#pragma once

#include <functional>
#include <vector>

#include "kernels/solve/coarse_sums.hpp"
#include "kernels/solve/contact_set.hpp"
#include "kernels/solve/momentum.hpp"
#include "kernels/solve/schedule.hpp"
#include "src/step/increments.hpp"
#include "src/step/named_impulses.hpp"
#include "src/step/neighbour_list.hpp"
#include "src/step/sweep_monitor.hpp"

namespace scree {

/// Non-const members are collective.
class Sweeper {
 public:
  /// The arguments must outlive this object. The last of `contacts` is the set of sphere pairs.
  Sweeper(const RankContext& context, const NamedBodies& named, NeighbourList& list,
          const std::vector<ConstraintSet*>& others, std::span<ContactSet* const> contacts);

  [[nodiscard]] std::span<ConstraintSet* const> sets() const { return sets_; }

  /// Has the sets select and lay out their constraints, and finds the mass-splitting factors and
  /// step lengths. Fills in the remaining fields of `input`.
  void prepare(SolverInput& input, const MechanismAssignment& assignment);
  /// Gives the sets the impulses with which a pass begins. Unless `is_cold`, `apply` must follow.
  void start(Pass pass, bool is_cold);
  /// Computes the velocity increments from the present impulses, without improving them.
  void apply(FrictionModel model);
  /// Runs `count` sweeps of a `kind`, with momentum unless `kind.keep_trial` is set. Only the last
  /// may measure; with `is_final` it has no momentum. The reduction overlaps the end of that sweep,
  /// so envelopes are checked against the sweep before it.
  SweepMeasures iterate(const Sweep& kind, Momentum& momentum, int count, bool is_final,
                        const MonitorRequest& request = {});
  /// Removes the momentum of the last sweep, so that the velocities come from feasible impulses.
  void settle();
  /// Measures the present impulses and velocity increments, without a residual.
  [[nodiscard]] SweepMeasures measure(const MonitorRequest& request);
  /// The work of the contacts' impulses on all ranks, at the present velocity increments.
  [[nodiscard]] ImpulseWork work();
  /// m/s: the largest load on any rank. See FindLargestLoad.
  [[nodiscard]] double largest_load() { return measure({.of_load = true}).load; }
  /// The largest (ω h)² of a spring on any rank, at the impulses of the warm start.
  [[nodiscard]] double largest_phase_squared(const SpringSettings& settings);
  /// The work of the elastic contacts on all ranks. See SumSpringWork for `rows`.
  [[nodiscard]] SpringWork spring_work(Span<const Row> rows, double quantum) const;
  /// Runs the two sweeps of coarse_sums.hpp. `apply` must follow.
  [[nodiscard]] CoarseSums sum_for_coarse(FrictionModel model);

  struct Outcome {
    std::vector<BodyImpulse> on_named;
    SweepMeasures measures;  ///< without a residual
  };
  /// Has the sets store the result of a pass. It waits once for the device, and once for a
  /// reduction over the ranks, to which `add_more` may add values.
  Outcome store(Pass pass, const MonitorRequest& request = {},
                const std::function<void(Reduction&)>& add_more = {});

  /// The velocity increments of the last sweep.
  [[nodiscard]] Span<const Row> rows() { return schedule_.rows().read(); }
  [[nodiscard]] const NamedImpulses& named_impulses() const { return named_impulses_; }
  /// How many consecutive sweeps each cache tile could take.
  [[nodiscard]] std::size_t tiling_depth() const { return schedule_.depth(); }
  /// Frees its rows until the next step.
  void release() { schedule_.release(); }

 private:
  /// With a request, the last sweep is measured.
  void run(std::span<const Sweep> sweeps, const MonitorRequest* request = nullptr);
  void sweep(SweepSchedule::Batch batch, std::size_t k, const MonitorRequest* request);

  RankContext context_;
  NeighbourList& list_;
  std::vector<ContactSet*> contacts_;
  std::vector<ConstraintSet*> sets_;
  SweepMonitor monitor_;
  Reduction measuring_;
  Readback<Screw> totals_;
  SweepSchedule schedule_;
  NamedImpulses named_impulses_;
  Array<float> splitting_factors_;
  Array<std::uint32_t> largest_;
  std::vector<Sweep> planned_;
};

}  // namespace scree
