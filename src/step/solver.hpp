// The passes of a step over all ranks: impacts, velocities and position correction. Each is a
// projected Jacobi iteration over a list of constraint sets. Other methods get the velocities'
// problem as matrices, and a sweep then applies what they find.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "src/step/bonding.hpp"
#include "src/step/coarse_correction.hpp"
#include "src/step/detection.hpp"
#include "src/step/elasticity.hpp"
#include "src/step/impacts.hpp"
#include "src/step/joints/joint_set.hpp"
#include "src/step/stopping_rule.hpp"

namespace scree {

struct Solution {
  enum class Ending : std::uint8_t {
    converged,
    out_of_sweeps,
    diverged,
    left_envelope,  ///< a body is leaving the envelope in which its contacts were found
  };

  Ending ending = Ending::converged;
  int sweeps = 0;
  int divergences = 0;  ///< how often it began again with a smaller ω
  double residual = 0;
  int sweeps_for_load = 0;     ///< see StoppingRule
  std::optional<double> load;  ///< as `Solver::largest_load`, if it was asked for
  SpringMeasures springs;      ///< zero unless some contacts are elastic
  BondMeasures bonds;
  CellLoad cell;
  Increments increments;  ///< its rows hold until the next pass
};

/// All that is not const is collective, and decides alike on every rank.
class Solver {
 public:
  /// All of them must outlive it.
  Solver(const RankContext& context, const Model& model, const NamedBodies& named,
         const Joints& joints, NeighbourList& list, ContactFinder& finder);

  /// Resolves the impacts, and then improves the contacts' impulses.
  Solution solve_velocities(const Rules& rules, const Circumstances& circumstances);
  /// m/s: the largest load on a contact in the last velocity pass. See FindLargestLoad.
  [[nodiscard]] double largest_load() { return sweeper_.largest_load(); }
  /// Sweeps on for as long as the largest load keeps growing, and keeps nothing. If it never ends,
  /// this is the speed at which the worst contact is forced shut; otherwise 0.
  double squeezing_speed(const Rules& rules, const Circumstances& circumstances);
  /// Leaves the impulses with the contacts. An elastic contact's history is gone after that.
  void keep_impulses();
  Corrections correct_positions();
  /// How many bonds of each table have broken on this rank since the last call.
  [[nodiscard]] std::vector<std::uint64_t> take_broken_bonds() { return bonds_.take_broken(); }

  [[nodiscard]] const Impacts& impacts() const { return impacts_; }
  [[nodiscard]] Impacts& impacts() { return impacts_; }
  /// As the last velocity pass saw them.
  [[nodiscard]] const SolverBodies& bodies() const { return input_.bodies; }
  /// What each joint has exerted in the step so far.
  [[nodiscard]] const std::vector<Reaction>& reactions() const { return joints_.reactions(); }
  /// This rank's share of the last pass's problem.
  [[nodiscard]] JacobianRows jacobian_rows() const {
    return {describe().first_copies(), joints_.rows()};
  }

  /// Frees the largest arrays until the next step.
  void release();
  /// How many sweeps each tile of the last solve could have in a row.
  [[nodiscard]] std::size_t tiling_depth() const { return sweeper_.tiling_depth(); }

 private:
  /// The pairs of spheres are the last.
  [[nodiscard]] std::vector<ContactSet*> list_contact_sets(bool with_bonds);
  [[nodiscard]] std::vector<ConstraintSet*> list_other_sets();
  void prepare(const Rules& rules, const Circumstances& circumstances);
  void find_inverse_inertias(const Rules& rules);
  /// Returns whether there is any overlap to remove.
  bool begin_correction();
  void follow_impacts();
  Solution solve_by_sweeps();
  Solution solve_as_matrices();
  [[nodiscard]] ContactJacobians describe() const;
  void warm_start();
  /// What all sweeps of a pass have in common.
  [[nodiscard]] Sweep kind_of_sweep(Pass pass) const;
  Solution iterate(bool may_give_up);
  /// Its model leaves out torques, so among few and loose contacts it may overshoot. Returns false
  /// if it has clearly raised the kinetic energy, which a solve should lower.
  bool correct_coarsely(int sweeps);
  /// Sweeps from the impulses as they stand. 0 as soon as the largest load has stopped growing.
  double residual_if_load_grows();
  /// The impulses that stopped a body in the last step would throw it back in this one, and sweeps
  /// are slow to undo that if it is heavy. So this scales them to where the energy is least.
  void restrain_warm_start();
  [[nodiscard]] bool is_diverging(double residual, double first_residual) const;
  [[nodiscard]] GaugeRequest request(bool of_load, bool of_strays) const;
  /// Stores the velocity pass, and adds to the solution what that finds.
  void conclude(Solution& solution, bool wants_load);

  RankContext context_;
  const Model& model_;
  const NamedBodies& named_;
  NeighbourList& list_;
  ContactFinder& finder_;

  JointSet joints_;
  std::array<ManifoldSet, 3> manifolds_;
  ManifoldSet walls_;
  SpherePairSet sphere_pairs_;
  BondSet bonds_;
  std::vector<ContactSet*> contact_sets_;  ///< with the bonds, if the scene has any
  std::optional<CellSet> cell_;
  Sweeper sweeper_;
  Impacts impacts_;
  Elasticity elasticity_;
  Bonding bonding_;
  CoarseCorrection coarse_;

  bool is_stackable_;
  SolverInput input_;
  std::optional<StoppingRule> rule_;
  int sweeps_ = 0;  ///< of the last velocity pass
  float step_factor_ = 1;
  Array<Vec3<Vec3f>> inverse_inertias_;
  Array<std::uint32_t> needs_correction_;
  Readback<std::uint32_t> needs_correction_on_host_;
  Readback<Screw> closing_;
  Readback<Screw> correcting_;
};

}  // namespace scree
