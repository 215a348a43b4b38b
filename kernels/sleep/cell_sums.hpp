// The results of the kernels in cell_kernels.hpp.
#pragma once

#include "kernels/math/box.hpp"
#include "kernels/math/fixed_point.hpp"

namespace scree {

/// The grains that are awake, but slow enough to sleep.
struct RestingGrains {
  std::uint64_t count = 0;
  std::uint64_t outside = 0;  ///< how many are outside the grid
  Box box;
};

SCREE_INLINE RestingGrains combine(const RestingGrains& a, const RestingGrains& b) {
  return {a.count + b.count, a.outside + b.outside, combine(a.box, b.box)};
}

/// Converts forces to and from fixed point.
struct ForceQuantum {
  double size;

  /// A force that is too large, or no number, counts as very large.
  [[nodiscard]] SCREE_INLINE std::uint64_t count(double force) const {
    const double quanta = force / size;
    return to_fixed(std::fabs(quanta) < 0x1p52 ? quanta : 0x1p52);
  }
  [[nodiscard]] Vec3<std::uint64_t> count(const Vec3d& force) const {
    return {count(force.x), count(force.y), count(force.z)};
  }
  [[nodiscard]] Vec3d force(const Vec3<std::uint64_t>& quanta) const {
    return Vec3d{from_fixed(quanta.x), from_fixed(quanta.y), from_fixed(quanta.z)} * size;
  }
};

/// The sums of one sleep cell. They are integers, so the order of threads and ranks cannot matter.
struct CellSums {
  std::uint64_t awake = 0;
  std::uint64_t creeping = 0;
  std::uint64_t disturbances = 0;  ///< by fast grains in it or near it
  std::uint64_t contact_ends = 0;  ///< a contact with a named body counts twice
  /// The weight of its grains + its pressure × the area of a face, in quanta of force.
  std::uint64_t load = 0;
  Vec3<std::uint64_t> net_force;
};

}  // namespace scree
