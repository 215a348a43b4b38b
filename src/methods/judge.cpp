#include "src/methods/judge.hpp"

namespace scree {

Judge::Judge(const ContactProblem& problem, const Vector& scale, const Task& task,
             const Vector& loads, Criterion criterion)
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
double Judge::natural_map(const Answer& answer) const {
  Vector point = answer.impulses - answer.velocity;
  for (const RowBlock& block : problem_.blocks) {
    if (is_coulomb_ && block.kind == RowBlock::Kind::contact)
      point[block.row] -= block.friction * block.of(answer.velocity).tail<2>().norm();
  }
  return (answer.impulses - law_.project(point)).norm();
}

Verdict Judge::operator()(const Vector& scaled) const {
  const Vector allowed = task_.law.project(scaled);
  Answer answer{.impulses = allowed.cwiseProduct(scale_)};
  answer.velocity = problem_.velocity(answer.impulses);
  const Vector speeds =
      task_.defect(allowed, answer.velocity.cwiseProduct(scale_)).cwiseQuotient(scale_);
  for (const RowBlock& block : problem_.blocks)
    answer.residual = max(answer.residual, block.of(speeds).norm());
  const double miss = natural_map(answer);
  if (!std::isfinite(scaled.norm() + answer.impulses.norm() + answer.velocity.norm() + miss)) {
    answer.error = answer.residual = infinity;
    return {answer, infinity};
  }

  const double free_speed = problem_.free_velocity.norm();
  answer.error =
      miss == 0 ? 0 : miss / max(free_speed, max(answer.impulses.norm(), answer.velocity.norm()));
  const double tolerance = task_.settings.tolerance;
  if (criterion_ == Criterion::residual) {
    answer.is_converged = answer.residual <= tolerance;
    return {answer, answer.residual};
  }
  // If there is no solution, the impulses grow without bound and make the relative error
  // arbitrarily small. So the residual is tested too.
  answer.is_converged =
      answer.error <= tolerance && answer.residual <= root(tolerance) * free_speed;
  return {answer, miss};
}

}  // namespace scree
