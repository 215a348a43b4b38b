// A scene in motion, on all ranks.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "src/step/averages.hpp"
#include "src/step/balancer.hpp"
#include "src/step/cell.hpp"
#include "src/step/fallen.hpp"
#include "src/step/flow.hpp"
#include "src/step/jam.hpp"
#include "src/step/meters.hpp"
#include "src/step/report.hpp"
#include "src/step/row_sums.hpp"
#include "src/step/sleep/all_contacts.hpp"
#include "src/step/sleep/sleep.hpp"
#include "src/step/solver.hpp"
#include "src/step/step_control.hpp"
#include "src/step/surroundings.hpp"
#include "src/step/tangles.hpp"
#include "src/step/wall_maps.hpp"

namespace scree {

/// Between steps it holds the contacts of the present state, so that the overlap that it reports
/// is measured, not predicted. The constructor and `step` are collective, as is all that measures.
class Simulation {
 public:
  /// The model and the context's parts must outlive it.
  Simulation(const RankContext& context, const Model& model, Origin origin);

  /// Takes a whole step: see clock.hpp. Throws a RunError, on all ranks, if the run cannot go on.
  /// `when_moved` is called before the next step's contacts are found.
  void step(const std::function<void()>& when_moved = {});

  // The coming step is planned from the scene's formulas. If they have changed, call one of these.
  /// Collective.
  void plan_anew();
  /// Collective. Enough if only motors have changed and it `can_step`, and much quicker.
  void command_motors();
  /// In N, and sorted by id. `plan_anew` must follow. Grains no longer sleep.
  void set_grain_forces(const std::vector<GrainForce>& forces);
  /// Tells it that a place is due at the end of the coming step, which must then keep its length.
  void promise_step() { is_step_promised_ = model_.scene.step == 0; }
  [[nodiscard]] bool can_step() const { return !obstacle_; }
  [[nodiscard]] const Joints& joints() const { return joints_; }

  [[nodiscard]] const StepReport& report() const { return report_; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const Periodicity& periodicity() const {
    return interactions_.on_host().periodicity;
  }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// Whether `time.end` or `time.until` has been reached.
  [[nodiscard]] bool is_finished() const;

  /// Collective. After a step: why the run should not go on, if bodies have jammed.
  [[nodiscard]] std::optional<std::string> jam();
  [[nodiscard]] const JamWatch& jam_watch() const { return jam_watch_; }

  [[nodiscard]] const Balance& balance() const { return balancer_.balance(); }
  [[nodiscard]] const std::vector<Inlet>& inlets() const { return flow_.inlets(); }

  /// Brings the report's probes up to date.
  void measure_probes();
  [[nodiscard]] Averages measure() const;
  [[nodiscard]] Tangles measure_tangles() const;
  /// Their means are over the time since the last call.
  [[nodiscard]] std::vector<WallMap> take_wall_maps() { return wall_maps_.take_snapshots(); }
  [[nodiscard]] Fallen measure_fallen(const HostGrains& own) const {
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
  /// By group: whether its table's `active` holds now.
  [[nodiscard]] const std::vector<bool>& active_groups() const {
    return interactions_.active_groups();
  }
  /// This rank's share of the last step's problem, if that is one of the scene's `problem_steps`.
  [[nodiscard]] const std::optional<JacobianRows>& own_problem() const { return problem_; }

  /// Hands all impulses to the grains. With the next three, another simulation can then go on from
  /// here. The last two are collective, and whole only on the root.
  void remember_impulses();
  /// Gives the system back what only a step needs, such as before a large output.
  void release_solver() { solver_.release(); }
  /// Without the grains that are dormant.
  [[nodiscard]] const GrainStore& own_store() const { return bodies_.grains(); }
  [[nodiscard]] SolverState solver_state() const;
  [[nodiscard]] ResumeState resume_state() const;

 private:
  /// Solves the coming step, which may turn out shorter than planned.
  Solution solve_velocities();
  /// Prepares another attempt if this one will not do, and then returns true.
  bool try_again(const Solution& solution, int& retries_left);
  /// The same if it has overloaded grains that are asleep.
  bool wake_for_loads(int& failures);
  /// Adds the loads of the step that has been solved to the maps.
  void map_walls(const Solution& solution);
  void move(const Solution& solution);
  /// Gives the report the mean loads of the parts of a divided step so far.
  void take_means();
  void end_whole_step(double length);
  /// Plans the coming step and finds its contacts, as often as it proves too long for them.
  void plan(bool has_moved);
  [[nodiscard]] double to_newtons() const { return model_.mass_unit / clock_.last_kick(); }
  void advance_joints();
  void count_bonds();
  /// Returns what the grains add to the drift.
  DriftSums diagnose();
  /// Calls `plan(now, next)`, whose error becomes the obstacle.
  void try_to(const std::function<void(Readings, Readings)>& plan);
  /// Sizes the report for the scene.
  void fit_report();
  void apply_forces();
  /// `has_moved` is false if the bodies are where the last contacts were found.
  void find_contacts(bool has_moved);
  void update_contacts(bool is_list_new);
  /// After cells have fallen asleep or woken.
  void regroup();
  void scale_impulses();
  /// Of all grains, asleep or not.
  [[nodiscard]] ContactState all_contacts() const;
  /// Of those in the cells for which `is_wanted` holds. With `of_sleepers` no others count, and the
  /// impulses are forces; without it, those outside the grid count too.
  [[nodiscard]] std::unique_ptr<AllContacts> find_all_contacts(
      const std::function<bool(Index)>& is_wanted, bool of_sleepers = false) const;
  [[nodiscard]] Averages averages_of(const ContactState& contacts) const;
  /// Makes the list from the anchors, for the present cuts.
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
  Flow flow_;
  Meters meters_;
  Interactions interactions_;
  DeformingCell cell_;
  MadeBonds inherited_bonds_;
  Surroundings surroundings_;
  NeighbourList neighbours_;
  ContactFinder finder_;
  /// s: the time for which the contacts' impulses act.
  double impulse_kick_;
  Sleep sleep_;
  mutable std::unique_ptr<AllContacts> all_contacts_;  ///< once a result has asked for them
  Solver solver_;
  JamWatch jam_watch_;
  WallMaps wall_maps_;
  std::optional<JacobianRows> problem_;

  StepReport report_;
  Tally tally_;
  StepReport planned_from_;
  RowSums parts_;  ///< of the whole step so far
  /// Why the next step cannot be taken. It is no error if the run ends first.
  std::exception_ptr obstacle_;
  /// A restored list has the grains that were active then, which a script may have chosen.
  bool is_list_unchecked_ = false;
  bool is_step_promised_ = false;
  bool has_new_grain_forces_ = false;
  bool are_sleepers_mapped_ = false;
};

}  // namespace scree
