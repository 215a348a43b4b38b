// Turns a contact into the numbers that sweeps need.
#pragma once

#include "kernels/detect/contacts.hpp"
#include "kernels/solve/rebound.hpp"

namespace scree {

/// The least inverse mass with which a solid sphere would give way, in every direction, at least
/// as much as the body does at the touch. A lever arm couples normal and tangent, so this is the
/// largest eigenvalue of a bound on the whole 3×3 block, scaled by the steps.
SCREE_INLINE double equivalent_inverse_mass(const Mobility& mobility, const Touch& touch) {
  const double turning = largest_row_sum(mobility.inverse_inertia);
  const Vec3d& mass = mobility.inverse_mass;
  const double moving = max(mass.x, max(mass.y, mass.z));

  const Vec3d across = cross(touch.arm, touch.separation.normal);
  const double beside = turning * dot(across, across);
  const double beneath = turning * square(dot(touch.arm, touch.separation.normal));
  const double normal = moving + beside;
  const double tangent = (moving + beneath) / tangent_mobility;
  const double coupled = larger_eigenvalue(normal, tangent, beside * beneath / tangent_mobility);
  return max(coupled, (moving + beside + beneath) / tangent_mobility);
}

struct PreparedContact {
  Constraint<float> constraint;
  float overlap;  ///< ÷ the step
  bool is_impact = false;
};

/// Views of a step's contacts, from which a schedule lays out its own arrays.
struct Problem {
  Rules rules;
  Method method;
  float omega;
  Stabilisation stabilisation;
  Span<const Pair> pairs;
  Span<const Sphere> spheres;
  Span<const float> inverse_masses;
  Span<const float> crowdings;
  Span<const Touch> touches;
  Span<const SharedBody> bodies;
  Span<const Index> shared_degrees;
  FirstSolve first;

  [[nodiscard]] SCREE_INLINE PreparedContact prepare(Index contact) const {
    const Pair pair = pairs[contact];
    const End a = end(pair.a);
    const End b = end(pair.b);
    const SeparatingPlane separation =
        pair.b < spheres.size ? flyby(spheres[pair.a], spheres[pair.b], rules.step).separation()
                              : touches[pair.b - spheres.size].separation;
    const Vec3f normal = to_float(separation.normal);
    const auto gap = static_cast<float>(separation.gap / rules.step);
    const Approach approach{normal, a.velocity - b.velocity + cross(normal, a.spin + b.spin), gap,
                            stabilisation};
    const float friction = pair.a < spheres.size
                               ? rules.friction(a.group, b.group)
                               : static_cast<float>(rules.law(a.group, b.group).friction);
    PreparedContact prepared{{normal, approach.bias(), step_between(a, b), friction},
                             approach.overlap()};
    if (first.is_done) {
      const Parting parting = parting_of(contact, approach, rules.law(a.group, b.group));
      prepared.constraint.bias = parting.bias;
      prepared.is_impact = parting.is_impact;
    }
    return prepared;
  }

 private:
  struct End {
    Vec3f velocity;
    Vec3f spin;
    float inverse_mass;
    float crowding;
    Index group;
  };

  struct Parting {
    Vec3f bias;
    bool is_impact;
  };

  /// For the second solve. It stands apart so that the first, which every step has, stays short.
  [[nodiscard]] SCREE_APART Parting parting_of(Index contact, Approach approach,
                                               const SurfaceLaw& law) const {
    const Row a = first.rows[pairs[contact].a];
    const Row b = first.rows[pairs[contact].b];
    const bool is_loaded = dot(first.plain[contact], approach.normal) > 0;
    const auto restitution = static_cast<float>(law.restitution);
    const bool is_impact = approach.is_impact(first, is_loaded, restitution);
    const Vec3f change = a.linear - b.linear + cross(approach.normal, a.spin + b.spin);
    return {approach.rebound_bias(change, is_loaded, is_impact ? restitution : 0), is_impact};
  }

  [[nodiscard]] SCREE_INLINE End end(Index row) const {
    if (row < spheres.size) {
      const Sphere& sphere = spheres[row];
      return {sphere.velocity, sphere.spin, inverse_masses[row], crowdings[row], sphere.group};
    }
    const Touch& touch = touches[row - spheres.size];
    const SharedBody& body = bodies[touch.body];
    const double inverse_mass = body.is_free ? equivalent_inverse_mass(body.mobility, touch) : 0;
    return {to_float(body.velocity_at(touch.arm)), Vec3f{}, static_cast<float>(inverse_mass),
            static_cast<float>(shared_degrees[touch.body]), body.group};
  }

  [[nodiscard]] SCREE_INLINE float step_between(const End& a, const End& b) const {
    const float alone = a.inverse_mass + b.inverse_mass;
    // Tasora and Anitescu's: 3 ÷ the trace of the contact's block.
    if (method == Method::pgj) return omega * 3 / ((1 + 2 * tangent_mobility) * alone);
    // Each body's mass is split among its contacts. A lone contact is solved by one plain step.
    return omega / max(a.crowding * a.inverse_mass + b.crowding * b.inverse_mass, omega * alone);
  }
};

/// For those who want the numbers themselves. `Kind` is the problem of either path.
template <class Kind, class Prepared>
struct PrepareEach {
  Kind problem;
  Span<Prepared> prepared;

  SCREE_INLINE void operator()(Index i) const { prepared[i] = problem.prepare(i); }
};

struct WeighSpheres {
  Rules rules;
  Span<const Sphere> spheres;
  Span<float> inverse_masses;

  SCREE_INLINE void operator()(Index i) const {
    inverse_masses[i] = static_cast<float>(1 / rules.mass(spheres[i].group, spheres[i].radius));
  }
};

}  // namespace scree
