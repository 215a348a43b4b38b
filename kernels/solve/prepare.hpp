// Turns contacts into the constraints that sweeps read, apart from their step lengths.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"
#include "kernels/solve/manifold_shares.hpp"
#include "kernels/solve/point_motion.hpp"
#include "kernels/solve/step_lengths.hpp"

namespace scree {

/// A contact's SurfaceLaw, in lanes and in the solver's units.
template <class Real>
struct Coefficients {
  Real friction;
  Real restitution;
  Real rolling;
  Real spinning;
  Real cohesion;
  Real cohesion_range;
  Real modulus;  ///< 4/3 E*, in the units of Spring
  Real shear;
  Real damping_ratio;
  Real tension;  ///< of a liquid bridge: see LiquidBridge
  Real per_volume;
  Real rupture_distance;
};

template <class Real>
struct ContactRadii {
  Real smaller;  ///< of the two bodies
  Real reduced;  ///< of their surfaces
};

/// A contact point before any impulse acts.
template <class Real>
struct FreeContact {
  Vec3<Real> normal;
  Real gap;             ///< ÷ the step
  Vec3<Real> velocity;  ///< of a's surface relative to b's
  Coefficients<Real> law;
};

/// The inputs and helpers that the kernels which prepare contacts and bonds share.
struct Preparation {
  Rules rules;
  Stabilisation stabilisation;
  SolverBodies bodies;
  ContactArrays arrays;
  Span<const Vec3f> loads;  ///< the impulses of the last step
  bool has_sleepers;

  /// Gathers a pair of spheres, and adds the cell's flow to their relative velocity.
  template <class Real>
  [[nodiscard]] SCREE_INLINE SpherePair<Real> sphere_pair(const EndLanes<Real>& ends) const {
    SpherePair<Real> pair = SphereAccess<Real>::gather(bodies.spheres, ends, 1 / rules.step);
    if (rules.cell.is_on) pair.velocity += pair.flow(to_float(scaled(rules.cell.rate, rules.step)));
    return pair;
  }

  /// The coefficients between two rows. A sleeping grain has no restitution: an impact wakes it,
  /// and the step is solved again.
  [[nodiscard]] SCREE_INLINE Coefficients<float> coefficients(Index a, Index b) const {
    const SurfaceLaw& law = rules.law(bodies.group(a), bodies.group(b));
    return {static_cast<float>(law.friction),
            bodies.is_asleep(a) || bodies.is_asleep(b) ? 0 : static_cast<float>(law.restitution),
            static_cast<float>(law.rolling_friction),
            static_cast<float>(law.spinning_friction),
            static_cast<float>(law.cohesion_force),
            static_cast<float>(law.cohesion_range),
            static_cast<float>(law.modulus * (4.0 / 3 * rules.kick * rules.step * rules.step)),
            static_cast<float>(law.shear_ratio),
            static_cast<float>(law.damping_ratio),
            static_cast<float>(law.bridge.tension),
            static_cast<float>(law.bridge.per_volume),
            static_cast<float>(law.bridge.rupture_distance)};
  }

  template <class Real>
  SCREE_INLINE void write(Index i, const FreeContact<Real>& contact) const {
    const Vec3<Real> bias =
        contact.velocity + contact.normal * stabilisation.allowance(contact.gap);
    arrays.constraints.set(i, Constraint<Real>{contact.normal, bias, Real{}, contact.law.friction});
    arrays.gaps.set(i, Single<Real>{contact.gap});
    if (!arrays.restitutions.empty())
      arrays.restitutions.set(i, Single<Real>{contact.law.restitution});
  }

