// The projected Jacobi iteration over all ranks: one loop over a list of constraint sets, which
// serves the three passes of a step. Other methods get the same problem as matrices, and a sweep
// then applies what they find.
#pragma once

#include <array>
#include <vector>

#include "kernels/solve/contact_set.hpp"
#include "kernels/solve/momentum.hpp"
#include "kernels/solve/schedule.hpp"
#include "src/step/detection.hpp"
#include "src/step/joints/joint_set.hpp"
#include "src/step/named_impulses.hpp"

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
  Increments increments;  ///< its rows hold until the next pass, but for those of restitution
};

/// All that is not const is collective, and decides alike on every rank.
class Solver {
 public:
  /// All of them must outlive it.
  Solver(const RankContext& context, const Model& model, const NamedBodies& named,
         const Joints& joints, NeighbourList& list, ContactFinder& finder);

  // The three passes, in their order. The first improves the contacts' impulses.
  Solution solve_velocities(const Rules& rules);
  Solution solve_restitution();
  Corrections correct_positions();

  /// What each joint has exerted in the step so far.
  [[nodiscard]] const std::vector<Reaction>& reactions() const { return joints_.reactions(); }
  /// This rank's share of the last pass's problem.
  [[nodiscard]] JacobianRows jacobian_rows() const {
    return {describe().first_copies(), joints_.rows()};
  }

  /// Frees the largest arrays until the next step.
  void release();
  /// How many sweeps each tile of the last solve could have in a row.
  [[nodiscard]] std::size_t tiling_depth() const { return schedule_.depth(); }

 private:
  /// The velocity increments of the last pass.
  [[nodiscard]] const Array<Row>& rows() { return schedule_.rows(); }
  void prepare(const Rules& rules);
  void find_inverse_inertias(const Rules& rules);
  /// Returns whether any rank has work in that pass.
  bool aim(Pass pass);
  Solution solve(Pass pass);
  Solution solve_by_sweeps(Pass pass);
  Solution solve_as_matrices(Pass pass);
  [[nodiscard]] ContactJacobians describe() const;
  void warm_start(Pass pass);
  void apply();
  Solution iterate(Pass pass, bool may_give_up);
  /// Those numbered from `done` + 1 to `end`, of `total`.
  void run_sweeps(Pass pass, Momentum& momentum, int done, int end, int total);
  void run(std::span<const Sweep> sweeps);
  [[nodiscard]] double residual();
  [[nodiscard]] bool is_converged(Pass pass, const Solution& so_far) const;
  [[nodiscard]] bool is_diverging(double residual, double first_residual) const;
  [[nodiscard]] bool has_stray(Pass pass);

  RankContext context_;
  const Model& model_;
  const NamedBodies& named_;
  NeighbourList& list_;
  ContactFinder& finder_;

  JointSet joints_;
  std::array<ManifoldSet, 3> manifolds_;
  ManifoldSet walls_;
  SpherePairSet sphere_pairs_;
  std::vector<ContactSet*> contact_sets_;
  std::vector<ConstraintSet*> sets_;

  SweepSchedule schedule_;
  NamedImpulses named_impulses_;
  SolverInput input_;
  float step_factor_ = 1;
  std::vector<Sweep> planned_;
  Array<float> splitting_factors_;
  Array<Vec3<Vec3f>> inverse_inertias_;
  Array<Row> restitution_rows_;
  Array<std::uint32_t> flag_;
};

}  // namespace scree
