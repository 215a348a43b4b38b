#include "src/scene/placement.hpp"

namespace scree {

Placement::Placement(const Pose& pose) : pose_(pose), turns_(pose.orientation.v != Vec3d{}) {
  for (Vec3d& row : rows_) {
    row = rotate(inverse(pose.orientation), row);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::fabs(row[axis]) < 1e-14) row[axis] = 0;
    }
    row = row / length(row);
  }
}

Vec3d Placement::vector(const Vec3d& local) const {
  if (!turns_) return local;
  return {dot(rows_[0], local), dot(rows_[1], local), dot(rows_[2], local)};
}

Vec3d Placement::point(const Vec3d& local) const {
  return pose_.position == Vec3d{} ? vector(local) : pose_.position + vector(local);
}

Pose Placement::pose(const Pose& local) const {
  return {point(local.position),
          turns_ ? normalised(pose_.orientation * local.orientation) : local.orientation};
}

}  // namespace scree
