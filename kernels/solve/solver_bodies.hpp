// All bodies as the solver sees them, by row: the spheres of the grains, and then the named bodies.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/envelope.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// A row's inverse mass and inverse inertia: its response to an impulse, and to a moment ÷ radius.
template <class Real>
struct InverseMass {
  Vec3<Real> linear;      ///< along each world axis
  Vec3<Vec3<Real>> spin;  ///< symmetric

  [[nodiscard]] SCREE_INLINE Vec3<Real> spin_from(const Vec3<Real>& moment) const {
    return spin.x * moment.x + spin.y * moment.y + spin.z * moment.z;
  }
};

SCREE_INLINE Vec3<Vec3f> to_float(const Tensor& tensor) {
  return {to_float(tensor.x), to_float(tensor.y), to_float(tensor.z)};
}

/// Turns the sums of a sweep into the velocities of grains. Without masses it leaves them alone.
struct GrainMasses {
  Span<const float> inverse_masses;
  Span<const Vec3<Vec3f>> inverse_inertias;  ///< × radius²; empty unless some grains are shaped

  [[nodiscard]] SCREE_INLINE InverseMass<float> of(Index row) const {
    const float linear = inverse_masses[row];
    const float spin = spin_mobility * linear;
    return {{linear, linear, linear},
            inverse_inertias.size > 0 ? inverse_inertias[row]
                                      : Vec3<Vec3f>{{spin, 0, 0}, {0, spin, 0}, {0, 0, spin}}};
  }

  [[nodiscard]] SCREE_INLINE Row response(Index row, const Row& sum) const {
    if (inverse_masses.size == 0) return sum;
    const float linear = inverse_masses[row];
    return {sum.linear * linear, 0,
            inverse_inertias.size > 0 ? of(row).spin_from(sum.spin)
                                      : sum.spin * (spin_mobility * linear),
            0};
  }
};

struct SolverBodies {
  Span<const Sphere> spheres;
  GrainMasses masses;
  Span<const float> splitting_factors;
  Span<const SharedBody> named;
  Span<const Index> named_degrees;  ///< each named body's number of constraints, over all ranks
  Span<const Row> accelerations;    ///< of the grains by external forces; empty if that is gravity

  [[nodiscard]] SCREE_INLINE bool is_grain(Index row) const { return row < spheres.size; }
  [[nodiscard]] SCREE_INLINE const SharedBody& body(Index row) const {
    return named[row - spheres.size];
  }

  [[nodiscard]] SCREE_INLINE bool is_asleep(Index row) const {
    return is_grain(row) && spheres[row].is_asleep;
  }
  [[nodiscard]] SCREE_INLINE Index group(Index row) const {
    return is_grain(row) ? spheres[row].group : body(row).group;
  }
  [[nodiscard]] SCREE_INLINE double radius(Index row) const {
    return is_grain(row) ? spheres[row].radius : 1;
  }
  [[nodiscard]] SCREE_INLINE double extent(Index row) const {
    return is_grain(row) ? spheres[row].radius : body(row).radius;
  }
  /// A row's velocity and spin in free flight.
  [[nodiscard]] SCREE_INLINE Screw free_velocity(Index row) const {
    if (!is_grain(row)) return body(row).velocity;
    return {to_double(spheres[row].velocity), to_double(spheres[row].spin)};
  }
  /// The velocity at which a body's surface slides over it, as a belt's does.
  [[nodiscard]] SCREE_INLINE Screw surface_velocity(Index row) const {
    return is_grain(row) ? Screw{} : body(row).surface;
  }
  /// The acceleration of a point of a body by external forces.
  [[nodiscard]] SCREE_INLINE Vec3d acceleration(const Rules& rules, Index row,
                                                const Vec3d& lever = {}) const {
    if (!is_grain(row)) {
      const Screw& of_centre = body(row).acceleration;
      return of_centre.linear + cross(of_centre.angular, lever);
    }
    if (accelerations.size > 0) return to_double(accelerations[row].linear);
    return spheres[row].is_asleep ? Vec3d{} : rules.gravity;
  }
  [[nodiscard]] SCREE_INLINE InverseMass<float> inverse_mass(Index row) const {
    if (is_grain(row)) return masses.of(row);
    return {to_float(body(row).mobility.inverse_mass),
            to_float(body(row).mobility.inverse_inertia)};
  }
  [[nodiscard]] SCREE_INLINE float splitting_factor(Index row) const {
    return is_grain(row) ? splitting_factors[row]
                         : static_cast<float>(named_degrees[row - spheres.size]);
  }
};

struct FindInverseInertias {
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Quaternion> orientations;
  Span<const float> inverse_masses;
  Span<Vec3<Vec3f>> inverse_inertias;

  SCREE_INLINE void operator()(Index row) const {
    const GrainKind& kind = rules.kinds[spheres[row].group];
    const Tensor own = scaled(inverse(kind.inertia), inverse_masses[row]);
    inverse_inertias[row] = to_float(kind.is_shaped() ? rotate(orientations[row], own) : own);
  }
};

}  // namespace scree
