// Means over steps: those since the last row of a series, or the parts of a divided one.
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
  double weight = 0;
  std::vector<Screw> loads;  ///< on each named body
  std::vector<JointSums> joints;

  void add(const StepReport& report) {
    const double more = report.weight;
    weight += more;
    for (std::size_t i = 0; i < loads.size(); ++i) {
      loads[i].linear += report.named[i].force * more;
      loads[i].angular += report.named[i].torque * more;
    }
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const JointReport& now = report.joints[i];
      JointSums& sums = joints[i];
      sums = {sums.force + now.force * more, sums.torque + now.torque * more,
              sums.effort + now.effort * more, max(sums.max_error, now.error)};
    }
  }

  void clear() {
    weight = 0;
    std::ranges::fill(loads, Screw{});
    std::ranges::fill(joints, JointSums{});
  }

  /// As it is in the last of the steps, but with its mean load.
  [[nodiscard]] BodyReport body(const StepReport& last, Index index) const {
    BodyReport row = last.named[index];
    row.force = loads[index].linear / weight;
    row.torque = loads[index].angular / weight;
    return row;
  }

  /// Likewise, and with its largest error.
  [[nodiscard]] JointReport joint(const StepReport& last, Index index) const {
    const JointSums& sums = joints[index];
    JointReport row = last.joints[index];
    row.force = sums.force / weight;
    row.torque = sums.torque / weight;
    row.effort = sums.effort / weight;
    row.error = sums.max_error;
    return row;
  }
};

}  // namespace scree
