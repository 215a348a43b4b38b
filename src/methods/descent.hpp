// What the Krylov methods and multigrid share. Each of their steps fixes the friction bounds, which
// leaves an energy to minimise. They solve for its least on the face that a projected gradient step
// would land on, and descend towards the projection of that.
#pragma once

#include <functional>

#include "src/methods/iteration.hpp"

namespace scree {

class Descent {
 public:
  explicit Descent(const Task& task) : task_(task), law_(task.law) {}

  /// Fixes the bounds at these impulses, brings them within, and finds their face.
  void look_from(Vector& impulses);

  /// The face's linear problem is `stiffness` × step = `pull`, in the face's directions.
  [[nodiscard]] const FreeFace& face() const { return face_; }
  [[nodiscard]] const Vector& pull() const { return pull_; }
  [[nodiscard]] Vector stiffness(const Vector& step) const;
  /// The pull ÷ the stiffness of each direction alone.
  [[nodiscard]] const Vector& gradient_step() const { return gradient_step_; }

  /// Returns whether the step could be taken much as it was.
  bool take(const Vector& step, Vector& impulses);
  /// The last move, and W × it.
  [[nodiscard]] const Vector& move() const { return move_; }
  [[nodiscard]] const Vector& change() const { return change_; }

 private:
  Task task_;
  FrictionLaw law_;
  Vector loads_;
  Vector last_shift_;
  Vector impulses_;
  Vector velocity_;
  FreeFace face_;  ///< of the projected gradient step
  Vector gradient_step_;
  Vector pull_;
  Vector move_;
  Vector change_;
  int looks_ = 0;
};

using LinearMap = std::function<Vector(const Vector&)>;

/// The x with the least residual of `matrix` x = `right` in a Krylov space, by conjugate residuals.
/// It stops at `most_steps`, or when that has fallen to a `share`. Both maps must be symmetric.
Vector least_residual(const LinearMap& matrix, const LinearMap& preconditioner, const Vector& right,
                      int most_steps, double share);

}  // namespace scree
