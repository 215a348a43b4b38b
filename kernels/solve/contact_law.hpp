// What a sweep does at one contact. `Real` is a float on a GPU and a SIMD batch on the CPU.
//
// Impulses are in world axes and act on end a; end b gets the opposite. Velocities are increments
// on those that the bodies would have untouched, which is why floats are enough.
#pragma once

#include <type_traits>

#include "kernels/bodies/grain.hpp"
#include "kernels/solve/projections.hpp"
#include "kernels/solve/settings.hpp"

namespace scree {

/// A sphere's change of velocity and of spin (angular velocity × radius), or the impulse and the
/// moment ÷ radius that cause them. A touch has no spin: its velocity is that of its point.
struct alignas(32) Row {
  Vec3f linear;
  float unused = 0;
  Vec3f spin;
  float also_unused = 0;
};

/// How much more a solid sphere's surface yields to a tangential impulse than to a normal one.
inline constexpr float spin_mobility = 1 / sphere_inertia_factor;
inline constexpr float tangent_mobility = 1 + spin_mobility;

template <class Real>
struct Constraint {
  Vec3<Real> normal;  ///< from b towards a
  Vec3<Real> bias;    ///< the relative velocity if untouched, plus what an open gap allows
  Real step;          ///< the normal impulse with which a sweep answers a unit of velocity
  Real friction;
};

template <class Real>
struct Iterate {
  Vec3<Real> impulse;
  Vec3<Real> trial;  ///< the impulse carried further by momentum: what the bodies feel
};

/// What is the same for all contacts in one sweep.
struct Sweep {
  enum class Action : std::uint8_t {
    apply,    ///< only lets the bodies feel the impulses, without momentum
    iterate,  ///< improves the impulses first
    measure,  ///< iterates, and finds the residual
  };

  Action action = Action::apply;
  FrictionModel model = FrictionModel::coulomb;
  float step_factor = 1;
  float tangent_ratio = 1;  ///< the tangential step ÷ the normal one
  float momentum = 0;       ///< negative to smooth
  float unfelt = 0;         ///< the momentum that a trial leaves out ÷ that which it has
  bool keep_trial = false;  ///< whether the trial becomes the impulse, as smoothing wants
};

/// The impulse with all its momentum, from which a sweep takes its step.
template <class Real>
SCREE_INLINE Vec3<Real> carried_on(const Iterate<Real>& iterate, const Sweep& sweep) {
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

/// One step against the velocity, and the projection onto the impulses that friction allows.
template <FrictionModel model, class Real>
SCREE_INLINE Vec3<Real> improved(const Constraint<Real>& contact, const Vec3<Real>& trial,
                                 const Vec3<Real>& velocity, const Sweep& sweep) {
  const Real zero{};
  const Real step = contact.step * sweep.step_factor;
  const Real normal_trial = dot(trial, contact.normal);
  const Real normal_velocity = dot(velocity, contact.normal);
  Real normal_impulse = normal_trial - step * normal_velocity;
  if constexpr (model == FrictionModel::none) return contact.normal * max(zero, normal_impulse);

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
  return contact.normal * normal_impulse + tangent * share;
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

/// Takes `impulse` as the next iterate, and carries the trial beyond it.
template <class Real>
SCREE_INLINE void advance(Iterate<Real>& iterate, const Vec3<Real>& impulse, const Sweep& sweep) {
  iterate.trial = impulse + (impulse - iterate.impulse) * sweep.momentum;
  const auto kept = [&](Real trial, Real plain) { return sweep.keep_trial ? trial : plain; };
  iterate.impulse = {kept(iterate.trial.x, impulse.x), kept(iterate.trial.y, impulse.y),
                     kept(iterate.trial.z, impulse.z)};
}

/// The push: a cold, frictionless solve whose velocities move bodies and are then forgotten.
struct Push {
  static constexpr float gain = 0.5F;  ///< the share of an overlap that one step removes
  float dead_band = 0;  ///< ÷ the step: overlaps below it stay, so heaps do not creep

  /// The normal bias of a contact, from its `overlap` at the start ÷ the step and its solved
  /// `linear` velocity increment. It is negative where there is something to push.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real bias(const Vec3<Real>& normal, const Vec3<Real>& solved_bias,
                                       Real overlap, const Vec3<Real>& linear) const {
    const Real end_gap = dot(normal, solved_bias + linear) - overlap;
    return end_gap > 0 ? end_gap : gain * min(end_gap + dead_band, Real{});
  }
};

}  // namespace scree
