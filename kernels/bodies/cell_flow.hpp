// The homogeneous flow of a periodic cell that deforms: u = L (x − its centre).
//
// In such a cell a grain stores its peculiar velocity: that relative to the flow. All its periodic
// images then have the same velocity, and the flow enters a contact only as L times the branch
// vector between the two centres.
#pragma once

#include "kernels/math/triangular.hpp"

namespace scree {

/// The cell's velocity gradient in the coming step.
struct CellFlow {
  bool is_on = false;
  Triangular3d rate;  ///< L, as far as it is known before the solve
  Triangular3d gain;  ///< the change of L since the last step
  double leeway = 0;  ///< 1/s: the change of L to be expected from stress control
};

/// The deformation of the cell in one step.
struct CellStrain {
  bool is_on = false;
  Vec3d centre;
  Triangular3d of_flow;  ///< L times the step
  Triangular3d whole;    ///< `of_flow` plus the strain of the position correction

  [[nodiscard]] SCREE_INLINE Vec3d displacement_at(const Vec3d& point) const {
    return whole * (point - centre);
  }
  /// The peculiar velocity after the step. The grain keeps its absolute velocity, but has moved to
  /// where the flow is different.
  [[nodiscard]] SCREE_INLINE Vec3d peculiar_after(const Vec3d& velocity) const {
    return velocity - of_flow * velocity;
  }
};

}  // namespace scree
