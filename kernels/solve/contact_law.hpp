// What a sweep does at one contact. `Real` is a float on a GPU and a SIMD batch on the CPU.
//
// Impulses are in world axes and act on end a; end b gets the opposite. Velocities are increments
// on those of free flight, which is why floats are enough.
#pragma once

#include <type_traits>

#include "kernels/bodies/grain.hpp"
#include "kernels/solve/projections.hpp"
#include "kernels/solve/settings.hpp"

namespace scree {

/// A body's change of velocity and of spin (angular velocity × radius), or the impulse and the
/// moment ÷ radius that cause them. A named body's radius counts as 1 m.
struct alignas(32) Row {
  Vec3f linear;
  float unused = 0;
  Vec3f spin;
  float also_unused = 0;
};

/// A Row for each lane.
template <class Real>
struct RowLanes {
  Vec3<Real> linear;
  Vec3<Real> spin;
};

/// The Rows of a contact's two ends.
template <class Real>
struct RowPair {
  RowLanes<Real> a;
  RowLanes<Real> b;
};

/// A solid sphere's inverse mass at its surface ÷ that at its centre: the part due to spin, and the
/// whole for a tangential impulse.
inline constexpr float spin_mobility = 1 / sphere_inertia_factor;
inline constexpr float tangent_mobility = 1 + spin_mobility;

/// The constants of one contact point during a pass.
template <class Real>
struct Constraint {
  Vec3<Real> normal;  ///< from b towards a
  Vec3<Real> bias;    ///< q: the relative velocity of free flight, plus what an open gap allows
  Real step;          ///< the step length: the change of normal impulse for a unit of velocity
  Real friction;
};

/// The unknown impulse of one contact point.
template <class Real>
struct Iterate {
  Vec3<Real> impulse;
  Vec3<Real> trial;  ///< the impulse extrapolated by momentum, which acts on the bodies
};

/// The parameters that all contacts share in one sweep.
struct Sweep {
  enum class Action : std::uint8_t {
    apply,    ///< only applies the impulses to the bodies, without momentum
    iterate,  ///< improves the impulses first
    measure,  ///< iterates, and finds the residual
    // These two leave the impulses alone, and fill the rows with the sums of mass_splitting.hpp.
    sum_normals,
    sum_products,
    // These two fill them with the sums of coarse_sums.hpp.
    sum_forces,
    sum_stresses,
  };

  Action action = Action::apply;
  FrictionModel model = FrictionModel::coulomb;
  float step_factor = 1;
  float tangent_ratio = 1;    ///< the tangential step ÷ the normal one
  float momentum = 0;         ///< negative to smooth
  float unfelt = 0;           ///< the momentum left out of a trial ÷ that included in it
  bool keep_trial = false;    ///< whether the trial becomes the impulse, for smoothing
  bool skips_extras = false;  ///< whether to leave out cohesion, turning and elasticity
  bool holds_normal = false;  ///< whether to improve only the friction

