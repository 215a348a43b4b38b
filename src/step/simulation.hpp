// The state of a running scene and its time step, on all ranks.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "src/step/averages.hpp"
#include "src/step/balancer.hpp"
#include "src/step/cell.hpp"
#include "src/step/external_loads.hpp"
#include "src/step/fallen.hpp"
#include "src/step/inlets_and_sinks.hpp"
#include "src/step/jam.hpp"
#include "src/step/mesh_penetrations.hpp"
#include "src/step/meters.hpp"
#include "src/step/report.hpp"
#include "src/step/row_sums.hpp"
#include "src/step/sleep/all_contacts.hpp"
#include "src/step/sleep/sleep.hpp"
#include "src/step/solver.hpp"
#include "src/step/step_control.hpp"
#include "src/step/wall_maps.hpp"

namespace scree {

/// Between steps it holds the contacts of the present state, so the overlap that it reports is
/// measured, not predicted. The constructor, `step` and all measurements are collective.
class Simulation {
 public:
  /// The model and the context's parts must outlive it.
  Simulation(const RankContext& context, const Model& model, InitialState initial_state);

  /// Takes a whole step: see clock.hpp. Throws a RunError, on all ranks, if the run cannot go on.
  /// `when_moved` is called before the next step's contacts are found.
  void step(const std::function<void()>& when_moved = {});

  // The coming step is planned from the scene's formulas. If they have changed, call one of these.
  /// Collective. Plans the coming step again, and finds its contacts.
  void plan_anew();
  /// Collective. Much quicker, and enough if only motors have changed and `can_step` holds.
  void command_motors();
  /// Sets forces on single grains, in N and sorted by id. `plan_anew` must follow. Any force turns
  /// sleep off.
  void set_grain_forces(const std::vector<GrainForce>& forces);
  /// Keeps the coming step from being shortened, since a script has set a position for its end.
  void promise_step() { is_step_promised_ = model_.scene.step == 0; }
  [[nodiscard]] bool can_step() const { return !pending_error_; }
  [[nodiscard]] const Joints& joints() const { return joints_; }

