// The sizes of a number of grains whose mass follows a sieve curve.
#pragma once

#include <vector>

#include "src/scene/scene.hpp"

namespace scree {

/// Uses only + − × ÷ and square roots, so that it has the same bits on every machine.
double cube_root(double value);

/// Deterministic grain sizes for a sieve curve. Much of a wide curve's mass is in its few largest
/// grains, so random sizes would match it badly. Instead the curve is cut into slices of one grain
/// each, and a grain has the mean volume of its slice.
class SieveSizes {
 public:
  /// Between its points, the share that passes is linear in the logarithm of the radius.
  SieveSizes(const std::vector<SievePoint>& curve, std::uint64_t count);

  /// The radius of the grain that has `rank` larger ones before it.
  [[nodiscard]] double radius(std::uint64_t rank) const;

  /// The share of all the mass that is in the largest grain.
  [[nodiscard]] double share_of_largest() const;

 private:
  /// The part of the curve between two sieves. A grain's fineness f is the volume of the curve's
  /// largest grain ÷ its own. Within a band the mass is uniform in log f, so the number of grains
  /// is uniform in f.
  struct Band {
    double first_fineness;
    double density;  ///< grains per unit of fineness
    double first;    ///< the number of larger grains, for a total mass of one largest grain
    double last;
  };

  [[nodiscard]] double mean_volume(std::uint64_t rank) const;

  std::vector<Band> bands_;  ///< the coarsest first
  double largest_;
  double slice_ = 0;  ///< the width of one grain's slice, in the unit of `Band::first`
};

}  // namespace scree
