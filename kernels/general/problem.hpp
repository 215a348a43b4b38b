// Turns a general contact into the numbers that sweeps need.
#pragma once

#include "kernels/general/law.hpp"
#include "kernels/solve/rebound.hpp"

namespace scree {

/// The rows are the normal and two tangents. The second of those is at right angles to the world's
/// x, or to its y if the normal is near x.
SCREE_INLINE Tensor axes_about(const Vec3d& normal) {
  const Vec3d askew = cross(normal, std::fabs(normal.x) < 0.8 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  const Vec3d second = askew / length(askew);
  return {normal, cross(second, normal), second};
}

/// How two bodies give way at a contact: a symmetric matrix, in the axes of its normal and
/// tangents.
struct ContactBlock {
  Tensor entries;

  SCREE_INLINE void add(const Mobility& mobility, const Vec3d& lever, const Tensor& axes,
                        double weight) {
    const auto column = [&](const Vec3d& direction) {
      const Screw change = mobility.response({direction, cross(lever, direction)});
      return axes * (change.linear + cross(change.angular, lever)) * weight;
    };
    entries.x += column(axes.x);
    entries.y += column(axes.y);
    entries.z += column(axes.z);
  }

  [[nodiscard]] SCREE_INLINE double trace() const {
    return entries.x.x + entries.y.y + entries.z.z;
  }

  /// A bound on its largest eigenvalue, once the tangents are scaled by their shorter step.
  [[nodiscard]] SCREE_INLINE double stiffest() const {
    const double tangent = larger_eigenvalue(entries.y.y, entries.z.z, square(entries.y.z));
    const double coupling = square(entries.x.y) + square(entries.x.z);
    return larger_eigenvalue(entries.x.x, tangent / tangent_mobility, coupling / tangent_mobility);
  }
};

struct PreparedGeneral {
  Levers<float> levers;
  Turning<float> turning;
  bool is_impact = false;
};

struct GeneralProblem {
  Rules rules;
  Method method;
  float omega;
  Stabilisation stabilisation;
  Span<const GeneralContact> contacts;
  Span<const Sphere> spheres;
  Span<const Yield> yields;
  Span<const float> crowdings;
  Span<const SharedBody> bodies;
  Span<const Index> shared_degrees;
  FirstSolve first;

  [[nodiscard]] SCREE_INLINE PreparedGeneral prepare(Index i) const {
    const GeneralContact contact = contacts[i];
    const End a = end(contact.pair.a, contact.arm_a);
    const End b = end(contact.pair.b, contact.arm_b);
    const SurfaceLaw& law = rules.law(a.group, b.group);
    const Approach approach{contact.normal, to_float(a.velocity - b.velocity),
                            static_cast<float>(contact.gap / rules.step), stabilisation};
    PreparedGeneral prepared{
        .levers = {.constraint = {contact.normal, approach.bias(),
                                  step_between(a, b, to_double(contact.normal)),
                                  static_cast<float>(law.friction)},
                   .a = to_float(a.lever),
                   .cohesion =
                       static_cast<float>(law.cohesion_force * rules.step) * contact.cohesion_share,
                   .b = to_float(b.lever),
                   .overlap = approach.overlap()},
        .turning = turning_between(a, b, contact.reduced_radius, law)};
    if (!first.is_done) return prepared;

    const BodyRows rows{first.rows, first.named_rows, spheres.size};
    Levers<float>& levers = prepared.levers;
    const bool is_loaded =
        dot(first.general[i].impulse, contact.normal) > -0.999F * levers.cohesion;
    prepared.is_impact = approach.is_impact(first, is_loaded, law.restitution);
    levers.constraint.bias = approach.rebound_bias(
        levers.velocity(rows[contact.pair.a], rows[contact.pair.b]), is_loaded,
        prepared.is_impact ? static_cast<float>(law.restitution) : 0);
    levers.cohesion = 0;
    prepared.turning.bias += prepared.turning.velocity(rows[contact.pair.a], rows[contact.pair.b]);
    return prepared;
  }

 private:
  struct End {
    Vec3d velocity;  ///< of its point, if untouched
    Vec3d spin;
    Vec3d lever;
    double radius;
    Mobility mobility;
    double crowding;
    Index group;
  };

  [[nodiscard]] SCREE_INLINE End end(Index row, const Vec3f& arm) const {
    if (row >= spheres.size) {
      const SharedBody& body = bodies[row - spheres.size];
      return {body.velocity_at(to_double(arm)),
              body.velocity.angular,
              to_double(arm),
              1,
              body.mobility,
              static_cast<double>(shared_degrees[row - spheres.size]),
              body.group};
    }
    const Sphere& sphere = spheres[row];
    const Vec3d lever = to_double(arm) / sphere.radius;
    return {to_double(sphere.velocity) + cross(to_double(sphere.spin), lever),
            to_double(sphere.spin),
            lever,
            sphere.radius,
            yields[row].mobility(),
            crowdings[row],
            sphere.group};
  }

  /// As on the fast path. `split` and `alone` are with and without mass splitting.
  [[nodiscard]] SCREE_INLINE float step_of(double split, double alone, double mean) const {
    if (!(alone > 0)) return 1;  // nothing here can give way
    return static_cast<float>(method == Method::pgj ? omega / mean : min(omega / split, 1 / alone));
  }

  [[nodiscard]] SCREE_INLINE float step_between(const End& a, const End& b,
                                                const Vec3d& normal) const {
    const Tensor axes = axes_about(normal);
    ContactBlock split;
    ContactBlock alone;
    split.add(a.mobility, a.lever, axes, a.crowding);
    split.add(b.mobility, b.lever, axes, b.crowding);
    alone.add(a.mobility, a.lever, axes, 1);
    alone.add(b.mobility, b.lever, axes, 1);
    return step_of(split.stiffest(), alone.stiffest(), alone.trace() / 3);
  }

  [[nodiscard]] SCREE_INLINE Turning<float> turning_between(const End& a, const End& b,
                                                            double reduced_radius,
                                                            const SurfaceLaw& law) const {
    const double ratio_a = reduced_radius / a.radius;
    const double ratio_b = reduced_radius / b.radius;
    const double yield_a = largest_row_sum(a.mobility.inverse_inertia) * square(ratio_a);
    const double yield_b = largest_row_sum(b.mobility.inverse_inertia) * square(ratio_b);
    return {.bias = to_float(a.spin * ratio_a - b.spin * ratio_b),
            .step = step_of(a.crowding * yield_a + b.crowding * yield_b, yield_a + yield_b,
                            yield_a + yield_b),
            .ratio_a = static_cast<float>(ratio_a),
            .ratio_b = static_cast<float>(ratio_b),
            .rolling = static_cast<float>(law.rolling_friction),
            .spinning = static_cast<float>(law.spinning_friction)};
  }
};

struct FindYields {
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Quaternion> orientations;
  Span<Yield> yields;

  SCREE_INLINE void operator()(Index i) const {
    const GrainKind& kind = rules.kinds[spheres[i].group];
    const double inverse_mass = 1 / rules.mass(spheres[i].group, spheres[i].radius);
    const Tensor own = scaled(inverse(kind.inertia), inverse_mass);
    const Tensor world = kind.is_shaped() ? rotate(orientations[i], own) : own;
    yields[i] = {{to_float(world.x), to_float(world.y), to_float(world.z)},
                 static_cast<float>(inverse_mass)};
  }
};

}  // namespace scree
