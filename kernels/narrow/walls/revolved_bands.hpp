// A solid against the bands of a revolved wall. A band is the surface that one segment of the
// profile sweeps: a cone, a cylinder or a ring.
//
// Vectors called flat are (r, 0, z), in a plane through the axis.
#pragma once

#include "kernels/narrow/walls/plane_and_edge.hpp"

namespace scree {

using WallProfile = Span<const ProfilePoint>;

/// A unit vector away from the axis.
SCREE_INLINE Vec3d outwards_at(const Vec3d& point) {
  const double r = root(square(point.x) + square(point.y));
  return r > 0 ? Vec3d{point.x / r, point.y / r, 0} : Vec3d{1, 0, 0};
}

SCREE_INLINE Vec3d to_flat(const Vec3d& a, const Vec3d& outwards) {
  return {dot(a, outwards), 0, a.z};
}

SCREE_INLINE Vec3d to_flat(const Vec3d& point) {
  return {root(square(point.x) + square(point.y)), 0, point.z};
}

SCREE_INLINE Vec3d from_flat(const Vec3d& flat, const Vec3d& outwards) {
  return {outwards.x * flat.x, outwards.y * flat.x, flat.z};
}

SCREE_INLINE Vec3d flat_point(WallProfile profile, Index i) {
  return {profile[i].r, 0, profile[i].z};
}

/// The flat unit vector along which the wall leaves a point of the profile, or zero at a rim.
SCREE_NOINLINE Vec3d way_from(WallProfile profile, Index point, bool forwards) {
  const Index last = profile.size - 1;
  const Vec3d here = flat_point(profile, point);
  Vec3d way;
  if (point != (forwards ? last : 0)) {
    way = flat_point(profile, forwards ? point + 1 : point - 1) - here;
  } else if (here.x == 0) {
    // The profile ends on the axis, and continues as its mirror image.
    way = scale(flat_point(profile, forwards ? last - 1 : 1) - here, {-1, 0, 1});
  } else if (flat_point(profile, 0) == flat_point(profile, last)) {
    way = flat_point(profile, forwards ? 1 : last - 1) - here;
  } else {
    return way;
  }
  return way / length(way);
}

struct Band {
  WallProfile profile;
  Index segment = 0;
  Vec3d start;   ///< a flat vector, as are the next two
  Vec3d along;   ///< a unit vector
  Vec3d normal;  ///< towards the axis, unless the band is level
  double width = 0;
};

SCREE_INLINE Band band_of(WallProfile profile, Index segment) {
  const Vec3d start = flat_point(profile, segment);
  const Vec3d way = flat_point(profile, segment + 1) - start;
  const double width = length(way);
  const Vec3d along = way / width;
  return {profile, segment, start, along, Vec3d{-along.z, 0, along.x} * with_sign_of(along.z, 1),
          width};
}

/// The furthest that a band may stop short of its ends, in bounding radii of the solid.
inline constexpr double most_setback = 0.02;

/// How far a band's plane counts beyond one of its ends. At a concave corner it continues beneath
/// the next band, as a mesh's does, but a solid behind that band must not touch it at all.
SCREE_NOINLINE double overhang(const WallQuery& query, const Band& band, bool at_end,
                               const Vec3d& normal, const Vec3d& centre, double gap) {
  const Index point = band.segment + (at_end ? 1 : 0);
  const Vec3d wing = way_from(band.profile, point, at_end);
  if (dot(wing, normal) <= smooth_angle) return tie_tolerance * query.solid.bound;
  const Vec3d front = tangential_part(at_end ? -band.along : band.along, wing);
  const bool is_in_front = dot(centre - flat_point(band.profile, point), front) > 0;
  if (!is_in_front) return -most_setback * query.solid.bound;
  // Extend it only as far as a point can be without lying far behind the next band.
  return min(2 * max(gap, 0.0) / dot(wing, normal), query.reach) +
         10 * depth_tolerance(query.solid.bound);
}

/// The contact of a point of the solid with the band. The gap is infinite unless it is over the
/// band.
SCREE_NOINLINE ContactPoint band_contact(const WallQuery& query, const Band& band,
                                         const Vec3d& point, Index feature) {
  const Vec3d outwards = outwards_at(query.origin + point);
  const Vec3d centre = to_flat(query.origin, outwards);
  const Vec3d normal = band.normal * with_sign_of(dot(centre - band.start, band.normal), 1);
  const auto offset_at = [&](double share) {
    return to_flat(query.origin + point * share) - band.start;
  };
  const double gap = dot(offset_at(1), normal);
  ContactPoint contact{from_flat(normal, outwards), infinity, point,
                       hash_ids(band.segment, feature)};
  if (gap > query.reach) return contact;

  // A point that has sunk in counts where it crossed the band. It has not sunk in if the solid only
  // passes by.
  const double back = gap < 0 ? gap / (gap - dot(centre - band.start, normal)) : 0;
  if (dot(offset_at(max(1 - 2 * back, 0.0)), normal) < -tie_tolerance * query.solid.bound)
    return contact;
  const double where = dot(offset_at(1 - back), band.along);
  const bool at_end = where > band.width / 2;
  const double beyond = at_end ? where - band.width : -where;
  if (beyond <= -most_setback * query.solid.bound ||
      beyond <= overhang(query, band, at_end, normal, centre, gap))
    contact.gap = gap;
  return contact;
}

/// Collides the solid's low points with the band's tangent plane beside the solid's centre.
SCREE_NOINLINE void collide_band_as_plane(WallQuery& query, const Band& band) {
  const double height = dot(to_flat(query.origin) - band.start, band.normal);
  const Vec3d normal = from_flat(band.normal, outwards_at(query.origin)) * with_sign_of(height, 1);
  const Separation deepest = plane_separation(query.solid, normal, std::fabs(height));
  const LowPoints& low = find_low_points(query, deepest);
  if (low.count == 0) return;
  const auto contact = [&](Index i) {
    return band_contact(query, band, low.points[i].point, low.points[i].feature);
  };
  bool is_whole = band.along.z == 0;
  for (Index i = 0; i < low.count && is_whole; ++i) is_whole = contact(i).gap <= query.reach;
  if (is_whole) {
    collect_manifold(query, deepest, band.segment);
    return;
  }
  for (Index i = 0; i < low.count; ++i) collect(query, contact(i));
}

/// The point of a smooth part of the solid that is lowest against the band, by fixed-point
/// iteration from `point`: each round takes the support point against the tangent plane at the
/// last.
SCREE_INLINE Vec3d lowest_on_band(const WallQuery& query, const Band& band, const ConvexShape& part,
                                  Vec3d point) {
  for (Index round = 0; round < 32; ++round) {
    const Vec3d last = point;
    point = support(part, from_flat(-band.normal, outwards_at(query.origin + last)));
    if (dot(point - last, point - last) < square(1e-6 * query.solid.bound)) break;
  }
  return point;
}

/// Whether the solid is out of reach, given its `lowest` point against the tangent plane beside its
/// centre. Within its bounding radius R, the band rises from that plane by at most R² / 2r.
SCREE_INLINE bool is_clear_of_band(const WallQuery& query, const Band& band, const Vec3d& outwards,
                                   double from_axis, const Vec3d& lowest) {
  const double bound = query.solid.bound;
  const double height = dot(to_flat(query.origin + lowest, outwards) - band.start, band.normal);
  return 2 * (height - query.reach) * (from_axis - bound) > square(bound);
}

/// Collides a smooth part of the solid with the band. It can touch the concave side in several
/// places, so the search starts from four sides. One is enough if the part is everywhere more
/// sharply curved than the wall. `curvature_radius` is the part's largest.
SCREE_NOINLINE void collide_band_with_curve(WallQuery& query, const Band& band,
                                            const ConvexShape& part, double curvature_radius,
                                            Index first_feature) {
  const double from_axis = to_flat(query.origin).x;
  // On the axis any direction will do, but it should not follow the jitter.
  Vec3d seed = from_axis < 0.01 * query.solid.bound ? Vec3d{1, 0, 0} : outwards_at(query.origin);
  const Index seeds = 2 * curvature_radius < from_axis - query.solid.bound ? 1 : 4;
  for (Index i = 0; i < seeds; ++i, seed = {-seed.y, seed.x, 0}) {
    const Vec3d start = support(part, from_flat(-band.normal, seed));
    if (seeds == 1 && is_clear_of_band(query, band, seed, from_axis, start)) return;
    collect(query,
            band_contact(query, band, lowest_on_band(query, band, part, start), first_feature + i));
  }
}

/// On its concave side, a band can touch only the solid's corners, rims and round parts.
SCREE_NOINLINE void collide_band(WallQuery& query, const Band& band) {
  constexpr Index first_curve = 64;  // beyond the features of a solid's low points
  const ConvexShape& solid = query.solid;
  if (band.along.z == 0) return collide_band_as_plane(query, band);
  with_solid(solid.type, [&](auto type) {
    if (decltype(type)::has_ruled_side) collide_band_as_plane(query, band);
    const auto corner = [&](const Vec3d& own, Index id) {
      collect(query, band_contact(query, band, from_axes(solid.axes, own), 1 + id));
    };
    const auto curve = [&](const ConvexShape& part, Index number) {
      collide_band_with_curve(query, band, part, type.largest_curvature_radius(solid),
                              first_curve + 4 * number);
    };
    type.visit_extremes(solid, corner, curve);
  });
}

}  // namespace scree
