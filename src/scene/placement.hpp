// Takes what an included file describes into the world.
#pragma once

#include <array>

#include "kernels/math/pose.hpp"

namespace scree {

/// A pose whose quarter turns are exact, so that what lay along an axis still does.
class Placement {
 public:
  Placement() = default;
  explicit Placement(const Pose& pose);

  [[nodiscard]] bool turns() const { return turns_; }
  /// Of the rotation's matrix.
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
