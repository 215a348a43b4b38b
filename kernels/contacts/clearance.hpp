// The broad phase between grains and named bodies.
//
// Most grains are far from every named shape. Each keeps its *clearance*: a lower bound on the
// distance from its bounding sphere to all of them. Each step subtracts the travel of the grain and
// the shapes, and the distance is measured again only when the clearance is used up. This changes
// no result.
#pragma once

#include "kernels/detect/bvh.hpp"
#include "kernels/detect/member.hpp"
#include "kernels/device/shell_sort.hpp"
#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/distance.hpp"

namespace scree {

/// Whether a row may touch a named shape in this step.
struct Nearness {
  static constexpr std::uint8_t far = 0;
  static constexpr std::uint8_t near_sphere = 1;
  static constexpr std::uint8_t near_shape = 2;  ///< a grain that is not a sphere
};

/// A lower bound on the distance from a point to a named shape, or else a value of at least `most`.
/// Walls are also measured through periodic faces.
SCREE_INLINE double least_distance(const Periodicity& periodicity, const Geometry& geometry,
                                   const SharedShape& part, const Vec3d& point, double most) {
  if (is_compact(part.shape)) {
    const double from_bound = length(offset_of(periodicity, part, point)) - part.shape.bound;
    if (from_bound >= most || periodicity.repeats()) return from_bound;
  }
  double least = most;
  periodicity.visit_shifts(
      periodicity.near(point, most), periodicity.cell(), [&](const Vec3d& shift) {
        const Vec3d local = to_local(part.pose, point + shift);
        least = min(distance_within(geometry, part.shape, local, least), least);
      });
  return least;
}

/// Sets the Nearness of each row, and measures the clearances that are used up.
struct FlagNearGrains {
  Rules rules;
  SharedBodies shared;
  double named_reach;  ///< the largest envelope width + travel of any named body
  Index turn;          ///< counts the steps
  Span<const Sphere> spheres;
  Span<const Member> members;
  Span<float> clearances;
  Span<std::uint8_t> nearness;

  SCREE_INLINE void operator()(Index row) const {
    // A near grain usually stays near, and the narrow phase measures it anyway, so check seldom.
    constexpr Index steps_between = 8;
    const Sphere& sphere = spheres[row];
    if (!members[row].is_owned() || sphere.is_vacant() || sphere.is_asleep) {
      nearness[row] = Nearness::far;
    } else if (nearness[row] == Nearness::far || (turn + row) % steps_between == 0) {
      const bool is_shaped = rules.kinds[sphere.group].is_shaped();
      const double speed =
          taxicab_length(sphere.velocity) + (is_shaped ? taxicab_length(sphere.spin) : 0);
      const double own_reach = sphere.envelope + rules.step * speed;
      const bool is_far = clearances[row] > safety * (own_reach + named_reach) ||
                          is_far_when_measured(sphere, own_reach, clearances[row]);
      nearness[row] = is_far ? 0 : (is_shaped ? 1 : 0) + Nearness::near_sphere;
    }
  }

 private:
  /// The narrow phase takes a turning body's path as straight, which may lead further.
  static constexpr double safety = 1.25;

  SCREE_NOINLINE bool is_far_when_measured(const Sphere& sphere, double own_reach,
                                           float& clearance) const {
    // A wider search of a mesh would cost more than it saves.
    const double range = 4 * sphere.radius + safety * own_reach;
    double least = range;
    bool is_far = true;
    const auto measure = [&](Index number) {
      const SharedShape& part = shared.shapes[number];
      const SharedBody& body = shared.bodies[part.body];
      const Vec3d arm =
          part.pose.position - body.centre - offset_of(rules.periodicity, part, sphere.centre);
      const double speed =
          length(body.velocity_at(arm)) + length(body.velocity.angular) * sphere.radius;
      const double reach =
          sphere.radius + safety * (own_reach + body.envelope + rules.step * speed);
      const double distance = least_distance(rules.periodicity, shared.geometry, part,
                                             sphere.centre, max(least, 1.01 * reach));
      least = min(distance, least);
      is_far = is_far && (distance > reach || !rules.can_collide(sphere.group, body.group));
    };
    visit_leaves_near(rules.periodicity, shared.bvh, sphere.centre, {range, range, range}, measure);
    clearance = static_cast<float>(least - 1.001 * sphere.radius);
    return is_far;
  }
};

/// Lists the named shapes that each of the `near` rows may reach. It only counts them, into
/// `firsts`, while `candidates` is empty.
struct ListNamedCandidates {
  Rules rules;
  SharedBodies shared;
  Span<const Sphere> spheres;
  Span<const Index> near;
  Span<Index> firsts;
  Span<Candidate> candidates;

  SCREE_INLINE void operator()(Index i) const {
    const Sphere& sphere = spheres[near[i]];
    const double reach = reach_of(sphere, rules.step);
    Index count = 0;
    visit_leaves_near(
        rules.periodicity, shared.bvh, sphere.centre, {reach, reach, reach}, [&](Index shape) {
          if (!rules.can_collide(sphere.group, shared.bodies[shared.shapes[shape].body].group))
            return;
          if (candidates.size > 0)
            candidates[firsts[i] + count] = {{near[i], spheres.size + shape}, no_index};
          ++count;
        });
    if (candidates.size == 0) {
      firsts[i] = count;
      return;
    }
    // Each rank has its own BVH, whose order must not affect the result.
    shell_sort(candidates.part(firsts[i], count),
               [](const Candidate& p, const Candidate& q) { return p.pair.b < q.pair.b; });
  }
};

}  // namespace scree
