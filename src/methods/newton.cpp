// The semismooth Newton method on r − P(r − u), inside a proximal-point iteration.
//
// W is singular wherever contacts are redundant, and plain Newton steps then fail. So the steps use
// the regularised velocity u + σ (r − c), where the centre c is the last solution of such a
// problem. σ falls while these problems are easy to solve, and rises when they are not.
#include "src/methods/iteration.hpp"
#include "src/methods/sparse_lu.hpp"

namespace scree {
namespace {

class Newton final : public Iteration {
 public:
  explicit Newton(const SolveTask& task) : task_(task), jacobian_(task.problem.jacobian) {}

  void improve(Vector& impulses) override {
    const Vector velocity = task_.velocity(impulses);
    update_regularisation(impulses, velocity);
    const Vector stiffened = velocity + sigma_ * (impulses - centre_);
    const Vector defect = task_.defect(impulses, stiffened);
    const Vector step = newton_step(task_.law.face_at(impulses - stiffened), defect);
    const Vector change = task_.change(step) + sigma_ * step;

    // A non-monotone line search: the defect may rise a little, as it must where many contacts
    // change their state at once.
    ++steps_;
    for (const double length : {1.0, 1 / 2.0, 1 / 4.0, 1 / 8.0, 1 / 16.0, 1 / 32.0}) {
      const Vector next = impulses + length * step;
      if (!(task_.defect(next, stiffened + length * change).norm() < 1.5 * defect.norm())) continue;
      impulses = next;
      return;
    }
    steps_ = patience;
    if (sigma_ == 1) impulses -= defect / 4;  // σ is at its limit, so take a Jacobi step
  }

  [[nodiscard]] bool is_costly() const override { return true; }
  [[nodiscard]] bool may_stray() const override { return true; }

 private:
  static constexpr int patience = 8;  ///< the most Newton steps about one centre

  /// Moves the centre and adjusts σ, once the regularised problem is solved or out of steps.
  void update_regularisation(const Vector& impulses, const Vector& velocity) {
    if (centre_.size() == 0) {
      centre_ = impulses;
      return;
    }
    const Vector held_back = sigma_ * (impulses - centre_);
    const bool is_solved = task_.defect(impulses, velocity + held_back).norm() <=
                           0.5 * task_.defect(impulses, velocity).norm();
    if (is_solved) {
      sigma_ = max(sigma_ / (steps_ <= 2 ? 10 : 3), 1e-10);
    } else if (steps_ >= patience) {
      sigma_ = min(sigma_ * 10, 1.0);
    } else {
      return;
    }
    centre_ = impulses;
    steps_ = 0;
  }

  /// With D the derivative of P and B = 1 − (1 − σ) D, it solves (B + D W) step = −defect. B is
  /// inverted block by block, which leaves a system in the bodies' velocities.
  [[nodiscard]] Vector newton_step(const FreeFace& face, const Vector& defect) const {
    const Sparse& response = task_.problem.response;
    // B⁻¹ D. A load's row is free wherever its column has growth, and there B is σ.
    const Vector weights = (face.curvature.array() + sigma_).inverse();
    const Sparse answer =
        product(face.directions * weights.asDiagonal(), face.directions.transpose()) +
        growth_of(face) / sigma_;
    const Vector alone = -(defect + (1 - sigma_) * (answer * defect));
    const Sparse coupling = product(answer, jacobian_);
    const SparseLuFactors factors(product(response, coupling) +
                                  diagonal_matrix(Vector::Ones(response.rows())));
    if (factors.is_singular()) return -defect / 4;
    return alone - coupling * factors.solve(response * alone);
  }

  [[nodiscard]] Sparse growth_of(const FreeFace& face) const {
    Triplets entries;
    for (const RowBlock& block : task_.problem.blocks) {
      for (int row = block.row; row < block.row + block.size(); ++row) {
        if (face.growth[row] != 0) entries.emplace_back(row, block.load_row, face.growth[row]);
      }
    }
    return sparse_of(face.growth.size(), face.growth.size(), entries);
  }

  SolveTask task_;
  Sparse jacobian_;
  Vector centre_;
  double sigma_ = 1e-2;
  int steps_ = 0;  ///< since the centre moved
};

}  // namespace

std::unique_ptr<Iteration> begin_newton(const SolveTask& task) {
  return std::make_unique<Newton>(task);
}

}  // namespace scree
