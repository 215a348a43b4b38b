// Algebraic multigrid. Gauss-Seidel smooths the impulses and finds their face, and V-cycles then
// correct them within that face. So the coarse levels are linear, without bounds.
#include "src/methods/amg_hierarchy.hpp"
#include "src/methods/face_descent.hpp"

namespace scree {
namespace {

class Multigrid final : public Iteration {
 public:
  explicit Multigrid(const SolveTask& task)
      : task_(task), smoother_(begin_gauss_seidel(task.by(Method::pgs))), descent_(task) {
    const Sparse delassus = product(task.problem.jacobian, task.problem.response);
    symmetric_part_ = (delassus + Sparse(delassus.transpose())) / 2;
  }

  void improve(Vector& impulses) override {
    constexpr int smoothing_sweeps = 5;
    constexpr int most_cycles = 10;
    for (int sweep = 0; sweep < smoothing_sweeps; ++sweep) smoother_->improve(impulses);
    descent_.linearise_at(impulses);
    const FreeFace& face = descent_.face();
    const Sparse matrix =
        product(face.directions.transpose(), product(symmetric_part_, face.directions)) +
        diagonal_matrix(face.curvature.array() + shift_);
    const AmgHierarchy hierarchy(matrix);
    const auto times = [&](const Vector& x) -> Vector {
      ++task_.sweeps;
      return matrix * x;
    };
    const auto cycle = [&](const Vector& right) {
      task_.sweeps += 3 * hierarchy.complexity();
      return hierarchy.cycle(right);
    };
    const bool held = descent_.take(
        conjugate_residuals(times, cycle, descent_.right_side(), most_cycles, 0.1), impulses);
    shift_ = clamp(held ? shift_ / 4 : shift_ * 4, 1e-10, 0.1);
  }

  [[nodiscard]] bool is_costly() const override { return true; }

 private:
  SolveTask task_;
  std::unique_ptr<Iteration> smoother_;
  FaceDescent descent_;
  Sparse symmetric_part_;
  /// Added to the diagonal. W is singular, so a right side with a part in its null space would
  /// otherwise give an unbounded step.
  double shift_ = 1e-2;
};

}  // namespace

std::unique_ptr<Iteration> begin_multigrid(const SolveTask& task) {
  return std::make_unique<Multigrid>(task);
}

}  // namespace scree
