// Adds up what contacts do to each triangle of a named body's surface. The sums are in fixed point,
// so that they have the same bits on any number of ranks.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/impact/impact.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/narrow/mesh_search.hpp"
#include "kernels/solve/point_motion.hpp"

namespace scree {

/// A sum of quanta that grows through a whole run. The high and low digits of its terms are summed
/// apart, so that neither word overflows.
struct LongSum {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  SCREE_INLINE void add(double quanta) {
    if (!(std::fabs(quanta) < 0x1p80) || quanta == 0) return;
    const double many = std::floor(quanta / radix + 0.5);
    atomic_add(high, to_fixed(many));
    atomic_add(low, to_fixed(quanta - many * radix));
  }
  [[nodiscard]] double value() const { return from_fixed(high) * radix + from_fixed(low); }

 private:
  static constexpr double radix = 0x1p24;
};

/// The loads accumulated on one triangle.
struct TriangleSums {
  // Impulses, since the last snapshot.
  Vec3<LongSum> whole;
  LongSum normal;
  LongSum tangential;
  // Energies, since the start: see WearTerms.
  LongSum impact_energy;
  LongSum sliding;
};

/// A named body as the step begins. Its surface is a mesh in its own axes, and may have no faces.
struct MappedBody {
  Pose pose;
  Vec3d centre;  ///< the origin of its contacts' arms
  Index first_face = 0;
  Index face_count = 0;
  Index first_node = 0;
  Index node_count = 0;
  bool is_wall = false;  ///< if so, only its part inside a periodic cell counts
  /// The imbalance of the sleepers that it supports, divided by the summed magnitudes of their
  /// frozen forces on it.
  Vec3d relative_imbalance;
};

/// Adds impulses and wear to the triangles of the named bodies.
struct WallLoadSums {
  Rules rules;
  double impulse_quantum;
  double energy_quantum;
  Mesh surfaces;
  Span<const MappedBody> bodies;  ///< by their numbers in the scene
  Span<TriangleSums> triangles;
  Span<LongSum> slidings;  ///< of each body as a whole

  /// Adds an impulse to the body's nearest triangle. The normal points into that body.
  SCREE_NOINLINE void add(Index group, const Vec3d& arm, const Vec3d& normal, const Vec3d& impulse,
                          const WearTerms& wear_terms) const {
    const Index number = group - rules.kinds.size;
    const MappedBody& body = bodies[number];
    const Mesh mesh{surfaces.vertices, surfaces.triangles.part(body.first_face, body.face_count),
                    surfaces.nodes.part(body.first_node, body.node_count)};
    const Vec3d point = body.centre + arm;
    const Vec3d local =
        to_local(body.pose, body.is_wall ? rules.periodicity.wrapped(point) : point);
    const Triangle* nearest = nearest_triangle(mesh, local, infinity).triangle;
    if (nearest == nullptr) return;

    TriangleSums& sums = triangles[static_cast<Index>(nearest - surfaces.triangles.data)];
    const Vec3d quanta = impulse / impulse_quantum;
    for (int axis = 0; axis < 3; ++axis) sums.whole[axis].add(quanta[axis]);
    sums.normal.add(dot(quanta, normal));
    sums.tangential.add(length(tangential_part(quanta, normal)));
    sums.impact_energy.add(wear_terms.impact_energy / energy_quantum);
    sums.sliding.add(wear_terms.sliding / energy_quantum);
    slidings[number].add(wear_terms.sliding / energy_quantum);
  }
};

/// Adds the loads of the contacts with named bodies, once the velocity pass is solved.
struct MapContacts {
  WallLoadSums wall_sums;
  SolverBodies bodies;
  ContactView contacts;
  Span<const Row> by_impacts;  ///< or empty
  Span<const Row> increments;

  SCREE_INLINE void operator()(Index k) const {
    const Index i = contacts.active.size + k;
    const ShapeContact& contact = contacts.point(i);
    const auto [a, b] = contact.pair;
    const Vec3d impulse = to_double(contacts.wrench(i).impulse);
    if (bodies.is_grain(b) || impulse == Vec3d{}) return;

    const Rules& rules = wall_sums.rules;
    const PointMotion motion(bodies, contact);
    const Vec3d mean_velocity = motion.free_velocity(rules) + motion.change(by_impacts) +
                                (motion.change(increments) - motion.gain(rules)) * 0.5;
    const double friction = rules.law(bodies.group(a), bodies.group(b)).friction;
    const WearTerms wear_terms =
        WearTerms::of(contact.normal, impulse, mean_velocity, rules.has_friction ? friction : 0);
    wall_sums.add(bodies.group(b), contact.arm_b, -contact.normal, -impulse, wear_terms);
    if (!bodies.is_grain(a))
      wall_sums.add(bodies.group(a), contact.arm_a, contact.normal, impulse, wear_terms);
  }
};

/// Adds the loads of the impacts on named bodies.
struct MapImpacts {
  WallLoadSums wall_sums;
  Span<const Impact> impacts;

  SCREE_INLINE void operator()(Index i) const {
    const Impact& impact = impacts[i];
    if (impact.impulse == Vec3f{}) return;
    add(impact, impact.a, 1);
    add(impact, impact.b, -1);
  }

 private:
  SCREE_INLINE void add(const Impact& impact, const Impact::End& end, double sign) const {
    if (end.radius > 0) return;
    wall_sums.add(static_cast<Index>(end.id), to_double(end.arm), to_double(impact.normal) * sign,
                  to_double(impact.impulse) * sign, impact.wear_terms);
  }
};

/// The force of a sleeper's contact on a named body.
struct FrozenLoad {
  Index group = 0;  ///< the body's
  Vec3f arm;
  Vec3f normal;  ///< into the body
  Vec3f force;
};

/// Adds the loads of sleepers. Each frozen contact takes a share of their imbalance in proportion
/// to its force, so that a map adds up to the whole load on its body.
struct MapSleepers {
  WallLoadSums wall_sums;
  Span<const FrozenLoad> loads;

  SCREE_INLINE void operator()(Index i) const {
    const FrozenLoad& load = loads[i];
    const MappedBody& body = wall_sums.bodies[load.group - wall_sums.rules.kinds.size];
    const Vec3d frozen = to_double(load.force);
    const Vec3d force = frozen + body.relative_imbalance * length(frozen);
    wall_sums.add(load.group, to_double(load.arm), to_double(load.normal),
                  force * wall_sums.rules.kick, {});
  }
};

}  // namespace scree
