// The conjugate projected gradient, and the projected minimal-residual method.
#include "src/methods/face_descent.hpp"

namespace scree {
namespace {

/// After algorithm 2 of Preclik, Iglberger and Rüde, "Iterative Rigid Multibody Dynamics": the
/// gradient and the last move are projected on the face, and made conjugate.
class ConjugateGradient final : public Iteration {
 public:
  explicit ConjugateGradient(const SolveTask& task) : descent_(task) {}

  void improve(Vector& impulses) override {
    descent_.linearise_at(impulses);
    Vector direction = descent_.gradient_step();
    if (has_direction_) {
      const FreeFace& face = descent_.face();
      const Vector last = face.directions.transpose() * descent_.move();
      const Vector image =
          face.directions.transpose() * descent_.change() + face.curvature.cwiseProduct(last);
      const double beta = -direction.dot(image) / last.dot(image);
      if (beta > 0 && beta < infinity) direction += beta * last;
    }
    const double length =
        descent_.right_side().dot(direction) / direction.dot(descent_.stiffness(direction));
    // Along a direction in the null space of W the energy is unbounded, and the length not finite.
    const bool is_finite = std::fabs(length) < infinity;
    has_direction_ = descent_.take(is_finite ? direction * length : direction, impulses);
  }

 private:
  FaceDescent descent_;
  bool has_direction_ = false;
};

/// Each iteration solves the face's linear system by minimal residuals. It gets more inner steps
/// while full steps are accepted, and fewer when they are not.
class MinimalResidual final : public Iteration {
 public:
  explicit MinimalResidual(const SolveTask& task) : descent_(task) {}

  void improve(Vector& impulses) override {
    descent_.linearise_at(impulses);
    const Vector diagonal = descent_.face().curvature.array() + 1;
    const Vector step =
        conjugate_residuals([&](const Vector& x) { return descent_.stiffness(x); },
                            [&](const Vector& x) -> Vector { return x.cwiseQuotient(diagonal); },
                            descent_.right_side(), most_steps_, 0.1);
    const bool held = descent_.take(step, impulses);
    most_steps_ = clamp(held ? most_steps_ + most_steps_ / 2 : most_steps_ / 2, 2, 500);
  }

 private:
  FaceDescent descent_;
  int most_steps_ = 2;
};

}  // namespace

std::unique_ptr<Iteration> begin_conjugate_gradient(const SolveTask& task) {
  return std::make_unique<ConjugateGradient>(task);
}

std::unique_ptr<Iteration> begin_minimal_residual(const SolveTask& task) {
  return std::make_unique<MinimalResidual>(task);
}

}  // namespace scree
