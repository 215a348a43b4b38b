// The projected descent step that the Krylov methods and multigrid share.
//
// Each step holds the friction bounds fixed, which leaves the energy ½ rᵀ W r + qᵀ r to minimise. A
// projected gradient step selects a face: the directions in which the impulses are free to change.
// The method minimises the energy on that face, and moves towards the projection of the result.
#pragma once

#include <functional>

#include "src/methods/iteration.hpp"

namespace scree {

class FaceDescent {
 public:
  explicit FaceDescent(const SolveTask& task) : task_(task), law_(task.law) {}

  /// Fixes the friction bounds from `impulses`, projects the impulses into them, and finds their
  /// face.
  void linearise_at(Vector& impulses);

  /// The linear system on the face is `stiffness`(step) = `right_side`, in the basis of the face's
  /// directions.
  [[nodiscard]] const FreeFace& face() const { return face_; }
  [[nodiscard]] const Vector& right_side() const { return right_side_; }
  [[nodiscard]] Vector stiffness(const Vector& step) const;
  /// The right side ÷ the diagonal stiffness of each direction, 1 + its curvature.
  [[nodiscard]] const Vector& gradient_step() const { return gradient_step_; }

  /// Moves `impulses` by a step in the face's basis, shortening it until the energy falls. Returns
  /// whether the full step was accepted.
  bool take(const Vector& step, Vector& impulses);
  /// The last change of the impulses, and W × that change.
  [[nodiscard]] const Vector& move() const { return move_; }
  [[nodiscard]] const Vector& change() const { return change_; }

 private:
  SolveTask task_;
  FrictionLaw law_;
  Vector loads_;
  Vector last_shift_;
  Vector impulses_;
  Vector velocity_;
  FreeFace face_;  ///< of the projected gradient step
  Vector gradient_step_;
  Vector right_side_;
  Vector move_;
  Vector change_;
  int linearisations_ = 0;
};

using LinearMap = std::function<Vector(const Vector&)>;

/// Solves `matrix` x = `right` by the preconditioned conjugate residual method. It stops after
/// `most_steps`, or when the residual has fallen to `share` of its first value. Both maps must be
/// symmetric.
Vector conjugate_residuals(const LinearMap& matrix, const LinearMap& preconditioner,
                           const Vector& right, int most_steps, double share);

}  // namespace scree
