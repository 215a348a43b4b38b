// The distance between two cores, by the method of Gilbert, Johnson and Keerthi (GJK).
//
// The differences of a's and b's points form a convex set, the Minkowski difference. Simplices of
// its support points close in on its nearest point to the origin.
#pragma once

#include "kernels/narrow/convex.hpp"

namespace scree {

/// Iterations end once the distance is known to this fraction of the pair's `size`.
inline constexpr double convergence = 1e-10;

/// A point of the Minkowski difference, with the point of a that it comes from.
struct MinkowskiPoint {
  Vec3d at;  ///< a point of a minus a point of b
  Vec3d on_a;
};

struct Simplex {
  MinkowskiPoint corners[4];  ///< the newest first
  int count = 0;
};

/// The Minkowski difference of two cores, with a's moved by `shift`.
struct CorePair {
  const ConvexShape& a;
  const ConvexShape& b;
  Vec3d shift;

  [[nodiscard]] SCREE_INLINE double size() const { return size_of(a, b); }
  /// The support point that is lowest along a unit vector.
  [[nodiscard]] SCREE_INLINE MinkowskiPoint lowest(const Vec3d& normal) const {
    const Vec3d on_a = core_support(a, -normal) + shift;
    return {on_a - core_support(b, normal), on_a};
  }
};

/// The point of a simplex that is nearest to the origin. Its normal comes from cross products of
/// edges, so that it stays accurate as the distance vanishes.
struct SimplexNearest {
  Separation found;
  unsigned corners = 0;  ///< a bit for each corner of the sub-simplex that holds it
};

SCREE_INLINE SimplexNearest nearest_at(const MinkowskiPoint& corner, unsigned bit) {
  const double distance = length(corner.at);
  return {{distance > 0 ? corner.at * (1 / distance) : Vec3d{0, 0, 1}, distance, corner.on_a}, bit};
}

SCREE_NOINLINE SimplexNearest nearest_on_edge(const MinkowskiPoint* corners, int i, int j) {
  const MinkowskiPoint& p = corners[i];
  const MinkowskiPoint& q = corners[j];
  const Vec3d edge = q.at - p.at;
  const double along = -dot(p.at, edge);
  const double squared = dot(edge, edge);
  if (along <= 0) return nearest_at(p, 1U << i);
  if (along >= squared) return nearest_at(q, 1U << j);
  const Vec3d away = cross(cross(edge, p.at), edge);
  const double size = length(away);
  const Vec3d normal = size > 0 ? away * (1 / size) : across(edge);
  return {{normal, dot(normal, p.at), p.on_a + (q.on_a - p.on_a) * (along / squared)},
          1U << i | 1U << j};
}

SCREE_INLINE bool is_corner(const SimplexNearest& nearest) {
  return (nearest.corners & (nearest.corners - 1)) == 0;
}

SCREE_NOINLINE SimplexNearest nearest_on_triangle(const MinkowskiPoint* corners, int i, int j,
                                                  int k) {
  const MinkowskiPoint& first = corners[i];
  const MinkowskiPoint& second = corners[j];
  const MinkowskiPoint& third = corners[k];
  const Vec3d area = cross(second.at - first.at, third.at - first.at);
  const Vec3d weights{dot(area, cross(second.at, third.at - second.at)),
                      dot(area, cross(third.at, first.at - third.at)),
                      dot(area, cross(first.at, second.at - first.at))};
  if (weights.x > 0 && weights.y > 0 && weights.z > 0) {
    const double height = dot(area, first.at);
    const Vec3d normal = area * with_sign_of(height, 1 / length(area));
    const Vec3d point = first.on_a + ((second.on_a - first.on_a) * weights.y +
                                      (third.on_a - first.on_a) * weights.z) *
                                         (1 / (weights.x + weights.y + weights.z));
    return {{normal, dot(normal, first.at), point}, 1U << i | 1U << j | 1U << k};
  }
  const int ends[4] = {j, k, i, j};
  SimplexNearest best{{{}, infinity, {}}, 0};
  for (int side = 2; side >= 0; --side) {
    if (weights[side] > 0) continue;
    const SimplexNearest next = nearest_on_edge(corners, ends[side], ends[side + 1]);
    if (weights[side] < 0 && !is_corner(next)) return next;
    if (next.found.distance < best.found.distance) best = next;
  }
  return best;
}

/// The point of a tetrahedron that is nearest to the origin, which is known to lie on the first
/// corner's side of the other three.
SCREE_INLINE SimplexNearest nearest_on_tetrahedron(const MinkowskiPoint* corners) {
  const Vec3d& apex = corners[0].at;
  SimplexNearest best{{{0, 0, 1}, 0, corners[0].on_a}, 15};
  for (int i = 1; i <= 3; ++i) {
    const int j = i % 3 + 1;
    const Vec3d area = cross(corners[i].at - apex, corners[j].at - apex);
    if (dot(area, apex) * dot(area, corners[j % 3 + 1].at - apex) < 0) continue;
    const SimplexNearest next = nearest_on_triangle(corners, 0, i, j);
    // A point inside a face wins at once: signs are more reliable than distances, which can tie.
    if (next.corners == (1U | 1U << i | 1U << j)) return next;
    if (best.corners == 15 || next.found.distance < best.found.distance) best = next;
  }
  return best;
}

/// Adds a corner, and reduces the simplex to the corners between which its nearest point lies.
SCREE_INLINE Separation advance(Simplex& simplex, const MinkowskiPoint& corner) {
  MinkowskiPoint* corners = simplex.corners;
  for (int i = simplex.count; i > 0; --i) corners[i] = corners[i - 1];
  corners[0] = corner;
  const SimplexNearest nearest = simplex.count == 0   ? nearest_at(corner, 1)
                                 : simplex.count == 1 ? nearest_on_edge(corners, 0, 1)
                                 : simplex.count == 2 ? nearest_on_triangle(corners, 0, 1, 2)
                                                      : nearest_on_tetrahedron(corners);
  simplex.count = 0;
  for (int i = 0; i < 4; ++i) {
    if ((nearest.corners >> i & 1) != 0) corners[simplex.count++] = corners[i];
  }
  return nearest.found;
}

/// GJK's distance. It begins from the unit vector `guess`, and stops early once the distance must
/// exceed `reach`. If the cores touch or overlap, the distance is 0 and `simplex` holds the origin.
/// `cores` is a CorePair, or any other type with `size` and `lowest`.
template <class Cores>
SCREE_NOINLINE Separation core_distance(const Cores& cores, const Vec3d& guess, double reach,
                                        Simplex& simplex) {
  const double tolerance = convergence * cores.size();
  Separation found{guess, infinity, {}};
  // Rounding can keep the upper and lower bounds from meeting. The normal is then that of the best
  // lower bound.
  Separation best{guess, -infinity, {}};
  simplex.count = 0;
  for (int iteration = 0; iteration < 64; ++iteration) {
    const MinkowskiPoint corner = cores.lowest(found.normal);
    const double at_least = dot(corner.at, found.normal);
    if (at_least > reach) return {found.normal, at_least, corner.on_a};
    if (found.distance - at_least <= tolerance) return found;
    if (at_least > best.distance)
      best = {found.normal, at_least, iteration == 0 ? corner.on_a : found.point};
    found = advance(simplex, corner);
    // A flat tetrahedron can seem to hold the origin, although the cores are proved to be apart.
    if (best.distance > tolerance && simplex.count == 4) return best;
    if (!(found.distance > tolerance)) return {found.normal, 0, found.point};
  }
  return {best.normal, found.distance, found.point};
}

/// Improves the normal of an overlap: pulls the cores just apart along it, and takes the normal of
/// their distance. The depth does not grow.
template <class Cores>
SCREE_INLINE Separation pulled_apart(Cores cores, const Separation& overlap, Simplex& simplex) {
  const Vec3d shift = overlap.normal * (1e-3 * cores.size() - overlap.distance);
  cores.shift += shift;
  const Separation apart = core_distance(cores, overlap.normal, infinity, simplex);
  return {apart.normal, apart.distance - dot(shift, apart.normal), apart.point - shift};
}

}  // namespace scree
