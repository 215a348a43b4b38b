// How the surface of a contact's end a moves against that of its end b.
#pragma once

#include "kernels/narrow/shape_contact.hpp"
#include "kernels/solve/solver_bodies.hpp"

namespace scree {

class PointMotion {
 public:
  SCREE_INLINE PointMotion(const SolverBodies& bodies, const ShapeContact& contact)
      : bodies_(bodies),
        contact_(contact),
        levers_{contact.arm_a * (1 / bodies.radius(contact.pair.a)),
                contact.arm_b * (1 / bodies.radius(contact.pair.b))} {}

  [[nodiscard]] SCREE_INLINE const LeverArms<double>& levers() const { return levers_; }

  /// The relative velocity in the coming step, in free flight.
  [[nodiscard]] SCREE_INLINE Vec3d free_velocity(const Rules& rules) const {
    const auto [a, b] = contact_.pair;
    const Vec3d of_bodies = between(bodies_.free_velocity(a), bodies_.free_velocity(b));
    if (rules.cell.is_on) return of_bodies + rules.cell.rate * branch();
    if (bodies_.is_grain(b)) return of_bodies;
    const Vec3d of_belts = between(bodies_.surface_velocity(a), bodies_.surface_velocity(b));
    return of_bodies + tangential_part(of_belts, contact_.normal);
  }

  /// The part of that velocity which external forces have added since the last step.
  [[nodiscard]] SCREE_INLINE Vec3d gain(const Rules& rules) const {
    const Vec3d gain = (bodies_.acceleration(rules, contact_.pair.a, levers_.a) -
                        bodies_.acceleration(rules, contact_.pair.b, levers_.b)) *
                       rules.kick;
    return rules.cell.is_on ? gain + rules.cell.gain * branch() : gain;
  }

  /// The relative velocity that the increments of a pass add. `rows` may be empty.
  [[nodiscard]] SCREE_INLINE Vec3d change(Span<const Row> rows) const {
    if (rows.size == 0) return {};
    const Row& a = rows[contact_.pair.a];
    const Row& b = rows[contact_.pair.b];
    return between({to_double(a.linear), to_double(a.spin)},
                   {to_double(b.linear), to_double(b.spin)});
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3d branch() const {
    return bodies_.spheres[contact_.pair.a].centre - bodies_.spheres[contact_.pair.b].centre;
  }
  [[nodiscard]] SCREE_INLINE Vec3d between(const Screw& a, const Screw& b) const {
    return levers_.velocity({{a.linear, a.angular}, {b.linear, b.angular}});
  }

  const SolverBodies& bodies_;
  const ShapeContact& contact_;
  LeverArms<double> levers_;
};

}  // namespace scree
