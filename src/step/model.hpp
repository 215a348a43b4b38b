// A scene, and the scales that follow from its sizes and masses. It never changes during a run.
#pragma once

#include "kernels/math/fixed_point.hpp"
#include "src/scene/scene.hpp"
#include "src/setup/population.hpp"

namespace scree {

struct Model {
  /// The scene must outlive the model. Throws InputError if its spheres do not fit its period.
  Model(const Scene& described, Census counted);

  const Scene& scene;
  Census census;          ///< its radii, bounds and speed include the grains that will be poured
  SolverSettings solver;  ///< with the default tolerance and margin filled in
  double min_radius = 1;  ///< of all spheres that can move
  double max_grain_radius = 0;
  double longest_step = 0;  ///< s: `time.step` if given, or else the upper bound of adaptive steps
  double longest_part = 0;  ///< s: the longest substep; joint springs may subdivide a given step
  double moving_mass = 0;   ///< kg: of all that can move at the start
  double poured_mass = 0;   ///< kg: a rough estimate of the mass that will be poured
  double mass_unit = 1;     ///< kg: the kernels' unit of mass, a power of two
  double speed_scale = 0;   ///< m/s: every speed in a sound run is under 10⁵ times this
  /// N s: 10⁻⁶ E r² h, for the largest modulus E, the smallest radius r and the longest step h.
  /// That is a millionth of the impulse that would squash the smallest body.
  double elastic_impulse = 0;
  Vec3d origin;  ///< of the bins

  /// The number of bodies at the start.
  [[nodiscard]] std::uint64_t body_count() const {
    return census.grain_count() + scene.bodies.size();
  }
  [[nodiscard]] double tolerance_at(double step) const;
  /// The quantum of fixed-point sums of energy, in the kernels' units.
  [[nodiscard]] double energy_quantum() const {
    return 0x1p-44 * (moving_mass + poured_mass) / mass_unit * square(speed_scale);
  }
  [[nodiscard]] double joules_in(std::uint64_t sum) const {
    return from_fixed(sum) * energy_quantum() * mass_unit;
  }
};

/// Estimates how many grains a table has poured by `time`, if its inlet is never blocked.
double expected_pour(const Scene& scene, const GrainsTable& table, double time);

/// Estimates how many grains may exist at once. A pour may be endless, with a sink to remove its
/// grains, so each counts for a million at most.
std::uint64_t expected_grains(const Scene& scene, const Census& census);

}  // namespace scree
