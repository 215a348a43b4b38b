// What a row of a series says of all the steps since the row before.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "src/step/report.hpp"

namespace scree {

struct JointSums {
  Vec3d force;
  Vec3d torque;
  double effort = 0;
  double max_error = 0;
};

struct RowSums {
  std::uint64_t steps = 0;
  std::vector<Screw> loads;  ///< on each named body
  std::vector<JointSums> joints;

  void add(const StepReport& report) {
    ++steps;
    for (std::size_t i = 0; i < loads.size(); ++i) {
      loads[i].linear += report.named[i].force;
      loads[i].angular += report.named[i].torque;
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const JointReport& now = report.joints[i];
      JointSums& sums = joints[i];
      sums = {sums.force + now.force, sums.torque + now.torque, sums.effort + now.effort,
              max(sums.max_error, now.error)};
    }
  }

  void clear() {
    steps = 0;
    std::ranges::fill(loads, Screw{});
    std::ranges::fill(joints, JointSums{});
  }

  /// As it is in the last of the steps, but with its mean load.
  [[nodiscard]] BodyReport body(const StepReport& last, Index index) const {
    BodyReport row = last.named[index];
    row.force = loads[index].linear / static_cast<double>(steps);
    row.torque = loads[index].angular / static_cast<double>(steps);
    return row;
  }

  /// Likewise, and with its largest error.
  [[nodiscard]] JointReport joint(const StepReport& last, Index index) const {
    const JointSums& sums = joints[index];
    JointReport row = last.joints[index];
    row.force = sums.force / static_cast<double>(steps);
    row.torque = sums.torque / static_cast<double>(steps);
    row.effort = sums.effort / static_cast<double>(steps);
    row.error = sums.max_error;
    return row;
  }
};

}  // namespace scree
