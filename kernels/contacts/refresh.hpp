// The kernels that find a step's contacts in the kept neighbour list.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/contacts/sphere_lanes.hpp"
#include "kernels/narrow/colliders.hpp"

namespace scree {

/// The indices of the two maxima that the kernels below find. Each is held as floating-point bits.
struct Extremes {
  static constexpr Index overlap = 0;
  /// The square of the relative travel of two surfaces in the step ÷ the sum of their radii; or, if
  /// either is not a sphere, ÷ the smaller diameter.
  static constexpr Index travel = 1;
  static constexpr Index count = 2;
};

/// Flags the listed pairs whose envelopes meet. The others cannot close in this step; they stay out
/// of the solve, and lose their impulses. A bonded pair stays in it, and its overlap is no error.
struct FlagActivePairs {
  Span<const Pair> pairs;
  Span<const Sphere> spheres;
  double per_step;  ///< 1 ÷ the time step
  Vec3f nearest;    ///< the bound on each axis of (the offset of nearest images ÷ the step)
  Span<std::uint8_t> flags;
  Wrenches<Vec3f> wrenches;      ///< or none
  Span<std::uint32_t> extremes;  ///< float bits, with the overlap ÷ the step; or empty
  bool has_flow;
  Triangular<float> strain;  ///< of the cell in this step
  Span<const Bond> bonds;    ///< or none

  template <class Real = float>
  SCREE_INLINE void operator()(Index first) const {
    using Each = Lanes<Real>;
    EndLanes<Real> ends;
    SCREE_UNROLL
    for (Index lane = 0; lane < Each::count; ++lane) {
      const Pair pair = pairs[min(first + lane, pairs.size - 1)];
      ends.a[lane] = pair.a;
      ends.b[lane] = pair.b;
    }
    SpherePair<Real> pair = SphereAccess<Real>::gather(spheres, ends, per_step);
    if (has_flow) pair.velocity += pair.flow(strain);
    const Real gap = pair.at_start().gap;
    const Real touching = pair.geometry.touching;
    const Real envelope = pair.envelope * static_cast<float>(per_step) + 1e-12F * touching;
    const auto is_active = gap <= envelope || (dot(pair.geometry.offset, pair.velocity) < 0 &&
                                               pair.path().passes_within(touching + envelope));
    const auto is_bonded = bonded_lanes<Real>(first) > 0 && touching > 0;
    if (extremes.size > 0) {
      Each::raise(extremes[Extremes::overlap], gap < 0 && !is_bonded ? -gap : Real{});
      const Real travel = dot(pair.velocity, pair.velocity) / square(touching);
      Each::raise(extremes[Extremes::travel], is_active || is_bonded ? travel : Real{});
    }

    const auto is_warm = is_active && is_within(pair.geometry.offset, nearest);
    const Real of_contact = (is_active ? Real{} + 1 : Real{}) + (is_warm ? Real{} + 1 : Real{});
    const Real flag = is_bonded ? Real{} + float{ActivePairs::bonded} : of_contact;
    const Index count = min(Index{Each::count}, pairs.size - first);
    const Real before = Each::exchange(flags.part(first, count), flag);
    const auto forgets = before > 0 && flag < float{ActivePairs::warm};
    if (wrenches.impulses.size == 0 || !any_lane(forgets)) return;
    for (Index lane = 0; lane < count; ++lane) {
      if (Each::is_set(forgets, lane)) wrenches.set(first + lane, {});
    }
  }

 private:
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real bonded_lanes(Index first) const {
    if (bonds.size == 0) return Real{};
    const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
      return Single<float>{bonds[min(first + lane, bonds.size - 1)].is_intact() ? 1.0F : 0.0F};
    };
    return Lanes<Real>::template collect<Single>(of_lane).value;
  }
};

/// Hands the active pairs of shaped grains to the narrow phase.
struct ListShapeCandidates {
  Span<const Pair> pairs;
  Span<const Index> active;
  Span<const Member> members;
  Span<Candidate> candidates;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = pairs[active[i]];
    const bool is_in_order = members[pair.a].id < members[pair.b].id;
    candidates[i] = {is_in_order ? pair : Pair{pair.b, pair.a}, active[i]};
  }
};

