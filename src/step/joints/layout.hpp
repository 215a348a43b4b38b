// Where the rows of a rank's mechanisms lie in the kernels' arrays.
#pragma once

#include <vector>

#include "kernels/joints/rows.hpp"
#include "kernels/joints/skyline.hpp"
#include "src/step/joints/joints.hpp"

namespace scree {

struct RowLayout {
  RowLayout() = default;
  /// Of those `chosen` mechanisms that have joints. Throws InputError if they are too large.
  RowLayout(const Mechanisms& all, const std::vector<Index>& chosen, const Joints& joints);

  struct Seat {
    Index joint;
    Index mechanism;  ///< in the lists below
    Index first_row;
    Index end_row;
  };

  std::vector<Seat> seats;
  std::vector<const Linkage*> linkages;
  std::vector<MechanismRows> mechanisms;
  std::vector<Index> members;
  std::vector<SkylineRow> profile;
  Index entry_count = 0;  ///< of all the matrices
};

}  // namespace scree
