// Hertz and Mindlin's elastic contact, as a spring in series with a rigid one.
//
// With the overlap δ, the normal force is K δ^(3/2) − c u, where K = 4/3 E* √R and the dashpot is
// c = ζ √(5 m K √δ). The tangential force changes by 8 G* √(R δ) for each unit of slip, up to
// Coulomb's bound. The last step's impulse is all the history that a contact needs.
//
// A step takes the force at the fraction θ of its length. θ is 0 where the step resolves the
// contact's own vibration, which is the leapfrog scheme and keeps energy. It nears 1 where it does
// not, which is backward Euler and stable at any step. docs/theory/elastic.md derives the rest.
//
// Here an overlap is divided by the step, and a force is the impulse that it gives in the step.
#pragma once

#include "kernels/math/cube_root.hpp"
#include "kernels/math/select.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// The elastic parameters and state of one contact point.
template <class Real>
struct Spring {
  Real stiffness;  ///< K; 0 if the contact is rigid
  Real shear;      ///< the tangential stiffness ÷ the normal one
  Real damping;    ///< c ÷ δ^(1/4)
  Real mass;       ///< the reduced mass
  /// The velocity of a's surface relative to b's in the last step, plus the jumps of this step's
  /// impacts once they are resolved.
  Vec3<Real> velocity;
  Real phase_squared;  ///< (ω h)², ω being a bound on the contact's own frequency
  Real overlap;        ///< the elastic part of the overlap at the start of the step

  [[nodiscard]] SCREE_INLINE auto is_elastic() const { return stiffness > 0; }
  [[nodiscard]] SCREE_INLINE Real dashpot(Real depth) const { return damping * root(root(depth)); }
  /// 1 − θ, for a step that is `step` times as long as this one.
  [[nodiscard]] SCREE_INLINE Real explicit_share(float step = 1) const {
    return 1 / max(phase_squared * square(step), Real{} + 1);
  }
  /// The overlap under a force. 0 if it is rigid.
  [[nodiscard]] SCREE_INLINE Real overlap_under(Real force) const {
    return is_elastic() && force > 0 ? square(cube_root(force / stiffness)) : Real{};
  }
  /// The fastest impact that the step resolves. A lone impact at the speed u lasts 3.21
  /// (m / K)^(2/5) u^(−1/5), which above this speed is under eight steps.
  [[nodiscard]] SCREE_INLINE Real fastest_resolved() const {
    return is_elastic() ? 0.0104F * square(mass / stiffness) : Real{};
  }
};

/// The parameters that all springs share in one step.
struct SpringSettings {
  float last_step = 1;   ///< the last step ÷ this one
  float fall_speed = 0;  ///< the speed that gravity adds in a step
  float radius = 0;      ///< the smallest radius ÷ the step
  /// Whether the sweeps are enough for forces to follow overlaps. With fewer that would feed an
  /// oscillation, so forces then follow only the changes of overlap.
  bool is_exact = false;

  /// How much of the overlap `depth` is elastic, after a step with this force and speed of parting.
  /// The rest is an error, which the position correction removes so that it never becomes energy.
  /// `step` is that step's length ÷ this one's.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real elastic_part(const Spring<Real>& spring, Real depth, Real force,
                                               Real parting, float step) const {
    const Real of_spring = force + spring.dashpot(depth) * max(parting, Real{});
    const Real known =
        is_exact
            ? 1.5F * spring.overlap_under(of_spring + 3 * fall_speed * spring.mass) + 1e-5F * radius
            : spring.overlap_under(of_spring);
    const Real not_yet_felt = spring.explicit_share(step) * step * max(-parting, Real{});
    return spring.is_elastic() ? min(depth, known + not_yet_felt) : Real{};
  }

  /// The tangent stiffness that a step uses, taken at the deepest overlap to be expected. Too high
  /// a value only adds damping, so it errs that way where the load is not known.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real slope(const Spring<Real>& spring, Real gap, Real force,
                                        Real parting) const {
    const Real usual = Real{} + 0.002F * radius;
    const Real loaded = spring.overlap_under(force + fall_speed * spring.mass);
    const Real least = is_exact ? (force > 0 ? loaded : usual) : max(loaded, usual);
    // After a longer step the impulse reaches back into that one, but the change of force does not.
    const float share = min(2 / (1 + last_step), 1.0F);
    return 1.5F * share * spring.stiffness * root(max(-gap - min(parting, Real{}), least));
  }
};