  /// Writes the cohesion of a slot's k-th point. `velocity` is that of the last step.
  template <class Real>
  SCREE_INLINE void write_cohesion(Index slot, Index k, const FreeContact<Real>& contact,
                                   const ContactRadii<Real>& radii, Real inverse_mass,
                                   const Vec3<Real>& velocity) const {
    const auto was_loaded = [&](Index lane) SCREE_INLINE_LAMBDA {
      const bool may_have =
          !rules.has_warm_start || !(loads[arrays.number(slot + lane, k)] == Vec3f{});
      return Single<float>{may_have ? 1.0F : 0.0F};
    };
    const Coefficients<Real>& law = contact.law;
    const auto was_joined = Lanes<Real>::template collect<Single>(was_loaded).value > 0;
    const Real gap = contact.gap * static_cast<float>(rules.step);
    const Real parting = dot(contact.normal, velocity);
    const auto kick = static_cast<float>(rules.kick);
    Cohesion<Real> cohesion =
        Cohesion<Real>::of(law.cohesion, cohesion_range_of(law.cohesion_range, radii.smaller), gap,
                           parting, inverse_mass, was_joined, kick);
    if (rules.has_liquid) {
      const Real radius = 2 * radii.reduced;
      const WillettForce<Real> force{law.tension * radius, root(radius * law.per_volume)};
      const Cohesion<Real> wet =
          Cohesion<Real>::of_bridge(force, law.rupture_distance, gap, parting, was_joined, kick);
      cohesion = {cohesion.pull + wet.pull, cohesion.work + wet.work};
    }
    arrays.cohesions.set(arrays.point(slot, k), cohesion);
  }

  /// Writes a point's spring. `radius` is the reduced one, and `velocity` that of the last step.
  template <class Real>
  SCREE_INLINE void write_spring(Index i, const Coefficients<Real>& law, Real radius,
                                 Real inverse_mass, const Vec3<Real>& velocity) const {
    const auto gives_way = inverse_mass > 0 && law.modulus > 0;
    const Real mass = gives_way ? 1 / inverse_mass : Real{};
    const Real stiffness =
        gives_way ? law.modulus * root(radius * static_cast<float>(1 / rules.step)) : Real{};
    const Real damping = law.damping_ratio *
                         root(mass * stiffness * static_cast<float>(5 * rules.kick / rules.step));
    arrays.springs.set(i, Spring<Real>{stiffness, law.shear, damping, mass, velocity});
  }

  /// Writes a point's resistance to turning. `spins` are those of the two ends in free flight.
  template <class Real>
  SCREE_INLINE void write_turning(Index i, const Coefficients<Real>& law, Real ratio_a,
                                  Real ratio_b, const RowPair<Real>& spins) const {
    TurningConstraint<Real> turning{{}, Real{}, ratio_a, ratio_b, law.rolling, law.spinning};
    turning.bias = turning.velocity(spins);
    arrays.turnings.set(i, turning);
  }
};

struct PrepareSpherePairs : Preparation {
  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    using Each = Lanes<Real>;
    const EndLanes<Real> ends = RowAccess<Real>::ends(arrays.slots, slot);
    const SpherePair<Real> pair = sphere_pair<Real>(ends);
    const PlaneBetween<Real> start = pair.at_start();
    const PlaneBetween<Real> plane = pair.path().separation(start);

    const Coefficients<Real> law =
        rules.has_one_grain_material && !(has_sleepers && rules.has_restitution)
            ? alike<Real>(coefficients(ends.a[0], ends.b[0]))
            : Each::template collect<Coefficients>([&](Index lane) SCREE_INLINE_LAMBDA {
                return coefficients(ends.a[lane], ends.b[lane]);
              });
    const Vec3<Real> velocity = pair.velocity + cross(plane.normal, pair.spin);
    write(slot, FreeContact<Real>{plane.normal, plane.gap, velocity, law});
    const bool needs_masses = !arrays.springs.empty() || !arrays.cohesions.empty();
    if (arrays.turnings.empty() && !needs_masses) return;

