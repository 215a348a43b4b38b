// What a sweep does at one slot of a set of contacts, in three stages: `gather` the ends' rows,
// `improve` the impulses, and find the `loads` that they put on the ends. A schedule runs these.
#pragma once

#include "kernels/solve/contact_arrays.hpp"
#include "kernels/solve/mass_splitting.hpp"

namespace scree {

/// The load on one end. A single RowLanes stands for two spheres: end b gets the opposite impulse,
/// and the same moment.
template <class Real>
SCREE_INLINE RowLanes<Real> load_on(const RowLanes<Real>& loads, bool is_end_b) {
  return {is_end_b ? -loads.linear : loads.linear, loads.spin};
}

template <class Real>
SCREE_INLINE RowLanes<Real> load_on(const RowPair<Real>& loads, bool is_end_b) {
  return is_end_b ? loads.b : loads.a;
}

/// The relative sliding and rotation of two spheres.
template <class Real>
struct SphereMotion {
  Vec3<Real> slip;
  Vec3<Real> turning;
};

/// The sweep at a slot of contacts. `has_extras` enables cohesion and resistance to turning.
template <FrictionModel model, bool has_levers, bool has_extras>
struct ContactSweep {
  static constexpr bool has_impulses = true;

  ContactArrays arrays;
  Sweep sweep;

  template <class Real>
  [[nodiscard]] SCREE_INLINE auto gather(Index slot, Span<const Row> rows) const {
    if constexpr (has_levers) {
      return RowAccess<Real>::both(rows, arrays.slots, slot);
    } else if constexpr (has_extras) {
      const RowPair<Real> both = RowAccess<Real>::both(rows, arrays.slots, slot);
      return SphereMotion<Real>{
          slip<model>(arrays.constraints.template get<Real>(slot), both.a.linear - both.b.linear,
                      both.a.spin + both.b.spin),
          turns() ? arrays.turnings.template get<Real>(slot).velocity(both) : Vec3<Real>{}};
    } else {
      const RowLanes<Real> relative = RowAccess<Real>::relative(rows, arrays.slots, slot);
      return slip<model>(arrays.constraints.template get<Real>(slot), relative.linear,
                         relative.spin);
    }
  }

  /// `worst` is the largest squared residual so far.
  template <class Real, class Motion>
  SCREE_INLINE void improve(Index slot, const Motion& motion, Real& worst) const {
    if constexpr (has_levers) {
      for (Index k = 0; k < arrays.points; ++k) {
        const Index i = arrays.point(slot, k);
        const Vec3<Real> slip = arrays.constraints.template get<Real>(i).bias +
                                arrays.levers.template get<Real>(i).velocity(motion);
        const Real load = improve_impulse(i, slip, worst);
        if (turns())
          improve_torque(i, arrays.turnings.template get<Real>(i).velocity(motion), load, worst);
      }
    } else if constexpr (has_extras) {
      const Real load = improve_impulse(slot, motion.slip, worst);
      if (turns()) improve_torque(slot, motion.turning, load, worst);
    } else {
      improve_impulse(slot, motion, worst);
    }
  }

  /// Resets each trial to its impulse, in place of `gather` and `improve`.
  template <class Real>
  SCREE_INLINE void settle(Index slot) const {
    const auto drop = [](const Packed<Iterate>& iterates, Index i) SCREE_INLINE_LAMBDA {
      const Vec3<Real> impulse = iterates.template get<Real>(i).impulse;
      iterates.set(i, Iterate<Real>{impulse, impulse});
    };
    for (Index k = 0; k < (has_levers ? arrays.points : 1); ++k) {
      const Index i = has_levers ? arrays.point(slot, k) : slot;
      drop(arrays.impulses, i);
      if (turns()) drop(arrays.torques, i);
    }
  }

  template <class Real>
  [[nodiscard]] SCREE_INLINE auto loads(Index slot) const {
    if constexpr (has_levers) {
      RowPair<Real> sum;
      for (Index k = 0; k < arrays.points; ++k) {
        const Index i = arrays.point(slot, k);
        const Vec3<Real> impulse = arrays.impulses.template get<Real>(i).trial;
        const LeverArms<Real> levers = arrays.levers.template get<Real>(i);
        sum.a.linear += impulse;
        sum.a.spin += cross(levers.a, impulse);
        sum.b.spin += cross(impulse, levers.b);
        add_torque(i, sum);
      }
      sum.b.linear = -sum.a.linear;
      return sum;
    } else {
      RowLanes<Real> on_a{arrays.impulses.template get<Real>(slot).trial};
      if constexpr (model != FrictionModel::none)
        on_a.spin = moment_of(on_a.linear, arrays.constraints.template get<Real>(slot).normal);
      if constexpr (has_extras) {
        RowPair<Real> both{on_a, load_on(on_a, true)};
        add_torque(slot, both);
        return both;
      } else {
        return on_a;
      }
    }
  }