/// A spring as the sweeps read it. With the impulse γ and the step length s, a sweep replaces the
/// velocity u of a rigid contact by (1 − ρ) u + ρ (γ − γ₀) ÷ s. Here γ₀ is the impulse at u = 0,
/// and the softness ρ is between 0 and 1.
template <class Real>
struct Compliance {
  Real normal;      ///< the normal softness ρ
  Real tangent;     ///< the tangential softness ρ
  Vec3<Real> rest;  ///< ρ γ₀ ÷ s

  [[nodiscard]] SCREE_INLINE Vec3<Real> applied(const Constraint<Real>& contact,
                                                const Vec3<Real>& impulse,
                                                const Vec3<Real>& velocity) const {
    const Vec3<Real> load = impulse * (1 / contact.step);
    const Real along = dot(velocity, contact.normal);
    const Real load_along = dot(load, contact.normal);
    const Real across_as_normal = tangent * (tangent_mobility * load_along - along);
    return velocity + (load * tangent_mobility - velocity) * tangent - rest +
           contact.normal * (normal * (load_along - along) - across_as_normal);
  }
};

/// A spring's compliance in this step. `last` is the last step's impulse, and `slope` comes from
/// `SpringSettings::slope`.
template <class Real>
SCREE_INLINE Compliance<Real> compliance_of(const Spring<Real>& spring,
                                            const Constraint<Real>& contact, const Vec3<Real>& last,
                                            Real slope, float last_step) {
  const Vec3<Real>& normal = contact.normal;
  const Real depth = spring.overlap;
  const Real early = spring.explicit_share();
  const Real parting = dot(spring.velocity, normal);

  // The dashpot acts on the mean of the two steps' velocities, or nearer the new one as θ grows.
  // It rises steeply from the first touch, so its first step takes its integral from there.
  const Real midway = depth - parting / 2;
  const Real dashpot =
      depth > 0 && last_step < Real{} + 1.5F && depth <= -parting * min(last_step, 1.0F)
          ? 0.8F * spring.dashpot(midway) * midway / -parting
          : spring.dashpot(depth);
  const Real of_last = spring.explicit_share(max(last_step, 1.0F)) / 2;
  const Real force = spring.stiffness * depth * root(depth) - dashpot * parting * of_last;
  const Real normal_slope = (1 - early) * slope + dashpot * (1 - of_last);

  // A contact area that shrinks releases its share of the tangential force.
  const Real behind = spring.explicit_share(last_step) * last_step;
  const Real before = max(depth + behind * parting, Real{});
  const Real kept = before > depth ? root(depth / before) : Real{} + 1;
  const Real slope_then = 1.5F * spring.stiffness * root((depth + before) / 2);
  const Vec3<Real> slip = spring.velocity - normal * parting;
  const Vec3<Real> friction =
      (last - normal * dot(last, normal)) * kept - slip * (spring.shear * slope_then * behind);

  const Real tangent_step = contact.step / tangent_mobility;
  const Real zero{};
  const Real along = spring.is_elastic() ? 1 / (contact.step + normal_slope) : zero;
  const Real across =
      spring.is_elastic() ? 1 / (tangent_step + (1 - early) * spring.shear * slope) : zero;
  return {along * contact.step, across * tangent_step,
          normal * (along * force) + friction * across};
}

}  // namespace scree