    const Real of_a = radii<Real>(bodies.spheres, ends.a);
    const Real of_b = radii<Real>(bodies.spheres, ends.b);
    if (needs_masses) {
      const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
        const Span<const float> inverses = bodies.masses.inverse_masses;
        return Single<float>{inverses[ends.a[lane]] + inverses[ends.b[lane]]};
      };
      const Real inverse_mass = Each::template collect<Single>(of_lane).value;
      const Vec3<Real> last = velocity - gain_of_a<Real>(ends, pair);
      const Real reduced = of_a * of_b / (of_a + of_b);
      if (!arrays.springs.empty()) write_spring(slot, law, reduced, inverse_mass, last);
      if (!arrays.cohesions.empty()) {
        write_cohesion(slot, 0, FreeContact<Real>{start.normal, start.gap, velocity, law},
                       {min(of_a, of_b), reduced}, inverse_mass, last);
      }
    }
    if (arrays.turnings.empty()) return;
    write_turning(slot, law, of_b / (of_a + of_b), of_a / (of_a + of_b),
                  {{{}, SphereAccess<Real>::spins(bodies.spheres, ends.a)},
                   {{}, SphereAccess<Real>::spins(bodies.spheres, ends.b)}});
  }

 private:
  /// What external forces and the cell have added to the velocity of the sphere a against b, since
  /// the last step. Most grains fall alike.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> gain_of_a(const EndLanes<Real>& ends,
                                                  const SpherePair<Real>& pair) const {
    Vec3<Real> gain;
    if (rules.cell.is_on) gain = pair.flow(to_float(scaled(rules.cell.gain, rules.step)));
    if (!has_sleepers && bodies.accelerations.size == 0) return gain;
    return gain + Lanes<Real>::template collect<Vec3>([&](Index lane) SCREE_INLINE_LAMBDA {
             return to_float((bodies.acceleration(rules, ends.a[lane]) -
                              bodies.acceleration(rules, ends.b[lane])) *
                             rules.kick);
           });
  }

  template <class Real>
  SCREE_INLINE static Coefficients<Real> alike(const Coefficients<float>& one) {
    return {Real{} + one.friction, Real{} + one.restitution, Real{} + one.rolling,
            Real{} + one.spinning, Real{} + one.cohesion,    Real{} + one.cohesion_range,
            Real{} + one.modulus,  Real{} + one.shear,       Real{} + one.damping_ratio,
            Real{} + one.tension,  Real{} + one.per_volume,  Real{} + one.rupture_distance};
  }
};

