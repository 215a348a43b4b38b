// Assigns mechanisms to ranks, from their positions.
#pragma once

#include <span>
#include <vector>

#include "kernels/math/box.hpp"
#include "kernels/math/periodicity.hpp"

namespace scree {

/// The position and the bounding box of a mechanism.
struct MechanismBounds {
  Box box;          ///< around all that its shapes can reach in the coming step; may be empty
  Vec3d place;      ///< the position of one of its bodies
  double skin = 0;  ///< by how much the box may grow before homes are assigned again

  [[nodiscard]] Box with_skin() const { return widened(box, skin); }
};

/// The constant data of a mechanism: its cost for load balancing, and its range of body numbers.
struct MechanismInfo {
  std::uint64_t work = 0;
  Index lowest_body = 0;
  Index highest_body = 0;
};

/// The ranks on which each mechanism lives.
struct Homes {
  std::vector<int> ranks;  ///< the home rank of each mechanism
  /// Pairs of a mechanism and a further rank that needs a copy of it. Sorted.
  std::vector<std::pair<Index, int>> guests;

  [[nodiscard]] std::span<const std::pair<Index, int>> guests_of(Index mechanism) const;
  [[nodiscard]] bool is_on(Index mechanism, int rank) const;
};

/// Recursive coordinate bisection by work, which keeps small groups that touch together. Two
/// bodies' contacts are found at the home of the earlier one, so the other is a guest there if
/// their mechanisms' skins meet.
///
/// `territories` has a box around the reach of each rank's grains. A mechanism lives on all ranks
/// whose territory its skin meets, and is at home on one of those.
Homes find_homes(std::span<const MechanismInfo> infos, std::span<const MechanismBounds> bounds,
                 std::span<const Box> territories, const Periodicity& periodicity);

}  // namespace scree
