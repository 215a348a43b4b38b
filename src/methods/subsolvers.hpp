// The local solvers of Gauss-Seidel. Each updates one block, while all other impulses are fixed.
#pragma once

#include "src/methods/friction_law.hpp"

namespace scree {

struct BlockProblem {
  const FrictionLaw& law;
  const RowBlock& block;
  FrictionLaw::Load load;
  const Eigen::Matrix3d& own;  ///< its diagonal block of W
  Eigen::Vector3d impulse;
  Eigen::Vector3d velocity;
};

/// The block's next impulse. `omega` is the relaxation factor.
Eigen::Vector3d improved_by(Subsolver subsolver, const BlockProblem& one, double omega);

}  // namespace scree
