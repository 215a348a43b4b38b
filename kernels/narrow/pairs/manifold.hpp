// A contact manifold: the one to four points, with one normal, at which two convex shapes touch.
#pragma once

#include "kernels/narrow/contact_points.hpp"
#include "kernels/narrow/solids/convex_shape.hpp"

namespace scree {

struct ManifoldPoint {
  Vec3d point;  ///< on a
  double gap = 0;
  Index feature = 0;
  Index triangle = no_index;  ///< the triangle of b, if b is a mesh
};

struct Manifold {
  Vec3d normal;                ///< from b towards a
  double distance = infinity;  ///< the least of the gaps
  Index count = 0;
  ManifoldPoint points[4];

  /// Empties the manifold, for shapes that are out of reach.
  SCREE_INLINE void clear() {
    distance = infinity;
    count = 0;
  }
  SCREE_INLINE void set_to_point(const Separation& found) {
    normal = found.normal;
    distance = found.distance;
    count = 1;
    points[0] = {found.point, found.distance};
  }
};

/// Points from which a manifold is yet to be chosen.
template <Index capacity>
struct PointBuffer {
  Index count = 0;
  ManifoldPoint points[capacity];

  SCREE_INLINE void add(const ManifoldPoint& point) {
    if (count < capacity) points[count++] = point;
  }
  [[nodiscard]] SCREE_INLINE double least_gap() const {
    double least = infinity;
    for (Index i = 0; i < count; ++i) least = min(least, points[i].gap);
    return least;
  }
};

/// Points whose gaps differ by less than this count as equally deep. `bound` is the smaller shape's
/// bounding radius.
SCREE_INLINE double depth_tolerance(double bound) { return 1e-4 * bound; }

/// A corner that is this near to the edge of the other shape's face counts as lying on it.
SCREE_INLINE double edge_tolerance(double bound) { return 1e-3 * bound; }

}  // namespace scree
