// The integrals over a volume from which its mass properties follow.
#pragma once

#include "kernels/math/tensor.hpp"

namespace scree {

/// The volume, centroid and inertia of a solid of uniform density. A negative volume is a hole.
struct VolumeProperties {
  double volume = 0;
  Vec3d centre;
  Tensor unit_inertia;  ///< inertia about the centre ÷ mass
};

/// The inertia tensor ÷ mass of a point at the offset `arm`.
inline Tensor unit_inertia_of_point(const Vec3d& arm) {
  return {{square(arm.y) + square(arm.z), 0 - arm.y * arm.x, 0 - arm.z * arm.x},
          {0 - arm.x * arm.y, square(arm.z) + square(arm.x), 0 - arm.z * arm.y},
          {0 - arm.x * arm.z, 0 - arm.y * arm.z, square(arm.x) + square(arm.y)}};
}

inline Tensor sum_of(const Tensor& a, const Tensor& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

/// Accumulates the zeroth, first and second moments of volume over quadrature points.
class Moments {
 public:
  void add(const Vec3d& point, double volume) {
    volume_ += volume;
    first_ += point * volume;
    second_ = sum_of(second_, scaled(unit_inertia_of_point(point), volume));
  }

  [[nodiscard]] double volume() const { return volume_; }

  [[nodiscard]] VolumeProperties properties() const {
    const Vec3d centre = first_ / volume_;
    return {volume_, centre,
            sum_of(scaled(second_, 1 / volume_), scaled(unit_inertia_of_point(centre), -1))};
  }

 private:
  double volume_ = 0;
  Vec3d first_;
  Tensor second_;
};

}  // namespace scree
