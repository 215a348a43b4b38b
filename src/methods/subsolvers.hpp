// The ways in which Gauss-Seidel improves one block, while all others keep their impulses.
#pragma once

#include "src/methods/friction_law.hpp"

namespace scree {

struct OneBlock {
  const FrictionLaw& law;
  const RowBlock& block;
  FrictionLaw::Load load;
  const Eigen::Matrix3d& own;  ///< its part of W
  Eigen::Vector3d impulse;
  Eigen::Vector3d velocity;
};

/// Its next impulse. `omega` lengthens the step.
Eigen::Vector3d improved_by(Subsolver subsolver, const OneBlock& one, double omega);

}  // namespace scree