  template <class Real>
  SCREE_INLINE void add_torque(Index i, RowPair<Real>& loads) const {
    if (!turns()) return;
    const TurningConstraint<Real> turning = arrays.turnings.template get<Real>(i);
    const Vec3<Real> torque = arrays.torques.template get<Real>(i).trial;
    loads.a.spin += torque * turning.ratio_a;
    loads.b.spin = loads.b.spin - torque * turning.ratio_b;
  }

 private:
  [[nodiscard]] SCREE_INLINE bool turns() const { return has_extras && !arrays.turnings.empty(); }

  /// Returns the normal impulse that presses the surfaces together.
  template <class Real>
  SCREE_INLINE Real improve_impulse(Index i, Vec3<Real> slip, Real& worst) const {
    const Constraint<Real> contact = arrays.constraints.template get<Real>(i);
    Iterate<Real> iterate = arrays.impulses.template get<Real>(i);
    const Vec3<Real> start = extrapolated(iterate, sweep);
    // Cohesion moves the tip of the cone: the surfaces are pressed together by that much more.
    const bool pulls = has_extras && !arrays.cohesions.empty();
    const Vec3<Real> pull =
        pulls ? contact.normal * arrays.cohesions.template get<Real>(i).pull : Vec3<Real>{};
    if (!arrays.compliances.empty()) {
      slip = arrays.compliances.template get<Real>(i).applied(
          contact, pulls ? iterate.trial + pull : iterate.trial, slip);
    }
    const ProjectedImpulse<Real> pressed =
        improved<model>(contact, pulls ? start + pull : start, slip, sweep);
    const Vec3<Real> impulse = pulls ? pressed.whole - pull : pressed.whole;
    if (sweep.action == Sweep::Action::measure)
      worst = Lanes<Real>::larger(worst, residual_squared(contact, impulse - start, sweep));
    advance(iterate, impulse, sweep);
    arrays.impulses.set(i, iterate);
    return pressed.normal;
  }

  template <class Real>
  SCREE_INLINE void improve_torque(Index i, const Vec3<Real>& velocity, Real load,
                                   Real& worst) const {
    const TurningConstraint<Real> turning = arrays.turnings.template get<Real>(i);
    Iterate<Real> iterate = arrays.torques.template get<Real>(i);
    const Vec3<Real> start = extrapolated(iterate, sweep);
    const Vec3<Real> torque =
        turning.improved(start, turning.bias + velocity,
                         arrays.constraints.template get<Real>(i).normal, load, sweep);
    if (sweep.action == Sweep::Action::measure) {
      const Vec3<Real> speed = (torque - start) * (1.0F / (turning.step * sweep.step_factor));
      worst = Lanes<Real>::larger(worst, dot(speed, speed));
    }
    advance(iterate, torque, sweep);
    arrays.torques.set(i, iterate);
  }
};

/// Computes the sums of mass_splitting.hpp in two sweeps. It has the interface of a ContactSweep.
struct NormalSweep {
  static constexpr bool has_impulses = false;

  ContactArrays arrays;
  Sweep sweep;
  bool is_central;  ///< whether each grain's normals pass through its centre

  template <class Real>
  [[nodiscard]] SCREE_INLINE RowPair<Real> loads(Index slot) const {
    RowPair<Real> sum;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Vec3<Real> normal = arrays.constraints.template get<Real>(i).normal;
      Real turns{};
      if (!arrays.turnings.empty()) {
        const TurningConstraint<Real> turning = arrays.turnings.template get<Real>(i);
        turns = turning.rolling + turning.spinning > 0 ? Real{} + 1 : Real{};
      }
      const bool is_first = sweep.action == Sweep::Action::sum_normals;
      const RowLanes<Real> term = normal_terms(is_first, is_central, normal, turns);
      sum.a.linear += term.linear;
      sum.a.spin += term.spin;
      sum.b = load_on(sum.a, is_first);
    }
    return sum;
  }
};

}  // namespace scree