struct PrepareManifolds : Preparation {
  Span<const ShapeContact> contacts;
  bool swerves;  ///< whether to add `ShapeContact::second_order`; not for impacts, which take no
                 ///< time

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = arrays.slots.pair(slot);
    const Coefficients<float> law = coefficients(pair.a, pair.b);
    const Vec3d spin_a = spin_of_surface(pair.a);
    const Vec3d spin_b = spin_of_surface(pair.b);
    const double per_radius_a = 1 / bodies.radius(pair.a);
    const double per_radius_b = 1 / bodies.radius(pair.b);
    const double per_step = 1 / rules.step;
    const Vec3d turning = spin_a * per_radius_a - spin_b * per_radius_b;
    const double radius = min(bodies.extent(pair.a), bodies.extent(pair.b));
    const double noise = 0.1 * rules.fall_speed() + 1e-4 * radius * per_step;
    const bool may_spin = dot(turning, turning) * square(radius) > square(noise);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Index number = arrays.number(slot, k);
      if (number == no_index) {
        fill_up(i);
        continue;
      }
      const ShapeContact& contact = contacts[number];
      const PointMotion motion(bodies, contact);
      const LeverArms<double>& levers = motion.levers();
      const Vec3d velocity = motion.free_velocity(rules);
      const Vec3d second_order = to_double(contact.second_order) * (swerves ? per_step : 0);
      FreeContact<float> free{to_float(contact.normal), static_cast<float>(contact.gap * per_step),
                              to_float(velocity + second_order), law};
      if (may_spin && contact.is_multi_point) {
        free.law.friction *=
            ManifoldShares(bodies, contacts, number)
                .friction_share(velocity - contact.normal * dot(velocity, contact.normal),
                                contact.normal * dot(turning, contact.normal), noise);
      }
      write(i, free);
      arrays.levers.set(i, LeverArms<float>{to_float(levers.a), to_float(levers.b)});
      if (!arrays.forcings.empty()) {
        const Forcing<float> on_a = forcing(pair.a, contact.normal, levers.a);
        const Forcing<float> on_b = forcing(pair.b, contact.normal, levers.b);
        const auto swerving = static_cast<float>(dot(contact.normal, second_order));
        arrays.forcings.set(
            i, Forcing<float>{on_a.excess - on_b.excess + swerving, on_a.gain - on_b.gain});
      }
      // The last step swerved too, the other way as seen from its end.
      if (!arrays.springs.empty() || !arrays.cohesions.empty())
        write_spring_and_cohesion(slot, k, free, levers,
                                  velocity - second_order - motion.gain(rules));
      if (arrays.turnings.empty()) continue;
      write_turning(i, law, static_cast<float>(contact.reduced_radius * per_radius_a),
                    static_cast<float>(contact.reduced_radius * per_radius_b),
                    {{{}, to_float(spin_a)}, {{}, to_float(spin_b)}});
    }
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3d spin_of_surface(Index row) const {
    return bodies.free_velocity(row).angular + bodies.surface_velocity(row).angular;
  }

  /// `velocity` is that of the last step.
  SCREE_NOINLINE void write_spring_and_cohesion(Index slot, Index k, FreeContact<float> free,
                                                const LeverArms<double>& levers,
                                                const Vec3d& velocity) const {
    const Index number = arrays.number(slot, k);
    const ManifoldShares shares(bodies, contacts, number);
    const Pair pair = contacts[number].pair;
    const Vec3f last = to_float(velocity);
    const auto inverse_mass = [&](const Vec3d& shift) {
      return mobility(pair.a, levers.a + shift / bodies.radius(pair.a), free.normal) +
             mobility(pair.b, levers.b + shift / bodies.radius(pair.b), free.normal);
    };
    if (!arrays.springs.empty()) {
      const ManifoldShares::Spring own = shares.spring();
      // The stiffness goes as the root of the radius.
      write_spring(arrays.point(slot, k), free.law,
                   static_cast<float>(contacts[number].hertz_radius * square(own.share)),
                   static_cast<float>(own.points) * inverse_mass(own.shift), last);
    }
    if (arrays.cohesions.empty()) return;
    const auto radius = static_cast<float>(shares.radius());
    free.law.cohesion *= shares.cohesion_share(cohesion_range_of(free.law.cohesion_range, radius));
    if (rules.has_liquid) free.law.tension *= shares.cohesion_share(free.law.rupture_distance);
    write_cohesion(slot, k, free, {radius, contacts[number].hertz_radius}, inverse_mass({}), last);
  }

  /// The inverse mass of a body's point along the normal.
  [[nodiscard]] SCREE_INLINE float mobility(Index row, const Vec3d& lever,
                                            const Vec3f& normal) const {
    return DelassusBlock<float>::of(bodies.inverse_mass(row), to_float(lever), {normal}).diagonal.x;
  }

  /// One end's Forcing. A velocity belongs to the middle of its step, so in free flight it is half
  /// the step's gain ahead of that at the start.
  [[nodiscard]] SCREE_INLINE Forcing<float> forcing(Index row, const Vec3d& normal,
                                                    const Vec3d& lever) const {
    const bool flies = bodies.is_grain(row) || bodies.body(row).is_flying;
    const double along = dot(normal, bodies.acceleration(rules, row, lever));
    return {static_cast<float>(along * (flies ? rules.step / 2 : rules.kick)),
            static_cast<float>(flies ? along * rules.step : 0)};
  }

  SCREE_INLINE void fill_up(Index i) const {
    if (!arrays.forcings.empty()) arrays.forcings.set(i, Forcing<float>{});
    if (!arrays.springs.empty()) arrays.springs.set(i, Spring<float>{});
    if (!arrays.cohesions.empty()) arrays.cohesions.set(i, Cohesion<float>{});
    write(i, FreeContact<float>{});
    arrays.levers.set(i, LeverArms<float>{});
    if (!arrays.turnings.empty()) arrays.turnings.set(i, TurningConstraint<float>{});
  }
};

}  // namespace scree
