// Recursive bisection of points that are distributed over the ranks' devices, without moving them.
#pragma once

#include <functional>
#include <span>

#include "decomposition/bisection.hpp"
#include "kernels/device/array.hpp"

namespace scree {

/// Replaces each value by its sum over all ranks.
using SumOverRanks = std::function<void(std::span<std::uint64_t>)>;

/// Collective: each rank passes the points that it holds. All get the same cuts, which do not
/// depend on who holds which point. `sum` is called 17 times for each level of the tree.
Cuts bisect(Device& device, const Array<WeightedPoint>& points, int ranks, const SumOverRanks& sum);

}  // namespace scree
