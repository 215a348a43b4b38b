// Persistent manifolds: the manifold of two solids is cached while their relative pose barely
// changes.
//
// A run must give the same bits on any number of ranks and after a restart, so the cache must not
// change a result. A manifold is therefore always computed for a key: the pair's relative pose and
// travel, rounded to a grid, and its reach, rounded up. It is then refreshed to the true pose. The
// cache only saves computing it again for the same key.
#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/narrow/part_frames.hpp"

namespace scree {

/// The grid's width is between half of this and this, times the smaller solid's bounding radius.
inline constexpr double manifold_grid = 0x1p-16;

/// All that a manifold depends on. The vectors are in the frame of b.
struct ManifoldKey {
  Index shape_a;  ///< as in `PartFrame`
  Index shape_b;
  double scale_a;
  double scale_b;
  Pose pose;  ///< the pose of a
  Vec3d travel;
  double reach;
};

SCREE_INLINE bool operator==(const ManifoldKey& p, const ManifoldKey& q) {
  return p.pose.position == q.pose.position && p.pose.orientation.v == q.pose.orientation.v &&
         p.pose.orientation.w == q.pose.orientation.w && p.travel == q.travel &&
         p.reach == q.reach && p.shape_a == q.shape_a && p.shape_b == q.shape_b &&
         p.scale_a == q.scale_a && p.scale_b == q.scale_b;
}

inline constexpr std::uint64_t mantissa_bits = (std::uint64_t{1} << 52U) - 1;

/// The largest power of two that is at most `value`, which is positive.
SCREE_INLINE double power_of_two_within(double value) {
  return bits_as<double>(bits_as<std::uint64_t>(value) & ~mantissa_bits);
}

/// Rounds to multiples of a power of two, by adding a number whose last bit has that value.
struct GridRounding {
  double shift;

  SCREE_INLINE explicit GridRounding(double grid) : shift(grid * 0x1.8p52) {}
  SCREE_INLINE double operator()(double x) const { return (x + shift) - shift; }
  SCREE_INLINE Vec3d operator()(const Vec3d& a) const {
    return {(*this)(a.x), (*this)(a.y), (*this)(a.z)};
  }
};

/// Makes the key of a pair. `pose` and `travel` are those of a in the frame of b. Rounding moves no
/// point of a by more than three grid widths, which are added to the reach.
SCREE_INLINE ManifoldKey manifold_key(const PartFrame& a, const PartFrame& b, const Pose& pose,
                                      const Vec3d& travel, double reach) {
  const double grid = manifold_grid * power_of_two_within(min(a.bound, b.bound));
  const GridRounding length_of(grid);
  const GridRounding turn_of(grid / (2 * power_of_two_within(a.bound)));
  constexpr std::uint64_t below_three_bits = mantissa_bits >> 3U;
  const std::uint64_t reach_bits = bits_as<std::uint64_t>(reach + 3 * grid) + below_three_bits;
  return {a.shape,
          b.shape,
          a.scale,
          b.scale,
          {length_of(pose.position), {turn_of(pose.orientation.w), turn_of(pose.orientation.v)}},
          length_of(travel),
          bits_as<double>(reach_bits & ~below_three_bits)};
}

/// A manifold at the pose of its key, in the axes of b.
struct KeyManifold {
  struct Point {
    Vec3f arm;  ///< from a's centre
    float gap;
    Index feature;
  };

  Vec3f normal;
  Index count;
  Point points[4];

  SCREE_INLINE void set(const Manifold& manifold, const ManifoldKey& key) {
    count = manifold.count;
    if (count > 0) normal = to_float(manifold.normal);
    for (Index k = 0; k < count; ++k) {
      const ManifoldPoint& point = manifold.points[k];
      points[k] = {to_float(point.point - key.pose.position), static_cast<float>(point.gap),
                   point.feature};
    }
  }

  /// Calls `visit(ContactPoint)` for each point at a's true `pose` in the frame of b. The points
  /// are in world axes, in which b has `axes` and a is at `centre`. They move with a, to first
  /// order.
  template <class Visit>
  SCREE_INLINE void refresh(const ManifoldKey& key, const Pose& pose, const Tensor& axes,
                            const Vec3d& centre, Visit&& visit) const {
    if (count == 0) return;
    const Vec3d shift = pose.position - key.pose.position;
    const Vec3d turn = (pose.orientation * inverse(key.pose.orientation)).v * 2.0;
    const Vec3d local_normal = to_double(normal);
    const Vec3d world_normal = from_axes(axes, local_normal);
    for (Index k = 0; k < count; ++k) {
      const Vec3d arm = to_double(points[k].arm);
      const Vec3d swing = cross(turn, arm);
      visit(ContactPoint{world_normal, points[k].gap + dot(local_normal, shift + swing),
                         centre + from_axes(axes, arm + swing), points[k].feature});
    }
  }
};

struct CachedManifold {
  ManifoldKey key;
  KeyManifold manifold;
};

/// The manifold cache. A slot gets an entry when its pair first needs one, so other pairs cost only
/// four bytes.
struct ManifoldCache {
  Span<Index> slots;  ///< for each slot: the index of its entry + 1, or 0 for none
  Span<CachedManifold> entries;
  Span<std::uint64_t>
      requested;  ///< one counter: the entries requested since the cache was cleared

  /// A slot's entry, or null if there is no slot or the cache is full. A new entry matches no key.
  [[nodiscard]] SCREE_INLINE CachedManifold* entry_of(Index slot) const {
    if (slot >= slots.size) return nullptr;
    if (slots[slot] == 0) {
      const std::uint64_t before = atomic_add(requested[0], 1);
      if (before >= entries.size) return nullptr;
      const auto entry = static_cast<Index>(before);
      entries[entry].key = {.reach = -1};
      slots[slot] = entry + 1;
    }
    return &entries[slots[slot] - 1];
  }
};

}  // namespace scree
