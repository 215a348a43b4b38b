// The material of a `[bond.NAME]` table. Its force law is in kernels/bonds/beam.hpp.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// A bond material. Stresses are in Pa in a scene, and use the solver's unit of mass in kernels.
struct Cement {
  double radius_ratio = 1;  ///< a bond's radius ÷ that of the smaller grain
  double tensile_strength = 0;
  double shear_strength = 0;
  double youngs_modulus = 0;
  double gap = -1;       ///< m: the widest gap that is bonded; below 0 for `usual_gap`
  bool is_fresh = true;  ///< whether its bonds have yet to be created

  static constexpr double usual_gap = 0.01;  ///< ÷ the smaller radius

  [[nodiscard]] SCREE_INLINE double widest_gap(double smaller_radius) const {
    return gap < 0 ? usual_gap * smaller_radius : gap;
  }
};

}  // namespace scree