  [[nodiscard]] SCREE_INLINE bool improves() const {
    return action == Action::iterate || action == Action::measure;
  }
  [[nodiscard]] SCREE_INLINE bool has_impulses() const { return action <= Action::measure; }
  [[nodiscard]] SCREE_INLINE bool is_coarse() const { return action >= Action::sum_forces; }
};

/// The impulse extrapolated by the full momentum, γ + β Δ, from which a sweep takes its step.
template <class Real>
SCREE_INLINE Vec3<Real> extrapolated(const Iterate<Real>& iterate, const Sweep& sweep) {
  return iterate.trial + (iterate.trial - iterate.impulse) * sweep.unfelt;
}

/// Calls `work` with the model as a constant that templates can take.
template <class Work>
void with_model(FrictionModel model, const Work& work) {
  using enum FrictionModel;
  switch (model) {
    case relaxed:
      return work(std::integral_constant<FrictionModel, relaxed>{});
    case none:
      return work(std::integral_constant<FrictionModel, none>{});
    default:  // the impulses of other models are only applied, and that is alike for all
      return work(std::integral_constant<FrictionModel, coulomb>{});
  }
}

/// The velocity of a's surface against b's, from the difference of their velocities and the sum of
/// their spins.
template <FrictionModel model, class Real>
SCREE_INLINE Vec3<Real> slip(const Constraint<Real>& contact, const Vec3<Real>& linear,
                             const Vec3<Real>& spin) {
  if constexpr (model == FrictionModel::none) return contact.bias + linear;
  return contact.bias + linear + cross(contact.normal, spin);
}

/// The moment ÷ radius of an impulse, which is the same for both spheres.
template <class Real>
SCREE_INLINE Vec3<Real> moment_of(const Vec3<Real>& impulse, const Vec3<Real>& normal) {
  return cross(impulse, normal);
}

template <class Real>
struct ProjectedImpulse {
  Vec3<Real> whole;
  Real normal;  ///< its part along the normal, which is not negative
};

/// The projected update P(γ − s w): a step against the velocity, and the projection onto the
/// impulses that friction allows.
template <FrictionModel model, class Real>
SCREE_INLINE ProjectedImpulse<Real> improved(const Constraint<Real>& contact,
                                             const Vec3<Real>& trial, const Vec3<Real>& velocity,
                                             const Sweep& sweep) {
  const Real zero{};
  const Real step = contact.step * sweep.step_factor;
  const Real normal_trial = dot(trial, contact.normal);
  const Real normal_velocity = dot(velocity, contact.normal);
  Real normal_impulse = normal_trial - (sweep.holds_normal ? zero : step) * normal_velocity;
  if constexpr (model == FrictionModel::none) {
    normal_impulse = max(zero, normal_impulse);
    return {contact.normal * normal_impulse, normal_impulse};
  }

  const Real tangent_step = step * sweep.tangent_ratio;
  const Vec3<Real> tangent = trial - velocity * tangent_step -
                             contact.normal * (normal_trial - normal_velocity * tangent_step);
  const Real tangent_size = root(dot(tangent, tangent) + 1e-30F);
  if constexpr (model == FrictionModel::relaxed) {
    normal_impulse =
        lifted_onto_cone(normal_impulse, tangent_size, contact.friction, sweep.tangent_ratio);
  }
  normal_impulse = max(zero, normal_impulse);
  const Real share = share_within(contact.friction * normal_impulse, tangent_size);
  return {contact.normal * normal_impulse + tangent * share, normal_impulse};
}

/// The square of a contact's residual: its change of impulse ÷ its step, a speed.
template <class Real>
SCREE_INLINE Real residual_squared(const Constraint<Real>& contact, const Vec3<Real>& change,
                                   const Sweep& sweep) {
  const Vec3<Real> speed = change * (1.0F / (contact.step * sweep.step_factor));
  const Real normal = dot(speed, contact.normal);
  const Vec3<Real> tangent = (speed - contact.normal * normal) * (1 / sweep.tangent_ratio);
  return normal * normal + dot(tangent, tangent);
}

/// Takes `impulse` as the next iterate, and extrapolates the trial beyond it.
template <class Real>
SCREE_INLINE void advance(Iterate<Real>& iterate, const Vec3<Real>& impulse, const Sweep& sweep) {
  iterate.trial = impulse + (impulse - iterate.impulse) * sweep.momentum;
  const auto kept = [&](Real trial, Real plain) { return sweep.keep_trial ? trial : plain; };
  iterate.impulse = {kept(iterate.trial.x, impulse.x), kept(iterate.trial.y, impulse.y),
                     kept(iterate.trial.z, impulse.z)};
}

/// The lever arms: from each end's centre to the contact, ÷ that end's radius.
template <class Real>
struct LeverArms {
  Vec3<Real> a;
  Vec3<Real> b;

  /// The velocity of a's surface relative to b's.
  [[nodiscard]] SCREE_INLINE Vec3<Real> velocity(const RowPair<Real>& rows) const {
    return (rows.a.linear + cross(rows.a.spin, a)) - (rows.b.linear + cross(rows.b.spin, b));
  }
};

/// Resistance to rolling and spinning. Its velocity is the relative angular velocity × the reduced
/// radius, and its impulse the torque ÷ that radius, so that they are measured like any other.
template <class Real>
struct TurningConstraint {
  Vec3<Real> bias;
  Real step;
  Real ratio_a;  ///< the reduced radius ÷ that of each end
  Real ratio_b;
  Real rolling;
  Real spinning;

  [[nodiscard]] SCREE_INLINE Vec3<Real> velocity(const RowPair<Real>& rows) const {
    return rows.a.spin * ratio_a - rows.b.spin * ratio_b;
  }

  /// One step against the velocity, and the projection onto what `load` allows.
  [[nodiscard]] SCREE_INLINE Vec3<Real> improved(const Vec3<Real>& trial,
                                                 const Vec3<Real>& velocity,
                                                 const Vec3<Real>& normal, Real load,
                                                 const Sweep& sweep) const {
    const Vec3<Real> wanted = trial - velocity * (step * sweep.step_factor);
    const Real about_normal = dot(wanted, normal);
    const Vec3<Real> across = wanted - normal * about_normal;
    const Real share = share_within(rolling * load, root(dot(across, across) + 1e-30F));
    return normal * clamp(about_normal, -spinning * load, spinning * load) + across * share;
  }
};

}  // namespace scree
