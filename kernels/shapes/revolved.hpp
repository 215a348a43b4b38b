// A wall without thickness: the surface of revolution of a polyline, its profile, about the z axis.
//
// The work is done in the plane through the axis and the point, with vectors (r, 0, z).
#pragma once

#include "kernels/device/span.hpp"
#include "kernels/shapes/mesh.hpp"
#include "kernels/shapes/proximity.hpp"

namespace scree {

struct ProfilePoint {
  double r = 0;
  double z = 0;
};

namespace revolved {

/// The closest point on one segment of the profile to a given point.
struct BandApproach {
  Vec3d along;   ///< from the segment's start to its end
  double where;  ///< the closest point's parameter: 0 at the start, 1 at the end
  double nearest_r;
  Proximity proximity;
};

SCREE_INLINE BandApproach approach(Span<const ProfilePoint> profile, Index segment,
                                   const Vec3d& point) {
  const Vec3d start{profile[segment].r, 0, profile[segment].z};
  const Vec3d along = Vec3d{profile[segment + 1].r, 0, profile[segment + 1].z} - start;
  const double where = clamp(dot(point - start, along) / dot(along, along), 0.0, 1.0);
  const Vec3d nearest = start + along * where;
  const Vec3d left = Vec3d{-along.z, 0, along.x} / length(along);
  return {along, where, nearest.x, proximity_at(point - nearest, left, segment)};
}

/// Whether a segment that leaves a corner along `away` stays behind the contact plane of its
/// neighbour. If so it needs no contact, and a grain that slides past the corner would catch on
/// one. A slight rise is ignored, as in a mesh: a grain that met it a step early would be braked by
/// its own weight.
SCREE_INLINE bool is_hidden_by(const BandApproach& neighbour, const Vec3d& away) {
  return dot(neighbour.proximity.normal, away) <= smooth_angle * length(away);
}

/// Inside a concave corner, a segment whose closest point is that corner is treated as an infinite
/// line, which continues behind its neighbour. A grain that slides up to the corner would catch on
/// a contact plane through the corner itself.
SCREE_INLINE BandApproach as_whole_line(BandApproach band, const BandApproach& neighbour) {
  if (neighbour.where == 0 || neighbour.where == 1) return band;
  const Vec3d way = band.proximity.normal * band.proximity.distance;
  const Vec3d across = way - band.along * (dot(way, band.along) / dot(band.along, band.along));
  band.proximity = proximity_at(across, band.proximity.normal, band.proximity.feature);
  return band;
}

/// Calls `visit(BandApproach)` for each segment that its neighbours do not hide from the point.
/// `point.x` is negative for the half of the plane beyond the axis.
template <class Visit>
SCREE_INLINE void visit_half(Span<const ProfilePoint> profile, const Vec3d& point, Visit&& visit) {
  const Index segments = profile.size - 1;
  BandApproach current = approach(profile, 0, point);
  BandApproach previous = current;
  for (Index segment = 0; segment < segments; ++segment) {
    const bool last = segment + 1 == segments;
    const BandApproach next = last ? current : approach(profile, segment + 1, point);
    // A corner that is nearest on both of its segments is reported by the first.
    const bool hidden =
        (current.where == 0 && segment > 0 && is_hidden_by(previous, current.along)) ||
        (current.where == 1 && !last && next.where > 0 && is_hidden_by(next, -current.along));
    if (!hidden) {
      const bool is_at_corner = current.where == 0 ? segment > 0 : current.where == 1 && !last;
      visit(is_at_corner ? as_whole_line(current, current.where == 0 ? previous : next) : current);
    }
    previous = current;
    current = next;
  }
}

}  // namespace revolved

/// Whether a point is further than `reach` from the box around each segment.
SCREE_INLINE bool is_clear_of_profile(Span<const ProfilePoint> profile, const Vec3d& point,
                                      double reach) {
  const double from_axis = root(point.x * point.x + point.y * point.y);
  const auto beyond = [](double x, double a, double b) {
    return max(min(a, b) - x, x - max(a, b));
  };
  double least = infinity;
  for (Index i = 0; i + 1 < profile.size; ++i) {
    const ProfilePoint a = profile[i];
    const ProfilePoint b = profile[i + 1];
    least = min(least, max(beyond(from_axis, a.r, b.r), beyond(point.z, a.z, b.z)));
  }
  return least > reach;
}

/// Calls `visit(Proximity)` for each feature of the wall that a sphere about `point` could touch.
/// The profile has two points or more, and no two in a row are the same.
template <class Visit>
SCREE_INLINE void visit_revolved(Span<const ProfilePoint> profile, const Vec3d& point,
                                 Visit&& visit) {
  const double from_axis = root(point.x * point.x + point.y * point.y);
  const Vec3d outwards =
      from_axis > 0 ? Vec3d{point.x / from_axis, point.y / from_axis, 0} : Vec3d{1, 0, 0};

  // The side beyond the axis counts too: it holds up a sphere that plugs a funnel.
  for (Index far = 0; far < 2; ++far) {
    const double side = far == 0 ? 1.0 : -1.0;
    revolved::visit_half(
        profile, {side * from_axis, 0, point.z}, [&](const revolved::BandApproach& found) {
          const Proximity& flat = found.proximity;
          if (far == 1 && found.nearest_r == 0) return;
          const Vec3d normal = outwards * (side * flat.normal.x) + Vec3d{0, 0, flat.normal.z};
          visit(Proximity{normal, flat.distance, 2 * flat.feature + far});
        });
  }
}

}  // namespace scree
