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
  Census census;          ///< its radii, bounds and speed take in the grains that will be poured
  SolverSettings solver;  ///< with the default tolerance and margin filled in
  double min_radius = 1;  ///< of all spheres that can move
  double max_grain_radius = 0;
  double longest_step = 0;  ///< s: the scene's own, or a bound on those that are chosen
  double longest_part = 0;  ///< s: into which its own is divided for the sake of its springs
  double moving_mass = 0;   ///< kg: of all that can move at the start
  double poured_mass = 0;   ///< kg: a rough measure of what may join that
  double mass_unit = 1;     ///< kg: that of the kernels, a power of two
  double speed_scale = 0;   ///< m/s: no speed in a sound run is a hundred thousand times this
  /// N s: a millionth of what would squash the smallest body in the longest step, if it is elastic
  double elastic_impulse = 0;
  Vec3d origin;  ///< of the bins

  /// At the start.
  [[nodiscard]] std::uint64_t body_count() const {
    return census.grain_count() + scene.bodies.size();
  }
  [[nodiscard]] double tolerance_at(double step) const;
  /// The unit of a sum of energies in fixed point, in that of the kernels.
  [[nodiscard]] double energy_quantum() const {
    return 0x1p-44 * (moving_mass + poured_mass) / mass_unit * square(speed_scale);
  }
  [[nodiscard]] double joules_in(std::uint64_t sum) const {
    return from_fixed(sum) * energy_quantum() * mass_unit;
  }
};

/// About how many grains a table pours by then, if nothing holds it up.
double expected_pour(const Scene& scene, const GrainsTable& table, double time);

/// How many grains there may be at a time. A pour may be endless, with a sink to take its grains
/// away, so it counts for a million at most.
std::uint64_t expected_grains(const Scene& scene, const Census& census);

}  // namespace scree
