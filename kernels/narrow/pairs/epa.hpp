// The penetration depth of two overlapping cores, by the expanding polytope algorithm (EPA).
//
// A polytope grows inside the Minkowski difference, always at the face that is nearest to the
// origin, until that face lies on the difference's surface.
#pragma once

#include "kernels/narrow/pairs/gjk.hpp"

namespace scree {

inline constexpr int most_polytope_corners = 48;
inline constexpr int most_facets = 2 * most_polytope_corners - 4;

/// The boundary edges of the facets that are visible from a new corner.
struct Horizon {
  std::uint8_t edges[most_facets][2];
  int count = 0;

  /// An edge that two of those facets share cancels.
  SCREE_INLINE void add(std::uint8_t from, std::uint8_t to) {
    for (int i = 0; i < count; ++i) {
      if (edges[i][0] != to || edges[i][1] != from) continue;
      --count;
      edges[i][0] = edges[count][0];
      edges[i][1] = edges[count][1];
      return;
    }
    if (count == most_facets) return;
    edges[count][0] = from;
    edges[count++][1] = to;
  }
};

struct Polytope {
  struct Facet {
    double depth;
    std::uint8_t corners[3];  ///< counter-clockwise, as seen from outside
  };

  MinkowskiPoint corners[most_polytope_corners];
  Facet facets[most_facets];
  int corner_count = 0;
  int facet_count = 0;
  Horizon horizon;

  /// The facet's outward normal, times twice its area.
  [[nodiscard]] SCREE_INLINE Vec3d area_of(const Facet& facet) const {
    const Vec3d& first = corners[facet.corners[0]].at;
    return cross(corners[facet.corners[1]].at - first, corners[facet.corners[2]].at - first);
  }

  SCREE_NOINLINE void add_facet(int i, int j, int k) {
    Facet& facet = facets[facet_count++];
    facet = {0, {std::uint8_t(i), std::uint8_t(j), std::uint8_t(k)}};
    const Vec3d area = area_of(facet);
    const double size = length(area);
    facet.depth = size > 0 ? dot(area, corners[i].at) / size : infinity;
  }

