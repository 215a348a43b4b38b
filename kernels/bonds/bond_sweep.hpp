// The sweep at one bond. It has the interface of a ContactSweep.
#pragma once

#include "kernels/solve/contact_sweep.hpp"

namespace scree {

/// The relative velocity at a bond, from the rows of its ends. `reach` scales both lever arms.
template <class Real>
SCREE_INLINE Vec3<Real> bond_velocity(const RowPair<Real>& ends, const Vec3<Real>& normal,
                                      Real reach) {
  return ends.a.linear - ends.b.linear + cross(normal, ends.a.spin + ends.b.spin) * reach;
}

struct BondSweep {
  static constexpr bool has_impulses = true;

  ContactArrays arrays;
  Sweep sweep;

  template <class Real>
  [[nodiscard]] SCREE_INLINE SphereMotion<Real> gather(Index slot, Span<const Row> rows) const {
    const RowPair<Real> ends = RowAccess<Real>::both(rows, arrays.slots, slot);
    const Constraint<Real> frame = arrays.constraints.template get<Real>(slot);
    const Vec3<Real> slip =
        frame.bias + bond_velocity(ends, frame.normal, arrays.beams.template get<Real>(slot).reach);
    if (sweep.skips_extras) return {slip};
    const TurningConstraint<Real> turning = arrays.turnings.template get<Real>(slot);
    return {slip, turning.bias + turning.velocity(ends)};
  }

  template <class Real>
  SCREE_INLINE void improve(Index slot, const SphereMotion<Real>& motion, Real& worst) const {
    const Constraint<Real> frame = arrays.constraints.template get<Real>(slot);
    const Beam<Real> beam = arrays.beams.template get<Real>(slot);
    const Vec3<Real>& normal = frame.normal;
    Iterate<Real> force = arrays.impulses.template get<Real>(slot);
    const Vec3<Real> force_before = extrapolated(force, sweep);
    const auto set_force = [&](const Vec3<Real>& impulse) SCREE_INLINE_LAMBDA {
      if (sweep.action == Sweep::Action::measure)
        worst = Lanes<Real>::larger(worst, residual_squared(frame, impulse - force_before, sweep));
      advance(force, impulse, sweep);
      arrays.impulses.set(slot, force);
    };
    if (sweep.skips_extras) {
      const Real along = dot(force_before - motion.slip * (frame.step * sweep.step_factor), normal);
      return set_force(normal * (beam.arm > 0 ? along : Real{}));
    }

    const auto wanted =
        beam.of_force.stepped(normal, force_before, force.trial, motion.slip, frame.step,
                              step_across(frame, beam.reach), sweep.step_factor);
    const Real pressing = max(wanted.along, -beam.tension);
    const Real most_shear = beam.most_shear(pressing, frame.friction);
    const Real shearing = size_of(wanted.across);
    set_force(normal * pressing + wanted.across * share_within(most_shear, shearing));

    const Real step = arrays.turnings.template get<Real>(slot).step;
    Iterate<Real> moment = arrays.torques.template get<Real>(slot);
    const Vec3<Real> moment_before = extrapolated(moment, sweep);
    const auto turning = beam.of_moment.stepped(normal, moment_before, moment.trial, motion.turning,
                                                step, step, sweep.step_factor);
    const Real most_twist = 2 * beam.arm * max(most_shear - shearing, Real{});
    const Real most_bending = beam.arm * (beam.tension + pressing);
    const Vec3<Real> torque = normal * clamp(turning.along, -most_twist, most_twist) +
                              turning.across * share_within(most_bending, size_of(turning.across));
    if (sweep.action == Sweep::Action::measure) {
      const Vec3<Real> speed = (torque - moment_before) * (1.0F / (step * sweep.step_factor));
      worst = Lanes<Real>::larger(worst, dot(speed, speed));
    }
    advance(moment, torque, sweep);
    arrays.torques.set(slot, moment);
  }

  template <class Real>
  SCREE_INLINE void settle(Index slot) const {
    as_contact().settle<Real>(slot);
  }

  template <class Real>
  [[nodiscard]] SCREE_INLINE RowPair<Real> loads(Index slot) const {
    const Vec3<Real> impulse = arrays.impulses.template get<Real>(slot).trial;
    if (sweep.skips_extras) return {{impulse}, {-impulse}};
    const Vec3<Real> moment =
        moment_of(impulse, arrays.constraints.template get<Real>(slot).normal) *
        arrays.beams.template get<Real>(slot).reach;
    RowPair<Real> both{{impulse, moment}, {-impulse, moment}};
    as_contact().add_torque(slot, both);
    return both;
  }

  /// The transverse step length. It shrinks for longer lever arms, which add mobility.
  template <class Real>
  SCREE_INLINE static Real step_across(const Constraint<Real>& frame, Real reach) {
    return frame.step / (tangent_mobility * max(square(reach), Real{} + 1));
  }

 private:
  [[nodiscard]] SCREE_INLINE ContactSweep<FrictionModel::coulomb, false, true> as_contact() const {
    return {arrays, sweep};
  }
  template <class Real>
  SCREE_INLINE static Real size_of(const Vec3<Real>& vector) {
    return root(dot(vector, vector) + 1e-30F);
  }
};

}  // namespace scree
