// The rigid transform from the axes of an included file to the world's.
#pragma once

#include <array>

#include "kernels/math/pose.hpp"

namespace scree {

/// Rotations by multiples of 90° are exact, so a vector along one axis stays exactly along an axis.
class Placement {
 public:
  Placement() = default;
  explicit Placement(const Pose& pose);

  [[nodiscard]] bool turns() const { return turns_; }
  /// A row of the rotation matrix.
  [[nodiscard]] const Vec3d& row(int axis) const { return rows_[axis]; }

  [[nodiscard]] Vec3d vector(const Vec3d& local) const;
  [[nodiscard]] Vec3d point(const Vec3d& local) const;
  [[nodiscard]] Pose pose(const Pose& local) const;

 private:
  Pose pose_;
  std::array<Vec3d, 3> rows_{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}};
  bool turns_ = false;
};

}  // namespace scree
