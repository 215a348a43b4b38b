// A scene in motion, on all ranks.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "src/results/report.hpp"
#include "src/step/averages.hpp"
#include "src/step/balancer.hpp"
#include "src/step/contact_solver.hpp"
#include "src/step/fallen.hpp"
#include "src/step/flow.hpp"
#include "src/step/impulse_memory.hpp"

namespace scree {

/// Between steps it holds the contacts of the present state, so that the overlap that it reports
/// is measured, not predicted. The constructor and `step` are collective, as is all that measures.
class Simulation {
 public:
  /// The model and the workplace's parts must outlive it.
  Simulation(const Workplace& workplace, const Model& model, Origin origin);

  /// Throws a RunError, on all ranks, if the run cannot go on.
  void step();

  // The coming step is planned from the scene's formulas. If they have changed, call one of these.
  /// Collective.
  void plan_anew();
  /// Enough if only motors have changed and it `can_step`, and much quicker.
  void command_motors();
  [[nodiscard]] bool can_step() const { return !obstacle_; }
  [[nodiscard]] const Joints& joints() const { return joints_; }

  [[nodiscard]] const StepReport& report() const { return report_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// Whether `time.end` or `time.until` has been reached.
  [[nodiscard]] bool is_finished() const;

  [[nodiscard]] const Balance& balance() const { return balancer_.balance(); }
  [[nodiscard]] const std::vector<Inlet>& inlets() const { return flow_.inlets(); }

  /// Brings the report's probes up to date.
  void measure_probes();
  [[nodiscard]] Averages measure() const;
  [[nodiscard]] Fallen measure_fallen(const HostGrains& own) const {
    return find_fallen(model_, interactions_, named_, own.all(), workplace_.ranks);
  }

  [[nodiscard]] HostGrains own_grains() const { return {workplace_.device, store_}; }
  [[nodiscard]] std::vector<TouchingPair> own_touching_pairs() const;
  [[nodiscard]] std::vector<ForceLink> own_force_links() const;
  [[nodiscard]] std::vector<LoadedPair> own_loaded_pairs() const;
  /// Collective. In the order of `own_grains`: the sum of the normal forces on each, in N.
  [[nodiscard]] std::vector<float> own_normal_forces() const;
  /// By group: whether its table's `active` holds now.
  [[nodiscard]] const std::vector<bool>& active_groups() const {
    return interactions_.active_groups();
  }
  /// This rank's share of the last step's problem, if that is one of the scene's `problem_steps`.
  [[nodiscard]] const std::optional<Ties>& own_problem() const { return problem_; }

  // With these three, another simulation can go on from here. `legacy` is collective.
  [[nodiscard]] const GrainStore& own_store() const { return store_; }
  [[nodiscard]] Legacy legacy() const;
  [[nodiscard]] Moment moment() const;

 private:
  /// What the solve for velocities has found.
  struct Solved {
    std::unique_ptr<ContactSolver> solver;
    Impulses impulses;
    std::vector<Exerted> on_named;
    std::vector<Reaction> reactions;
  };

  [[nodiscard]] bool keeps_problem() const {
    return model_.scene.problem_steps.contains(report_.step + 1);
  }
  Solved solve_velocities();
  void widen_envelopes(const Solved& solved);
  void integrate(Solved& solved);
  void keep_grains_in_order();
  void survey();
  void migrate_grains();
  void prepare_next_step();
  /// Calls `plan(now, next)`, whose error becomes the obstacle.
  void try_to(const std::function<void(Readings, Readings)>& plan);
  void plan_motions();
  void detect();
  void rebalance();
  [[noreturn]] void fail_for(BodyId id, Index group) const;

  Workplace workplace_;
  const Model& model_;
  Cuts cuts_;
  Balancer balancer_;
  Detector detector_;
  Halo halo_;

  GrainStore store_;
  NamedBodies named_;
  Joints joints_;
  JointSolver joint_solver_;
  ImpulseMemory memory_;
  Flow flow_;
  Interactions interactions_;
  Detection detection_;
  std::optional<Ties> problem_;

  StepReport report_;
  Tally tally_;
  StepReport planned_from_;
  /// Why the next step cannot be taken. It is no error if the run ends first.
  std::exception_ptr obstacle_;
};

}  // namespace scree
