#include "src/methods/solution_evaluator.hpp"

namespace scree {

SolutionEvaluator::SolutionEvaluator(const ContactProblem& problem, const Vector& scale,
                                     const SolveTask& task, const Vector& loads,
                                     Criterion criterion)
    : problem_(problem),
      scale_(scale),
      task_(task),
      criterion_(criterion),
      is_coulomb_(task.settings.friction_model == FrictionModel::coulomb),
      law_(FrictionLaw(problem.blocks,
                       is_coulomb_ ? FrictionModel::relaxed : task.settings.friction_model,
                       task.settings.facets)
               .fixed_at(loads)) {}

/// The norm of the natural map r − P(r − u). For Coulomb friction, De Saxcé's term μ |uₜ| is added
/// to the normal velocity, so that P is the nearest point of the cone.
double SolutionEvaluator::natural_map(const ContactSolution& solution) const {
  Vector point = solution.impulses - solution.velocity;
  for (const RowBlock& block : problem_.blocks) {
    if (is_coulomb_ && block.kind == RowBlock::Kind::contact)
      point[block.row] -= block.friction * block.of(solution.velocity).tail<2>().norm();
  }
  return (solution.impulses - law_.project(point)).norm();
}

SolutionEvaluation SolutionEvaluator::operator()(const Vector& scaled) const {
  const Vector allowed = task_.law.project(scaled);
  ContactSolution solution{.impulses = allowed.cwiseProduct(scale_)};
  solution.velocity = problem_.velocity(solution.impulses);
  const Vector speeds =
      task_.defect(allowed, solution.velocity.cwiseProduct(scale_)).cwiseQuotient(scale_);
  for (const RowBlock& block : problem_.blocks)
    solution.residual = max(solution.residual, block.of(speeds).norm());
  const double miss = natural_map(solution);
  if (!std::isfinite(scaled.norm() + solution.impulses.norm() + solution.velocity.norm() + miss)) {
    solution.error = solution.residual = infinity;
    return {solution, infinity};
  }

  const double free_speed = problem_.free_velocity.norm();
  solution.error =
      miss == 0 ? 0
                : miss / max(free_speed, max(solution.impulses.norm(), solution.velocity.norm()));
  const double tolerance = task_.settings.tolerance;
  if (criterion_ == Criterion::residual) {
    solution.is_converged = solution.residual <= tolerance;
    return {solution, solution.residual};
  }
  // If there is no solution, the impulses grow without bound and make the relative error
  // arbitrarily small. So the residual is tested too.
  solution.is_converged =
      solution.error <= tolerance && solution.residual <= root(tolerance) * free_speed;
  return {solution, miss};
}

}  // namespace scree
