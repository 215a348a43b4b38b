// What a scene may choose about the contact solver.
#pragma once

#include <cstdint>

#include "kernels/math/scalar.hpp"

namespace scree {

/// A solve that diverges restarts with shorter step lengths, but gives up at this count.
constexpr int most_divergences = 8;

enum class Method : std::uint8_t { accelerated, pgj, pgs, cpg, minres, newton, amg, automatic };

enum class FrictionModel : std::uint8_t {
  coulomb,
  relaxed,
  none,
  box,
  pyramid,
  prism,
  polyhedral,
  cylinder,
};

/// How Gauss-Seidel treats one contact.
enum class Subsolver : std::uint8_t { scalar, block, tangent, enumeration, lemke };

/// When the friction bounds are updated from the normal impulses.
enum class BoundUpdate : std::uint8_t { continuous, outer };

template <class Choice, class... Others>
bool is_among(Choice choice, Others... others) {
  return ((choice == others) || ...);
}

/// Removes overlap within the velocity solve, as Tasora and Anitescu do. It is off by default.
struct Stabilisation {
  float factor = 0;         ///< K: the share of an overlap that a step removes
  float clamp = HUGE_VALF;  ///< A, m/s: the fastest that it does so

  /// The speed at which a contact may close, from its gap ÷ the step.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real allowance(Real gap) const {
    return gap > 0 ? gap : max(factor * gap, Real{} - clamp);
  }
};

struct SolverSettings {
  Method method = Method::accelerated;
  FrictionModel friction_model = FrictionModel::coulomb;
  /// Whether the sweeps are chosen to hold `max_overlap`. Then `iterations` is unused, `tolerance`
  /// only ends them early, and a `push_iterations` or `damping` below 0 is chosen too.
  bool chooses_sweeps = false;
  double max_overlap = 0.005;  ///< ÷ the smallest radius
  int iterations = 500;        ///< velocity sweeps a step, at most
  int min_iterations = 1;
  int push_iterations = 10;  ///< sweeps of the position correction; 0 turns it off
  double tolerance = 0;      ///< m/s; 0 runs every sweep
  double omega = 1.3;        ///< scales each contact's step
  double lambda = 1;         ///< the share of a new impulse that replaces the old one
  double damping = 1;        ///< the share of the momentum at which velocities are evaluated
  double margin = 0;         ///< m: bodies at rest that are closer than this get a contact
  bool warm_start = true;
  bool sleep = false;  ///< whether grains at rest may be left out of the work
  Stabilisation stabilisation;

  Subsolver subsolver = Subsolver::scalar;
  bool symmetric = false;  ///< whether each Gauss-Seidel sweep is followed by one backwards
  int facets = 8;          ///< of a polygon that stands in for the friction disc
  BoundUpdate bounds = BoundUpdate::continuous;

  [[nodiscard]] bool is_jacobi() const {
    return is_among(method, Method::accelerated, Method::pgj);
  }
  [[nodiscard]] bool has_omega() const { return is_jacobi() || method == Method::pgs; }
  /// Whether an iteration costs no more than a few sweeps.
  [[nodiscard]] bool is_sweeping() const { return has_omega() || method == Method::cpg; }
  /// Whether the kernels can solve with these settings. If not, a step's problem is assembled as
  /// matrices, and solved on one core.
  [[nodiscard]] bool is_for_kernels() const {
    return is_jacobi() &&
           is_among(friction_model, FrictionModel::coulomb, FrictionModel::relaxed,
                    FrictionModel::none) &&
           bounds == BoundUpdate::continuous;
  }
};

inline SolverSettings usual_settings(Method method, FrictionModel model) {
  SolverSettings settings{method, model};
  // The papers' Jacobi iteration does not split a body's mass among its contacts.
  if (method != Method::accelerated) settings.omega = method == Method::pgj ? 0.2 : 1;
  if (model == FrictionModel::relaxed) settings.subsolver = Subsolver::block;
  return settings;
}

}  // namespace scree
