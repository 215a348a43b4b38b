// Runs a method on a problem until it is solved well enough.
#pragma once

#include <functional>

#include "kernels/solve/settings.hpp"
#include "src/methods/history.hpp"

namespace scree {

struct Answer {
  Vector impulses;  ///< within their bounds
  Vector velocity;
  Vector loads;      ///< if the model's bounds are fixed: the frictionless impulses that gave them
  double error = 0;  ///< FCLib's: the natural map ÷ the largest of the norms of q, r and u
  double residual = 0;  ///< the kernels': the largest change of a block's impulse ÷ its step
  bool is_converged = false;
  int iterations = 0;
  double sweeps = 0;
  int divergences = 0;  ///< how often it began again with half the ω
};

/// From no impulses to the tolerance as an error, or else to the best answer on the way.
Answer solve_alone(const ContactProblem& problem, const SolverSettings& settings,
                   History* history = nullptr);

/// What a run makes of the impulses that it is given: its joints answer those of the contacts anew.
using Aftermath = std::function<Vector(const Vector&)>;

/// To the tolerance as a residual, which is that of the `aftermath` if there is one. Short of that,
/// it gives the last answer, so that the next step can go on from there.
Answer solve_in_run(const ContactProblem& problem, const SolverSettings& settings,
                    const Vector& guess, const Aftermath& aftermath);

}  // namespace scree
