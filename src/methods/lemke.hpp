// Lemke's pivoting, for small and dense linear complementarity problems.
#pragma once

#include <Eigen/Core>
#include <optional>

namespace scree {

/// A z with 0 ≤ z ⊥ `matrix` z + `offset` ≥ 0. None if the pivoting ends on a ray.
std::optional<Eigen::VectorXd> solve_by_lemke(const Eigen::MatrixXd& matrix,
                                              const Eigen::VectorXd& offset);

}  // namespace scree
