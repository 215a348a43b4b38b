// Parts spheres that were put at random, until none overlaps another.
#pragma once

#include "src/setup/confinement.hpp"

namespace scree {

struct LooseBall {
  Ball ball;
  const Confinement* room = nullptr;  ///< that holds it; null for one that stays where it is
};

/// Minimises the sum of the squared overlaps, by a gradient descent with momentum that keeps each
/// sphere in its room. Below the density at which they jam, the minimum is zero, and what results
/// is as disordered as the start. Returns false if they do jam. It uses only + − × ÷ and roots, in
/// a fixed order.
bool pack(std::vector<LooseBall>& balls, const Periodicity& periodicity);

}  // namespace scree
