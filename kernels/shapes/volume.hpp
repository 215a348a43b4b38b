// Regions of space, boxes and cylinders, and geometric queries on them.
#pragma once

#include <variant>

#include "kernels/math/box.hpp"

namespace scree {

struct BoxRegion {
  Vec3d min;
  Vec3d max;
  bool operator==(const BoxRegion&) const = default;
};

struct CylinderRegion {
  Vec3d base;
  Vec3d axis{0, 0, 1};  ///< a unit vector
  double radius = 0;
  double inner_radius = 0;
  double height = 0;
  bool operator==(const CylinderRegion&) const = default;
};

using Region = std::variant<BoxRegion, CylinderRegion>;

/// The fraction of a sphere's volume that lies between two parallel planes, at the signed distances
/// `low` and `high` from its centre.
SCREE_INLINE double share_between(double low, double high, double radius) {
  const auto below = [&](double height) {
    const double h = clamp(height / radius, -1.0, 1.0);
    return h * (3 - h * h) / 4;
  };
  return below(high) - below(low);
}

/// A region with a local frame, which is centred on it and has a cylinder's axis as z.
class Volume {
 public:
  explicit Volume(const Region& region);

  /// The size of its bounding box in the local frame.
  [[nodiscard]] const Vec3d& size() const { return size_; }
  [[nodiscard]] bool is_round() const { return is_round_; }
  /// How far rounding can move a point. A grain that fits exactly may stick out by that much.
  [[nodiscard]] double rounding() const { return rounding_; }
  /// The region's volume, in m³.
  [[nodiscard]] double capacity() const;
  /// Its bounding box in world axes.
  [[nodiscard]] SCREE_INLINE const Box& bounds() const { return bounds_; }

  [[nodiscard]] Vec3d to_world(const Vec3d& local) const {
    return centre_ + (axes_.x * local.x + axes_.y * local.y + axes_.z * local.z);
  }
  [[nodiscard]] SCREE_INLINE Vec3d to_local(const Vec3d& world) const {
    const Vec3d offset = world - centre_;
    return {dot(offset, axes_.x), dot(offset, axes_.y), dot(offset, axes_.z)};
  }

  /// The half axes of an ellipsoid within which a sphere's centre can move and leave the sphere
  /// inside. One is negative if the sphere sticks out already.
  [[nodiscard]] Vec3d leeway(const Vec3d& local, double radius) const;

  [[nodiscard]] bool holds(const Vec3d& local, double radius) const {
    const Vec3d room = leeway(local, radius);
    return min(room.x, min(room.y, room.z)) >= -rounding_;
  }

  /// Whether the segment between two points in world coordinates intersects the region.
  [[nodiscard]] SCREE_INLINE bool is_crossed(const Vec3d& from, const Vec3d& to) const {
    if (!intersect(bounds_, {lowest(from, to), highest(from, to)})) return false;
    const Vec3d start = to_local(from);
    const Vec3d way = to_local(to) - start;
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (way[axis] == 0) {
        if (std::fabs(start[axis]) > size_[axis] / 2) return false;
        continue;
      }
      const double middle = -start[axis] / way[axis];
      const double half = size_[axis] / 2 / std::fabs(way[axis]);
      enter = max(middle - half, enter);
      leave = min(middle + half, leave);
    }
    if (!(enter <= leave) || !is_round_) return enter <= leave;

    const Vec3d across{way.x, way.y, 0};
    const Vec3d aside{start.x, start.y, 0};
    const auto from_axis = [&](double share) { return length(aside + across * share); };
    const double nearest =
        across == Vec3d{} ? enter : clamp(-dot(aside, across) / dot(across, across), enter, leave);
    return from_axis(nearest) <= size_.x / 2 &&
           max(from_axis(enter), from_axis(leave)) >= inner_radius_;
  }

  /// The fraction of a sphere's volume that lies inside. It is exact where one flat face cuts the
  /// sphere. Faces that meet are treated as independent, and a round one as flat.
  [[nodiscard]] SCREE_INLINE double share_of(const Vec3d& centre, double radius) const {
    const Vec3d local = to_local(centre);
    const auto along = [&](int axis) {
      return share_between(-size_[axis] / 2 - local[axis], size_[axis] / 2 - local[axis], radius);
    };
    if (!is_round_) return along(0) * along(1) * along(2);
    const double from_axis = root(square(local.x) + square(local.y));
    const auto within = [&](double reach) {
      return share_between(-reach - from_axis, reach - from_axis, radius);
    };
    return (within(size_.x / 2) - within(inner_radius_)) * along(2);
  }

 private:
  Vec3d centre_;
  Vec3<Vec3d> axes_{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3d size_;
  Box bounds_;
  bool is_round_ = false;
  double inner_radius_ = 0;
  double rounding_ = 0;
};

}  // namespace scree
