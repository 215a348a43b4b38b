// A solid against the convex parts of a revolved wall, and against the whole wall. Those parts are
// treated as straight edges, which are rotated about the axis to where they are nearest.
#pragma once

#include "kernels/narrow/walls/revolved_bands.hpp"
#include "kernels/narrow/walls/wall_bounds.hpp"

namespace scree {

SCREE_INLINE Vec3d tangent_at(const Vec3d& outwards) { return {-outwards.y, outwards.x, 0}; }

SCREE_NOINLINE Vec3d turned_about_axis(const Vec3d& outwards, double angle) {
  const SineCosine turn = sine_cosine(angle);
  return outwards * turn.cosine + tangent_at(outwards) * turn.sine;
}

/// An upper bound on the angle about the axis, to either side of the solid's centre, within which
/// the solid can reach anything.
SCREE_INLINE double angle_reached(const WallQuery& query) {
  const double sine = (query.solid.bound + query.reach) / max(to_flat(query.origin).x, 1e-300);
  return sine < 1 ? sine * (1 + 0.58 * sine * sine) : pi;
}

/// From outside, a band is convex, and one of its straight lines is nearest. Bisection on the angle
/// finds it.
SCREE_NOINLINE void collide_band_outside(WallQuery& query, const Band& band) {
  Vec3d outwards = outwards_at(query.origin);
  double range = angle_reached(query);
  const Vec3d end = band.start + band.along * band.width;
  const double radius = max(band.start.x, end.x);
  for (Index round = 0; round < 20; ++round, range /= 2) {
    place_edge_near(query, from_flat(band.start, outwards) - query.origin,
                    from_flat(end, outwards) - query.origin);
    const double most = query.reach + radius * range;
    Separation found = edge_separation(query, most);
    if (found.distance > most) return;
    const double lean = dot(found.normal, tangent_at(outwards));
    if (round < 19 && std::fabs(lean) > 1e-6) {
      outwards = turned_about_axis(outwards, with_sign_of(lean, range / 2));
      continue;
    }
    const Vec3d normal = from_flat(-band.normal, outwards);
    if (found.distance > query.reach || length(found.normal - normal) > smooth_angle) return;
    found.normal = normal;
    collect_edge(query, found, ~band.segment);
    return;
  }
}

/// The circle that a rim or a corner of the profile sweeps about the axis.
struct Ridge {
  Vec3d place;    ///< its point of the profile, as a flat vector
  Vec3d ways[2];  ///< the flat directions in which the wall leaves it
};

/// Whether the wall falls away all round a point of the ridge.
SCREE_NOINLINE bool is_exposed(const Ridge& ridge, const Vec3d& outwards, const Vec3d& normal) {
  const bool is_tip = ridge.place.x == 0;
  const Vec3d flat = is_tip ? to_flat(normal) : to_flat(normal, outwards);
  return (is_tip || std::fabs(dot(normal, tangent_at(outwards))) <= smooth_angle) &&
         max(dot(flat, ridge.ways[0]), dot(flat, ridge.ways[1])) <= smooth_angle;
}

SCREE_INLINE const ConvexShape& place_tangent(WallQuery& query, const Ridge& ridge,
                                              const Vec3d& outwards, double half_angle) {
  return place_edge(query, from_flat(ridge.place, outwards) - query.origin, tangent_at(outwards),
                    ridge.place.x * half_angle);
}

/// A face or side that lies along the ridge rests on both ends of their overlap. A tangent departs
/// from the circle, so each end is refined with shorter tangents.
SCREE_NOINLINE void collect_overlap(WallQuery& query, const Ridge& ridge, const Vec3d& middle,
                                    double half_angle, const Separation& nearest, Index feature) {
  const Vec3d& normal = nearest.normal;
  place_tangent(query, ridge, middle, half_angle);
  const LowPoints& overlap = clip_edge(query, normal);
  if (overlap.count < 2) return;
  const ManifoldPoint ends[2] = {overlap.points[0], overlap.points[1]};
  for (const ManifoldPoint& guess : ends) {
    ManifoldPoint end = guess;
    bool is_found = true;
    for (Index round = 0; round < 2 && is_found; ++round) {
      const Vec3d outwards = outwards_at(query.origin + end.point - normal * end.gap);
      const ConvexShape& tangent =
          place_tangent(query, ridge, outwards, half_angle / (round == 0 ? 6 : 36));
      is_found = is_exposed(ridge, outwards, normal) && clip_edge(query, normal).count > 0;
      const auto aside = [&](Index k) {
        return std::fabs(dot(overlap.points[k].point - tangent.centre, tangent.axes.z));
      };
      if (is_found) end = overlap.points[overlap.count > 1 && aside(1) < 0.9 * aside(0) ? 1 : 0];
    }
    if (is_found)
      collect(query, {normal, max(end.gap, nearest.distance), end.point,
                      hash_ids(feature, guess.feature)});
  }
}

SCREE_NOINLINE void collect_ridge(WallQuery& query, const Ridge& ridge, const Vec3d& outwards,
                                  const Separation& found, Index feature) {
  if (is_exposed(ridge, outwards, found.normal)) {
    collect(query, {found.normal, found.distance, found.point, feature});
    return;
  }
  if (!has_sunk_in(query, found)) return;
  ExitNormal exit_normal;
  const Vec3d side = ridge.place.x > 0 ? outwards : outwards_at(found.normal);
  for (Index i = 0; i < 4; ++i) {
    const Vec3d& way = ridge.ways[i / 2];
    const Vec3d normal = from_flat({-way.z, 0, way.x}, side) * (i % 2 == 0 ? 1.0 : -1.0);
    if (dot(way, way) > 0 && exit_normal.prefers(normal, found) && is_exposed(ridge, side, normal))
      exit_normal.take(normal, found);
  }
  exit_normal.collect_in(query, found, feature);
}

/// Collides the solid with an arc of a ridge, converging on its nearest point with ever shorter
/// tangents.
SCREE_NOINLINE void collide_arc(WallQuery& query, const Ridge& ridge, const Vec3d& middle,
                                double half_angle, Index feature) {
  const double radius = ridge.place.x;
  Vec3d outwards = middle;
  double range = half_angle;
  Separation found;
  for (Index round = 0; round < 12; ++round, range /= 2) {
    const ConvexShape& tangent = place_tangent(query, ridge, outwards, range);
    const double most = query.reach + radius * square(range);
    found = edge_separation(query, most);
    if (found.distance > most) return;
    const Vec3d nearest = swapped(found).point;
    const double step = dot(nearest - tangent.centre, tangent.axes.z);
    if (radius == 0 || square(step) <= 1e-8 * radius * query.solid.bound) break;
    outwards = outwards_at(query.origin + nearest);
  }
  if (radius > 0 && !is_round(query.solid))
    collect_overlap(query, ridge, middle, half_angle, found, feature);
  collect_ridge(query, ridge, outwards, found, feature);
}

SCREE_NOINLINE void collide_ridge(WallQuery& query, WallProfile profile, Index point) {
  const Vec3d place = flat_point(profile, point);
  const Vec3d offset = to_flat(query.origin) - place;
  const Ridge ridge{place, {way_from(profile, point, false), way_from(profile, point, true)}};
  // Two segments in line make no ridge, nor does a corner that is seen from inside.
  const Vec3d& first = ridge.ways[0];
  const Vec3d& second = ridge.ways[1];
  if (length(first + second) <= tie_tolerance) return;
  if (dot(offset, tangential_part(first, second)) > 0 &&
      dot(offset, tangential_part(second, first)) > 0)
    return;

  const double range = angle_reached(query);
  const Vec3d middle = range < pi ? outwards_at(query.origin) : Vec3d{1, 0, 0};
  const Index arcs = place.x > 0 ? 1 + static_cast<Index>(range * 5) : 1;
  for (Index arc = 0; arc < arcs; ++arc) {
    const Vec3d outwards = turned_about_axis(middle, range * ((2.0 * arc + 1) / arcs - 1));
    collide_arc(query, ridge, outwards, range / arcs, hash_ids(hash_ids(no_index - 1, point), arc));
  }
}

/// Collides the two ends of a capsule as spheres.
SCREE_NOINLINE void collide_capsule_ends(WallQuery& query, WallProfile profile) {
  const double radius = query.solid.margin;
  for (Index end = 0; end < 2; ++end) {
    const Vec3d centre = query.solid.axes.z * (end == 0 ? -query.solid.half.z : query.solid.half.z);
    visit_revolved(profile, query.origin + centre, [&](const Proximity& found) {
      collect(query, {found.normal, found.distance - radius, centre - found.normal * radius,
                      hash_ids(found.feature, end)});
    });
  }
}

SCREE_NOINLINE void collide_revolved(WallQuery& query, WallProfile profile) {
  const Vec3d centre = to_flat(query.origin);
  const bool is_capsule =
      query.solid.type == ShapeType::capsule || query.solid.type == ShapeType::sphere;
  if (is_capsule) collide_capsule_ends(query, profile);
  for (Index segment = 0; segment + 1 < profile.size; ++segment) {
    if (squared_distance(profile, segment, centre) >
        square(query.solid.bound * (1 + tie_tolerance) + query.reach))
      continue;
    const Band band = band_of(profile, segment);
    if (!is_capsule) collide_band(query, band);
    if (band.along.z != 0 && dot(centre - band.start, band.normal) < 0)
      collide_band_outside(query, band);
  }
  for (Index point = 0; point < profile.size; ++point) {
    const Vec3d offset = centre - flat_point(profile, point);
    if (dot(offset, offset) <= square(query.solid.bound + query.reach))
      collide_ridge(query, profile, point);
  }
}

}  // namespace scree
