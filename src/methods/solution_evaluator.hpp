// Measures how well scaled impulses solve a problem, in the units of the unscaled problem.
#pragma once

#include "src/methods/iteration.hpp"
#include "src/methods/solve.hpp"

namespace scree {

/// Which measure of a `ContactSolution` the tolerance applies to.
enum class Criterion : std::uint8_t { error, residual };

struct SolutionEvaluation {
  ContactSolution solution;
  /// The merit function: lower is better, and it is infinite if the impulses are not finite. Unlike
  /// the relative error, it does not fall just because the impulses grow.
  double merit;
};

class SolutionEvaluator {
 public:
  /// The problem, scale and task must outlive it. `loads` fix the friction bounds, unless they are
  /// empty.
  SolutionEvaluator(const ContactProblem& problem, const Vector& scale, const SolveTask& task,
                    const Vector& loads, Criterion criterion);

  [[nodiscard]] SolutionEvaluation operator()(const Vector& scaled) const;

 private:
  [[nodiscard]] double natural_map(const ContactSolution& solution) const;

  const ContactProblem& problem_;
  const Vector& scale_;
  const SolveTask& task_;
  Criterion criterion_;
  bool is_coulomb_;
  FrictionLaw law_;
};

}  // namespace scree
