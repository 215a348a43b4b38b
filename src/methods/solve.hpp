// Runs a method on a problem until it is solved well enough, and keeps its best answer.
#pragma once

#include "kernels/solve/settings.hpp"
#include "src/methods/history.hpp"

namespace scree {

/// What `tolerance` bounds.
enum class Criterion : std::uint8_t {
  error,     ///< FCLib's: the norm of the natural map ÷ the largest of those of q, r and u
  residual,  ///< the kernels': the largest change of a block's impulse ÷ its step, a speed
};

struct Answer {
  Vector impulses;  ///< within their bounds
  Vector velocity;
  Vector loads;  ///< if the model's bounds are fixed: the frictionless impulses that gave them
  double error = 0;
  double residual = 0;
  bool is_converged = false;
  int iterations = 0;
  double sweeps = 0;
  int divergences = 0;  ///< how often it began again with half the ω
};

Answer solve_contacts(const ContactProblem& problem, const SolverSettings& settings,
                      Criterion criterion, const Vector& guess, History* history = nullptr);

}  // namespace scree
