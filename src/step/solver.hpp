// The passes of a step over all ranks: restitution, velocities and position correction. Each is a
// projected Jacobi iteration over a list of constraint sets. Other methods get the velocity problem
// as matrices, and a sweep then applies their solution.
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

/// The result of one solve for velocities.
struct Solution {
  enum class Ending : std::uint8_t {
    converged,
    out_of_sweeps,
    diverged,
    left_envelope,  ///< a body is leaving the envelope in which its contacts were found
  };

  Ending ending = Ending::converged;
  int sweeps = 0;
  int divergences = 0;  ///< restarts with a smaller ω
  double residual = 0;
  int sweeps_for_load = 0;     ///< see StoppingRule
  std::optional<double> load;  ///< as `Solver::largest_load`, if it was asked for
  SpringMeasures springs;      ///< zero unless some contacts are elastic
  BondMeasures bonds;
  CellLoad cell;
  Increments increments;  ///< its rows are valid until the next pass
};

/// Non-const members are collective, and take the same decisions on every rank.
class Solver {
 public:
  /// The arguments must outlive this object.
  Solver(const RankContext& context, const Model& model, const NamedBodies& named,
         const Joints& joints, NeighbourList& list, ContactFinder& finder);

  /// Runs the restitution pass, and then the velocity pass.
  Solution solve_velocities(const Rules& rules, const SolveContext& solve_context);
  /// m/s: the largest load on a contact in the last velocity pass. See FindLargestLoad.
  [[nodiscard]] double largest_load() { return sweeper_.largest_load(); }
  /// The trial for a jam: sweeps while the largest load keeps growing, and discards the result. If
  /// it grows throughout, returns the speed at which the worst contact is forced shut; otherwise 0.
  double run_jam_trial(const Rules& rules, const SolveContext& solve_context);
  /// Stores the solved impulses with the contacts. This overwrites an elastic contact's history.
  void keep_impulses();
  Corrections correct_positions();
  /// How many bonds of each table have broken on this rank since the last call.
  [[nodiscard]] std::vector<std::uint64_t> take_broken_bonds() { return bonds_.take_broken(); }

  [[nodiscard]] const Impacts& impacts() const { return impacts_; }
  [[nodiscard]] Impacts& impacts() { return impacts_; }
  /// The bodies as the last velocity pass saw them.
  [[nodiscard]] const SolverBodies& bodies() const { return input_.bodies; }
  /// The reaction of each joint in the step so far.
  [[nodiscard]] const std::vector<Reaction>& reactions() const { return joints_.reactions(); }
  /// This rank's share of the last pass's problem.
  [[nodiscard]] JacobianRows jacobian_rows() const {
    return {describe().first_copies(), joints_.rows()};
  }

  /// Frees the largest arrays until the next step.
  void release();
  /// How many consecutive sweeps each cache tile could take in the last solve.
  [[nodiscard]] std::size_t tiling_depth() const { return sweeper_.tiling_depth(); }

 private:
  /// All contact sets, with the pairs of spheres last.
  [[nodiscard]] std::vector<ContactSet*> list_contact_sets(bool with_bonds);
  [[nodiscard]] std::vector<ConstraintSet*> list_other_sets();
  void prepare(const Rules& rules, const SolveContext& solve_context);
  void find_inverse_inertias(const Rules& rules);
  /// Sets up the position correction. Returns whether there is any overlap to remove.
  bool begin_correction();
  void follow_impacts();
  Solution solve_by_sweeps();
  Solution solve_as_matrices();
  [[nodiscard]] ContactJacobians describe() const;
  void warm_start();
  /// What all sweeps of a pass have in common.
  [[nodiscard]] Sweep kind_of_sweep(Pass pass) const;
  Solution iterate(bool may_give_up);
  /// Applies a coarse correction. It leaves out torques, so among few and loose contacts it may
  /// overshoot. Returns false if it has clearly raised the kinetic energy, which a solve should
  /// lower.
  bool correct_coarsely(int sweeps);
  /// Sweeps from the present impulses. Returns the last residual, or 0 as soon as the largest load
  /// stops growing.
  double residual_if_load_grows();
  /// Scales the warm start down to where it leaves the least kinetic energy. The impulses that
  /// stopped a heavy body in the last step would throw it back, and sweeps are slow to undo that.
  void scale_warm_start();
  [[nodiscard]] bool is_diverging(double residual, double first_residual) const;
  [[nodiscard]] MonitorRequest request(bool of_load, bool of_envelopes) const;
  /// Stores the result of the velocity pass, and completes the solution.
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
  Readback<Screw> joint_correction_;
  Readback<Screw> correcting_;
};

}  // namespace scree
