// Weighted sums for means over steps: those since the last row of a series, or a step's substeps.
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

/// Sums of the loads on named bodies and joints, each step weighted by `StepReport::weight`.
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

  /// The body's report from the `last` step, with its load replaced by the mean.
  [[nodiscard]] BodyReport body(const StepReport& last, Index index) const {
    BodyReport row = last.named[index];
    row.force = loads[index].linear / weight;
    row.torque = loads[index].angular / weight;
    return row;
  }

  /// The joint's report from the `last` step, with the mean loads and the largest error.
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
