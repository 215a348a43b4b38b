#include "src/scene/elastic_law.hpp"

#include <cmath>

namespace scree {
namespace {

/// The restitution of a dashpot that cannot pull: Schwager and Pöschel, "Coefficient of restitution
/// and linear-dashpot model revisited". By Antypov and Elliott, "On an analytical solution for the
/// damped Hertzian spring", it holds for Hertz's law too.
double restitution_at(double damping_ratio) {
  const double beyond = square(damping_ratio) - 1;
  const double angle = beyond > 0 ? std::acosh(damping_ratio) : std::acos(damping_ratio);
  return std::exp(-2 * damping_ratio * angle / root(std::fabs(beyond)));
}

/// Inverts `restitution_at` by bisection. No finite damping gives a restitution of 0; the largest
/// ratio here, 5, gives about 0.01.
double damping_ratio_for(double restitution) {
  double low = 0;
  double high = 5;
  // Only 20 halvings, so that the last digits of the C library's functions do not affect the
  // result.
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (low + high) / 2;
    (restitution_at(middle) > restitution ? low : high) = middle;
  }
  return low;
}

}  // namespace

SurfaceLaw with_elasticity(SurfaceLaw law, const Material& a, const Material& b) {
  double normal = 0;   // 1 / E*
  double tangent = 0;  // 1 / G*
  for (const Material* material : {&a, &b}) {
    if (material->youngs_modulus == 0) continue;
    const double ratio = material->poissons_ratio;
    normal += (1 - square(ratio)) / material->youngs_modulus;
    tangent += 2 * (2 - ratio) * (1 + ratio) / material->youngs_modulus;
  }
  if (normal == 0) return law;
  law.modulus = 1 / normal;
  law.shear_ratio = 4 * normal / tangent;
  law.damping_ratio = damping_ratio_for(law.restitution);
  return law;
}

}  // namespace scree