  [[nodiscard]] SCREE_INLINE Facet nearest_facet() const {
    int best = 0;
    for (int i = 1; i < facet_count; ++i) best = facets[i].depth < facets[best].depth ? i : best;
    return facets[best];
  }
};

/// Expands GJK's simplex to a tetrahedron. If the Minkowski difference is flat, it returns false
/// and sets `normal` to that plane's.
SCREE_NOINLINE bool begin_polytope(const CorePair& cores, const Simplex& simplex,
                                   Polytope& polytope, Vec3d& normal) {
  MinkowskiPoint* corners = polytope.corners;
  const double size = cores.size();
  corners[0] = simplex.corners[0];
  for (int count = 1; count < 4; ++count) {
    if (count > 1) {
      const Vec3d edge = corners[1].at - corners[0].at;
      normal = count == 2 ? across(edge) : cross(edge, corners[2].at - corners[0].at);
      normal = normal / length(normal);
    }
    // A corner that would make a sliver is replaced, since its normals would be noise. The origin
    // need not lie in the resulting tetrahedron.
    if (count < simplex.count) {
      corners[count] = simplex.corners[count];
      const Vec3d way = corners[count].at - corners[0].at;
      const Vec3d edge = corners[1].at - corners[0].at;
      const double height = count == 1   ? length(way)
                            : count == 2 ? length(cross(way, edge)) / length(edge)
                                         : std::fabs(dot(way, normal));
      if (height > 1e-4 * size) continue;
    }
    const MinkowskiPoint low = cores.lowest(normal);
    const MinkowskiPoint high = cores.lowest(-normal);
    const double below = dot(corners[0].at - low.at, normal);
    const double above = dot(high.at - corners[0].at, normal);
    if (!(max(below, above) > convergence * size)) return false;
    corners[count] = below > above ? low : high;
  }
  polytope.corner_count = 4;
  polytope.facet_count = 0;
  const Vec3d base = cross(corners[1].at - corners[0].at, corners[2].at - corners[0].at);
  const int left = dot(base, corners[3].at - corners[0].at) < 0 ? 1 : 2;
  const int right = 3 - left;
  polytope.add_facet(0, left, right);
  polytope.add_facet(left, 0, 3);
  polytope.add_facet(right, left, 3);
  polytope.add_facet(0, right, 3);
  return true;
}

/// Adds a corner, and replaces the facets that are visible from it. Facets within `flatness` of it
/// are replaced too, so that rounding leaves no dents. Fails if there is no room, or if the horizon
/// is not a simple loop all the same.
SCREE_INLINE bool expand(Polytope& polytope, const MinkowskiPoint& corner, double flatness) {
  if (polytope.corner_count == most_polytope_corners) return false;
  Horizon& horizon = polytope.horizon;
  horizon.count = 0;
  int kept = 0;
  for (int i = 0; i < polytope.facet_count; ++i) {
    const Polytope::Facet facet = polytope.facets[i];
    const Vec3d area = polytope.area_of(facet);
    const double height = dot(area, corner.at - polytope.corners[facet.corners[0]].at);
    if (height > 0 || square(height) < square(flatness) * dot(area, area)) {
      for (int k = 0; k < 3; ++k) horizon.add(facet.corners[k], facet.corners[(k + 1) % 3]);
    } else {
      polytope.facets[kept++] = facet;
    }
  }
  if (horizon.count < 3 || kept + horizon.count > polytope.facet_count + 2) return false;
  polytope.facet_count = kept;
  polytope.corners[polytope.corner_count] = corner;
  for (int i = 0; i < horizon.count; ++i) {
    polytope.add_facet(horizon.edges[i][0], horizon.edges[i][1], polytope.corner_count);
  }
  ++polytope.corner_count;
  return true;
}

/// The witness point in the nearest plane. Several facets may lie in that plane, and only one of
/// them holds the point.
SCREE_INLINE Separation nearest_in_plane(const Polytope& polytope, const Separation& plane,
                                         double tolerance) {
  const Vec3d foot = plane.normal * plane.distance;
  Separation best{{}, infinity, {}};
  for (int i = 0; i < polytope.facet_count; ++i) {
    if (polytope.facets[i].depth > tolerance - plane.distance) continue;
    MinkowskiPoint corners[3];
    for (int k = 0; k < 3; ++k) {
      corners[k] = polytope.corners[polytope.facets[i].corners[k]];
      corners[k].at += -foot;
    }
    const Separation next = nearest_on_triangle(corners, 0, 1, 2).found;
    if (next.distance < best.distance) best = next;
  }
  return {plane.normal, plane.distance, best.point};
}

/// Lowers the depth of an overlap to a local minimum.
SCREE_INLINE Separation refined(const CorePair& cores, Separation found, Simplex& simplex) {
  for (int iteration = 0; iteration < 64; ++iteration) {
    const double before = found.distance;
    found = pulled_apart(cores, found, simplex);
    if (found.distance - before <= convergence * cores.size()) break;
  }
  return found;
}

/// Expands the polytope, and returns whether it reached the surface of the Minkowski difference. If
/// not, `best` is the least deep normal that was tried.
SCREE_NOINLINE bool grow(const CorePair& cores, double flatness, Polytope& polytope,
                         Separation& best) {
  const double tolerance = convergence * cores.size();
  for (int iteration = 0; iteration < most_polytope_corners; ++iteration) {
    const Polytope::Facet facet = polytope.nearest_facet();
    const Vec3d area = polytope.area_of(facet);
    const Vec3d normal = area * (-1 / length(area));
    const MinkowskiPoint corner = cores.lowest(normal);
    const double at_least = dot(corner.at, normal);
    if (-facet.depth - at_least <= tolerance) {
      best = nearest_in_plane(polytope, {normal, -facet.depth, {}}, tolerance);
      return true;
    }
    if (at_least > best.distance) best = {normal, at_least, corner.on_a};
    if (!expand(polytope, corner, flatness * tolerance)) break;
  }
  return false;
}

/// The penetration of two cores. `touch` and `simplex` are the results of `core_distance`.
SCREE_NOINLINE Separation core_depth(const CorePair& cores, const Separation& touch,
                                     Simplex& simplex, Polytope& polytope) {
  Separation best{touch.normal, -infinity, touch.point};
  // Faces that are out of plane by just the flatness can tear the polytope, so a second attempt
  // uses another flatness.
  for (int attempt = 0; attempt < 2; ++attempt) {
    Separation flat = touch;
    if (!begin_polytope(cores, simplex, polytope, flat.normal)) return flat;
    if (grow(cores, attempt == 0 ? 0.5 : 1e-3, polytope, best)) return best;
    if (polytope.corner_count == most_polytope_corners) break;
  }
  // Round shapes that overlap deeply would need thousands of facets.
  return best.distance > -infinity ? refined(cores, best, simplex) : touch;
}

}  // namespace scree