  [[nodiscard]] const StepReport& report() const { return report_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const Periodicity& periodicity() const {
    return interactions_.on_host().periodicity;
  }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// Whether `time.end` or `time.until` has been reached.
  [[nodiscard]] bool is_finished() const;

  /// Collective. After a step: the error message if bodies have jammed, or else nothing.
  [[nodiscard]] std::optional<std::string> jam();
  [[nodiscard]] const JamDetector& jam_detector() const { return jam_detector_; }

  [[nodiscard]] const Balance& balance() const { return balancer_.balance(); }
  [[nodiscard]] const std::vector<Inlet>& inlets() const { return inlets_and_sinks_.inlets(); }

  /// Brings the report's probes up to date.
  void measure_probes();
  [[nodiscard]] Averages measure() const;
  [[nodiscard]] MeshPenetrations measure_mesh_penetrations() const;
  /// The wall maps, with their means over the time since the last call.
  [[nodiscard]] std::vector<WallMap> take_wall_maps() { return wall_maps_.take_snapshots(); }
  [[nodiscard]] FallenBodies measure_fallen(const HostGrains& own) const {
    return find_fallen(model_, interactions_, bodies_.named(), own.all(), context_.ranks);
  }

  [[nodiscard]] HostGrains own_grains() const;
  // These four are collective.
  [[nodiscard]] std::vector<TouchingPair> own_touching_pairs() const;
  [[nodiscard]] std::vector<ForceLink> own_force_links() const;
  [[nodiscard]] std::vector<LoadedPair> own_loaded_pairs() const;
  /// In the order of `own_grains`: the sum of the normal forces on each, in N.
  [[nodiscard]] std::vector<float> own_normal_forces() const;
  [[nodiscard]] const NeighbourList& neighbour_list() const { return neighbours_; }
  [[nodiscard]] const Sleep& sleep() const { return sleep_; }
  [[nodiscard]] const Solver& solver() const { return solver_; }
  /// For each group, whether its table's `active` holds at present.
  [[nodiscard]] const std::vector<bool>& active_groups() const {
    return interactions_.active_groups();
  }
  /// This rank's share of the last step's problem, if that is one of the scene's `problem_steps`.
  [[nodiscard]] const std::optional<JacobianRows>& own_problem() const { return problem_; }

  /// Stores all impulses with the grains. Then `own_store`, `solver_state` and `resume_state`
  /// suffice for a restart. The last two are collective, and complete only on the root.
  void cache_impulses();
  /// Frees the memory that only a step needs, for example before a large output.
  void release_solver() { solver_.release(); }
  /// This rank's grains, except the dormant ones.
  [[nodiscard]] const GrainStore& own_store() const { return bodies_.grains(); }
  [[nodiscard]] SolverState solver_state() const;
  [[nodiscard]] ResumeState resume_state() const;

 private:
  /// Solves the coming step, which may turn out shorter than planned.
  Solution solve_velocities();
  /// If the solution must be rejected, prepares another attempt and returns true.
  bool try_again(const Solution& solution, int& retries_left);
  /// If the solution overloads sleeping grains, wakes them for another attempt and returns true.
  bool wake_for_loads(int& failures);
  /// Adds the loads of the solved step to the wall maps.
  void map_walls(const Solution& solution);
  void move(const Solution& solution);
  /// Puts into the report the mean loads over the substeps so far.
  void take_means();
  void end_whole_step(double length);
  /// Plans the coming step and finds its contacts. Repeats with a shorter step if they move too
  /// far.
  void plan(bool has_moved);
  [[nodiscard]] double to_newtons() const { return model_.mass_unit / clock_.last_kick(); }
  void advance_joints();
  void count_bonds();
  /// Checks the bodies and fills in the report. Returns the sums for the neighbour list's drift.
  DriftSums diagnose();
  /// Calls `plan(now, next)`, and keeps any RunError to be thrown by the next step.
  void plan_or_defer_error(const std::function<void(Readings, Readings)>& plan);
  /// Sizes the report for the scene.
  void fit_report();
  void apply_forces();
  /// `has_moved` is false if the bodies are where the last contacts were found.
  void find_contacts(bool has_moved);
  void update_contacts(bool is_list_new);
  /// Rebuilds the neighbour list and the contacts after cells have fallen asleep or woken.
  void regroup();
  void scale_impulses();
  /// The contacts of all grains, asleep or not.
  [[nodiscard]] ContactState all_contacts() const;
  /// Finds the contacts of the grains in the sleep cells for which `is_wanted` holds, and of those
  /// outside the grid. With `of_sleepers` it takes only sleepers, and gives forces for impulses.
  [[nodiscard]] std::unique_ptr<AllContacts> find_all_contacts(
      const std::function<bool(Index)>& is_wanted, bool of_sleepers = false) const;
  [[nodiscard]] Averages averages_of(const ContactState& contacts) const;
  /// Reproduces the neighbour list from the anchors for the present cuts, and finds its contacts.
  void restore_contacts();
  void rebalance();
  void note_contacts();
  void note_overlap(double overlap);
  void count_sweeps(const Solution& solution);

  RankContext context_;
  const Model& model_;
  Cuts cuts_;
  Balancer balancer_;

  Clock clock_;
  StepControl control_;
  BodyStore bodies_;
  Joints joints_;
  InletsAndSinks inlets_and_sinks_;
  Meters meters_;
  Interactions interactions_;
  DeformingCell cell_;
  MadeBonds inherited_bonds_;
  ExternalLoads external_loads_;
  NeighbourList neighbours_;
  ContactFinder finder_;
  /// s: the time for which the contacts' impulses act.
  double impulse_kick_;
  Sleep sleep_;
  mutable std::unique_ptr<AllContacts> all_contacts_;  ///< cached once an output has asked for them
  Solver solver_;
  JamDetector jam_detector_;
  WallMaps wall_maps_;
  std::optional<JacobianRows> problem_;

  StepReport report_;
  Tally tally_;
  StepReport planned_from_;
  RowSums parts_;  ///< sums over the substeps of the whole step so far
  /// The error that prevents the next step. It is deferred, since the run may end first.
  std::exception_ptr pending_error_;
  /// Set until a restored list has been checked. It has the grains that were active at the
  /// checkpoint, which a script may have chosen.
  bool is_list_unchecked_ = false;
  bool is_step_promised_ = false;
  bool has_new_grain_forces_ = false;
  bool are_sleepers_mapped_ = false;
};

}  // namespace scree
