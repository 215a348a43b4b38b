// A step's Jacobian rows as one problem of matrices, in SI units.
#pragma once

#include "src/methods/contact_problem.hpp"
#include "src/step/matrices/jacobian_rows.hpp"

namespace scree {

/// `reading` is the Jacobian. Its columns are the ways in which each body can move, along the
/// world's axes and about its own principal ones, and then one for each joint row that yields.
/// Cohesion is added to the normal impulses, so that none of them pulls.
struct StepProblem {
  /// The rows have their masses in `mass_unit`.
  StepProblem(const JacobianRows& jacobian, double mass_unit);

  ContactProblem problem;
  Vector inverse_masses;  ///< of each column
  Vector impulses;        ///< those of the rows
};

/// Gives the contacts the impulses that solve that problem.
void take_impulses(const Vector& impulses, double mass_unit,
                   std::vector<ContactJacobian>& contacts);

/// The other way, for the joints' rows.
Vector with_joint_impulses(Vector impulses, double mass_unit,
                           const std::vector<JointJacobian>& joints);

}  // namespace scree
