// Where the rows of a rank's mechanisms lie in the kernels' arrays.
#pragma once

#include <vector>

#include "kernels/joints/rows.hpp"
#include "src/step/joints/joints.hpp"

namespace scree {

/// Throws InputError if the scene's mechanisms are too large to factor.
void require_factorable(const Scene& scene, const Mechanisms& all);

/// The host's copy of the index arrays that the joint kernels read.
struct RowLayout {
  RowLayout() = default;
  /// Lays out those of the `chosen` mechanisms that have joints.
  RowLayout(const Scene& scene, const Mechanisms& all, const std::vector<Index>& chosen);

  /// The range of rows of one joint.
  struct JointRowRange {
    Index joint;      ///< its local index
    Index mechanism;  ///< in the lists below
    Index first_row;
    Index end_row;
  };

  std::vector<JointRowRange> row_ranges;
  std::vector<const Linkage*> linkages;
  // As in MechanismArrays.
  std::vector<MechanismRows> mechanisms;
  std::vector<Index> members;
  std::vector<Index> levels;
  std::vector<Front> fronts;
  std::vector<Index> handles;
  std::vector<JointRows> joints;
  Index row_count = 0;
  Index entry_count = 0;  ///< of all the matrices

 private:
  void add(const Scene& scene, const Mechanisms& all, const Linkage& linkage);
};

}  // namespace scree
