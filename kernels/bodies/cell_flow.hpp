// The homogeneous flow of a periodic cell that deforms: u = L (x − its centre).
//
// In such a cell a grain's velocity is its peculiar one, on top of that flow. All its images then
// have the same, and the flow enters a contact only as L times the branch between the two centres.
#pragma once

#include "kernels/math/triangular.hpp"

namespace scree {

/// In the coming step.
struct CellFlow {
  bool is_on = false;
  Triangular3d rate;  ///< L, as far as it is known before the solve
  Triangular3d gain;  ///< by how much that differs from the last step's
  double leeway = 0;  ///< 1/s: by how much a stress that is held may be expected to change it
};

/// What a step does to the cell.
struct CellStrain {
  bool is_on = false;
  Vec3d centre;
  Triangular3d of_flow;  ///< L times the step
  Triangular3d whole;    ///< with that of the position correction

  [[nodiscard]] SCREE_INLINE Vec3d displacement_at(const Vec3d& point) const {
    return whole * (point - centre);
  }
  /// A grain that keeps its velocity comes to where the flow is another.
  [[nodiscard]] SCREE_INLINE Vec3d peculiar_after(const Vec3d& velocity) const {
    return velocity - of_flow * velocity;
  }
};

}  // namespace scree
