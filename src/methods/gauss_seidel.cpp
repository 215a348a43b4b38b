// Projected Gauss-Seidel: updates each block in turn, using the latest impulses of all others.
#include <algorithm>

#include "src/methods/iteration.hpp"
#include "src/methods/subsolvers.hpp"

namespace scree {
namespace {

class GaussSeidel final : public Iteration {
 public:
  explicit GaussSeidel(const SolveTask& task)
      : task_(task), diagonal_blocks_(task.problem.blocks.size()) {
    std::ranges::transform(
        task.problem.blocks, diagonal_blocks_.begin(),
        [&](const RowBlock& block) { return task.problem.diagonal_block(block); });
  }

  void improve(Vector& impulses) override {
    if (left_.size() == 0 || left_ != impulses) motion_ = task_.problem.response * impulses;
    for (std::size_t i = 0; i < diagonal_blocks_.size(); ++i) relax(i, impulses);
    ++task_.sweeps;
    if (task_.settings.symmetric) {
      for (std::size_t i = diagonal_blocks_.size(); i-- > 0;) relax(i, impulses);
      ++task_.sweeps;
    }
    // The bodies' velocities are recomputed every 64 iterations, so that rounding does not
    // accumulate.
    left_ = ++count_ % 64 == 0 ? Vector() : impulses;
  }

 private:
  void relax(std::size_t i, Vector& impulses) {
    const ContactProblem& problem = task_.problem;
    const SolverSettings& settings = task_.settings;
    const RowBlock& block = problem.blocks[i];
    BlockProblem one{task_.law,
                     block,
                     task_.law.load_on(block, impulses),
                     diagonal_blocks_[i],
                     block.of(impulses),
                     block.of(problem.free_velocity)};
    for (int k = 0; k < block.size(); ++k)
      one.velocity[k] += problem.jacobian.row(block.row + k).dot(motion_);
    const Eigen::Vector3d next = improved_by(settings.subsolver, one, settings.omega);
    const Eigen::Vector3d kept = next + (1 - settings.lambda) * (one.impulse - next);
    block.put(kept, impulses);
    for (int k = 0; k < block.size(); ++k) {
      const double step = kept[k] - one.impulse[k];
      if (step != 0) motion_ += step * problem.response.col(block.row + k);
    }
  }

  SolveTask task_;
  std::vector<Eigen::Matrix3d> diagonal_blocks_;
  Vector motion_;  ///< the change of the bodies' velocities, `response` × the impulses
  Vector left_;    ///< the impulses behind `motion_`; multigrid changes them between sweeps
  int count_ = 0;
};

}  // namespace

std::unique_ptr<Iteration> begin_gauss_seidel(const SolveTask& task) {
  return std::make_unique<GaussSeidel>(task);
}

}  // namespace scree
