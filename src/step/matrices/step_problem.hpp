// Assembles a step's Jacobian rows into one matrix problem, in SI units.
#pragma once

#include "src/methods/contact_problem.hpp"
#include "src/step/matrices/jacobian_rows.hpp"

namespace scree {

/// `problem.jacobian` is the Jacobian. Its columns are each body's degrees of freedom, along the
/// world's axes and about its own principal ones, and then one for each compliant joint row.
/// Cohesion is added to the normal impulses, so that none of them is negative.
struct StepProblem {
  /// The masses in `jacobian` are in units of `mass_unit`.
  StepProblem(const JacobianRows& jacobian, double mass_unit);

  ContactProblem problem;
  Vector inverse_masses;  ///< of each column
  Vector impulses;        ///< the rows' present impulses
};

/// Copies a solution of that problem to the contacts' impulses.
void take_impulses(const Vector& impulses, double mass_unit,
                   std::vector<ContactJacobian>& contacts);

/// Returns `impulses` with the joint rows' entries replaced by those of `joints`.
Vector with_joint_impulses(Vector impulses, double mass_unit,
                           const std::vector<JointJacobian>& joints);

}  // namespace scree