/// How many constraints a contact point adds to each of its bodies.
SCREE_INLINE Index degree_of(const SurfaceLaw& law) { return law.resists_turning() ? 2 : 1; }

/// Groups points into manifolds, and counts those on each free named body.
struct IndexPoints {
  static constexpr Index largest_manifold = 4;

  Rules rules;
  Span<const Sphere> spheres;
  Span<const SharedBody> bodies;
  Span<const SharedShape> shapes;
  Span<const ShapeContact> points;
  Span<Pair> pairs;
  Span<std::uint8_t> manifold_sizes;
  Span<Index> named_degrees;
  Span<std::uint64_t> extremes;  ///< the bits of doubles

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = pairs[i] = points[i].pair;
    Index before = 0;
    while (before < i && is_of_one_pair(i, i - before - 1)) ++before;
    Index size = before % largest_manifold == 0 ? 1 : 0;
    while (size > 0 && size < largest_manifold && i + size < points.size &&
           is_of_one_pair(i, i + size))
      ++size;
    manifold_sizes[i] = static_cast<std::uint8_t>(size);
    atomic_max(extremes[Extremes::overlap], bits_as<std::uint64_t>(max(-points[i].gap, 0.0)));
    atomic_max(extremes[Extremes::travel], bits_as<std::uint64_t>(square(travel_at(points[i]))));

    if (pair.b < spheres.size) return;
    const Index degree = degree_of(rules.law(group_of(pair.a), group_of(pair.b)));
    count_on(pair.a, degree);
    count_on(pair.b, degree);
  }

 private:
  /// The relative travel at a point: see `Extremes::travel`. A sphere's spin does not move its
  /// outline. On any other solid, a turn θ departs from the straight path by θ² r / 2, so a grain's
  /// rotation is weighted more, as is an approach that may set a solid rotating.
  [[nodiscard]] SCREE_INLINE double travel_at(const ShapeContact& point) const {
    double radius = infinity;
    double turning_speed = 0;
    bool may_turn = false;
    const auto velocity = [&](Index row, Index shape, const Vec3d& arm) {
      if (row < spheres.size) {
        const Sphere& sphere = spheres[row];
        radius = min(radius, sphere.radius);
        if (!rules.kinds[sphere.group].is_shaped()) return to_double(sphere.velocity);
        may_turn = true;
        turning_speed = max(turning_speed, length(to_double(sphere.spin)));
        return to_double(sphere.velocity) + cross(to_double(sphere.spin), arm) / sphere.radius;
      }
      const SharedShape& part = shapes[shape];
      const SharedBody& body = bodies[row - spheres.size];
      if (is_compact(part.shape)) radius = min(radius, part.shape.bound);
      const bool is_round = part.shape.type == ShapeType::sphere;
      may_turn = may_turn || (body.is_free && !is_round && is_compact(part.shape));
      return body.velocity_at(is_round ? part.pose.position - body.centre : arm);
    };
    const Vec3d of_a = velocity(point.pair.a, point.shape_a, point.arm_a);
    const Vec3d of_b = velocity(point.pair.b, point.shape_b, point.arm_b);
    if (may_turn) turning_speed = max(turning_speed, dot(of_b - of_a, point.normal));
    return rules.step * max(length(of_a - of_b), 5 * turning_speed) / (2 * radius);
  }
  [[nodiscard]] SCREE_INLINE bool is_of_one_pair(Index i, Index j) const {
    const ShapeContact& p = points[i];
    const ShapeContact& q = points[j];
    return p.pair.a == q.pair.a && p.pair.b == q.pair.b && p.shape_a == q.shape_a &&
           p.shape_b == q.shape_b;
  }
  [[nodiscard]] SCREE_INLINE Index group_of(Index row) const {
    return row < spheres.size ? spheres[row].group : bodies[row - spheres.size].group;
  }
  SCREE_INLINE void count_on(Index row, Index degree) const {
    if (row >= spheres.size && bodies[row - spheres.size].is_free)
      atomic_add(named_degrees[row - spheres.size], degree);
  }
};

}  // namespace scree
