// Says how well scaled impulses solve a problem, in that problem's own units.
#pragma once

#include "src/methods/iteration.hpp"
#include "src/methods/solve.hpp"

namespace scree {

/// What the tolerance bounds.
enum class Criterion : std::uint8_t { error, residual };

struct Verdict {
  Answer answer;
  /// The lower, the better; infinite if the impulses are not numbers. Unlike the error, it does
  /// not fall just because the impulses grow.
  double badness;
};

class Judge {
 public:
  /// All but the `loads` must outlive it. Those fix the bounds, unless they are empty.
  Judge(const ContactProblem& problem, const Vector& scale, const Task& task, const Vector& loads,
        Criterion criterion);

  [[nodiscard]] Verdict operator()(const Vector& scaled) const;

 private:
  [[nodiscard]] double natural_map(const Answer& answer) const;

  const ContactProblem& problem_;
  const Vector& scale_;
  const Task& task_;
  Criterion criterion_;
  bool is_coulomb_;
  FrictionLaw law_;
};

}  // namespace scree
