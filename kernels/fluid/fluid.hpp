// A fluid as kernels see it: where it is, how it flows, and how much of it the grains displace.
#pragma once

#include "kernels/device/span.hpp"
#include "kernels/fluid/drag.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/shapes/volume.hpp"

namespace scree {

/// A regular grid with trilinear interpolation. Nodes are numbered with x running fastest.
struct NodeGrid {
  Vec3d first;
  Vec3d spacing{1, 1, 1};
  Vec3<int> counts{1, 1, 1};
  /// Whether each axis is periodic; if not, the outermost value extends outwards.
  Vec3<bool> wraps;

  [[nodiscard]] SCREE_INLINE Index size() const {
    return static_cast<Index>(counts.x * counts.y * counts.z);
  }

  /// Calls `visit(node, weight)` once for each of the nodes around a point, eight at most.
  template <class Visit>
  SCREE_INLINE void visit_around(const Vec3d& point, Visit&& visit) const {
    const Stencil x = stencil(point, 0);
    const Stencil y = stencil(point, 1);
    const Stencil z = stencil(point, 2);
    for (int k = 0; k < z.size(); ++k) {
      for (int j = 0; j < y.size(); ++j) {
        for (int i = 0; i < x.size(); ++i) {
          visit(static_cast<Index>((z.node(k) * counts.y + y.node(j)) * counts.x + x.node(i)),
                x.weight(i) * y.weight(j) * z.weight(k));
        }
      }
    }
  }

 private:
  struct Stencil {
    int low;
    int high;
    double fraction;  ///< of the way from one to the other

    [[nodiscard]] SCREE_INLINE int size() const { return low == high ? 1 : 2; }
    [[nodiscard]] SCREE_INLINE int node(int i) const { return i == 0 ? low : high; }
    [[nodiscard]] SCREE_INLINE double weight(int i) const {
      return low == high ? 1 : (i == 0 ? 1 - fraction : fraction);
    }
  };

  [[nodiscard]] SCREE_INLINE Stencil stencil(const Vec3d& point, int axis) const {
    const int count = counts[axis];
    const double place = clamp((point[axis] - first[axis]) / spacing[axis], -1.0, count - 0.25);
    const auto low = static_cast<int>(std::floor(place));
    if (wraps[axis]) return {(low + count) % count, (low + 1) % count, place - low};
    return {max(low, 0), min(low + 1, count - 1), place - low};
  }
};

struct Fluid {
  double density = 0;    ///< in the kernels' unit of mass per m³
  double viscosity = 0;  ///< m²/s
  Volume region;
  NodeGrid flow_grid;
  Span<const Vec3d> velocities;
  /// The grid of solid fractions. Its nodes are cell centres, among which each grain's volume is
  /// shared by trilinear weights.
  NodeGrid solid_grid;
  Span<const std::uint64_t> solid_fractions;  ///< in quanta

  static constexpr double quantum = 0x1p-48;

  /// The solid fraction that a volume adds to one cell.
  [[nodiscard]] SCREE_INLINE double fraction_of(double volume) const {
    return volume / (solid_grid.spacing.x * solid_grid.spacing.y * solid_grid.spacing.z);
  }

  [[nodiscard]] SCREE_INLINE Vec3d velocity_at(const Vec3d& point) const {
    Vec3d sum;
    flow_grid.visit_around(point, [&](Index node, double weight)
                                      SCREE_INLINE_LAMBDA { sum += velocities[node] * weight; });
    return sum;
  }

  /// The voidage around a grain whose immersed volume is `own_volume`. That volume counts as far as
  /// it displaces other grains: fully in a dense bed, and not at all when the grain is alone.
  [[nodiscard]] SCREE_INLINE double voidage_at(const Vec3d& point, double own_volume) const {
    constexpr double dense_bed = 0.6;
    constexpr double least_voidage = 0.26;  // of the densest packing of equal spheres
    double all = 0;
    double own = 0;
    solid_grid.visit_around(point, [&](Index node, double weight) SCREE_INLINE_LAMBDA {
      all += weight * from_fixed(solid_fractions[node]) * quantum;
      own += square(weight) * fraction_of(own_volume);
    });
    const double others = max(all - own, 0.0);
    return max(1 - others - own * min(others / dense_bed, 1.0), least_voidage);
  }

  /// The immersion of a body with no grains around it.
  [[nodiscard]] SCREE_INLINE Immersion immersion(const Vec3d& centre, const Vec3d& velocity,
                                                 double radius, double own_density) const {
    return {radius, density / own_density, region.share_of(centre, radius), 1,
            velocity_at(centre) - velocity};
  }
};

}  // namespace scree
