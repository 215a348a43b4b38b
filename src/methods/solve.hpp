// Runs an iterative method on a contact problem until it meets the tolerance.
#pragma once

#include <functional>

#include "kernels/solve/settings.hpp"
#include "src/methods/history.hpp"

namespace scree {

struct ContactSolution {
  Vector impulses;  ///< within their bounds
  Vector velocity;
  Vector loads;      ///< if the model's bounds are fixed: the frictionless impulses that gave them
  double error = 0;  ///< FCLib's: the natural map ÷ the largest of the norms of q, r and u
  /// As in the kernels: the largest change of a block's impulse ÷ its step length.
  double residual = 0;
  bool is_converged = false;
  int iterations = 0;
  double sweeps = 0;
  int divergences = 0;  ///< restarts with half the ω
};

/// Solves from zero impulses until the `error` meets the tolerance. Failing that, it returns the
/// best iterate.
ContactSolution solve_standalone(const ContactProblem& problem, const SolverSettings& settings,
                                 ConvergenceHistory* history = nullptr);

/// Maps a method's impulses to those that a run would apply: it solves the joints again for the
/// given contact impulses.
using ImpulsePostprocess = std::function<Vector(const Vector&)>;

/// Solves from `guess` until the `residual` meets the tolerance, measured after `postprocess` if
/// there is one. Failing that, it returns the last iterate, so that the next time step can continue
/// from there.
ContactSolution solve_in_run(const ContactProblem& problem, const SolverSettings& settings,
                             const Vector& guess, const ImpulsePostprocess& postprocess);

}  // namespace scree
