// Separates randomly placed spheres until none overlaps another.
#pragma once

#include "src/setup/confinement.hpp"

namespace scree {

struct PackingSphere {
  Ball ball;
  const Confinement* room = nullptr;  ///< where it must stay; null for a fixed sphere
};

/// Minimises the sum of the squared overlaps, by a gradient descent with momentum that keeps each
/// sphere in its `room`. Below the jamming density the minimum is zero, and the result is as
/// disordered as the start. Returns false if the spheres jam. To be reproducible, it uses only + −
/// × ÷ and square roots, in a fixed order.
bool pack(std::vector<PackingSphere>& balls, const Periodicity& periodicity);

}  // namespace scree
