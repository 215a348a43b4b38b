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
#include "src/step/sweep_gauge.hpp"

namespace scree {

/// All that is not const is collective.
class Sweeper {
 public:
  /// All of them must outlive it. The last of the `contacts` is that of the pairs of spheres.
  Sweeper(const RankContext& context, const NamedBodies& named, NeighbourList& list,
          const std::vector<ConstraintSet*>& others, std::span<ContactSet* const> contacts);

  [[nodiscard]] std::span<ConstraintSet* const> sets() const { return sets_; }

  /// Lets the sets choose their constraints, lays those out and finds their step lengths. It fills
  /// in what the input lacks.
  void prepare(SolverInput& input, const Duties& duties);
  /// Gives the sets the impulses with which a pass begins. Unless `is_cold`, `apply` must follow.
  void start(Pass pass, bool is_cold);
  /// Lets the bodies feel the impulses as they stand.
  void apply(FrictionModel model);
  /// Runs `count` sweeps of a `kind`, to which it adds the momentum unless they smooth. Only the
  /// last one may measure; with `is_final` it has no momentum. Its measures travel while it ends,
  /// so strays are looked for in the sweep before it.
  SweepMeasures iterate(const Sweep& kind, Momentum& momentum, int count, bool is_final,
                        const GaugeRequest& request = {});
  /// Drops the momentum of the last of those, so that the bodies feel feasible impulses.
  void settle();
  /// Of the impulses and the rows as they stand, without a residual.
  [[nodiscard]] SweepMeasures measure(const GaugeRequest& request);
  /// Of the contacts' impulses on all ranks, with the rows as they stand.
  [[nodiscard]] ImpulseWork work();
  /// m/s: the largest on any rank. See FindLargestLoad.
  [[nodiscard]] double largest_load() { return measure({.of_load = true}).load; }
  /// On any rank: the largest (ω h)² of a spring. The impulses are those of the warm start.
  [[nodiscard]] double largest_phase_squared(const SpringSettings& settings);
  /// On all ranks. See SumSpringWork for the `rows`.
  [[nodiscard]] SpringWork spring_work(Span<const Row> rows, double quantum) const;
  /// Runs the two sweeps of coarse_sums.hpp. `apply` must follow.
  [[nodiscard]] CoarseSums sum_for_coarse(FrictionModel model);

  struct Outcome {
    std::vector<Exerted> on_named;
    SweepMeasures measures;  ///< without a residual
  };
  /// Lets the sets note what a pass has found. It waits once for the device, and once for the other
  /// ranks, in a reduction to which `add_more` may add.
  Outcome store(Pass pass, const GaugeRequest& request = {},
                const std::function<void(Reduction&)>& add_more = {});

  /// The velocity increments of the last sweep.
  [[nodiscard]] Span<const Row> rows() { return schedule_.rows().read(); }
  [[nodiscard]] const NamedImpulses& named_impulses() const { return named_impulses_; }
  /// How many sweeps each tile could have in a row.
  [[nodiscard]] std::size_t tiling_depth() const { return schedule_.depth(); }
  /// Frees its rows until the next step.
  void release() { schedule_.release(); }

 private:
  /// With a request, the last sweep is measured.
  void run(std::span<const Sweep> sweeps, const GaugeRequest* request = nullptr);
  void sweep(SweepSchedule::Batch batch, std::size_t k, const GaugeRequest* request);

  RankContext context_;
  NeighbourList& list_;
  std::vector<ContactSet*> contacts_;
  std::vector<ConstraintSet*> sets_;
  SweepGauge gauge_;
  Reduction measuring_;
  Readback<Screw> totals_;
  SweepSchedule schedule_;
  NamedImpulses named_impulses_;
  Array<float> splitting_factors_;
  Array<std::uint32_t> largest_;
  std::vector<Sweep> planned_;
};

}  // namespace scree
