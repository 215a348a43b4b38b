// Shares surface laws among the points of a contact manifold, taken here as all points between two
// bodies that face one way. Their number depends on how the bodies are divided into parts and
// pieces, so a law's force applies to the whole manifold and is split among them.
#pragma once

#include "kernels/narrow/shape_contact.hpp"
#include "kernels/solve/solver_bodies.hpp"

namespace scree {

/// One contact point's shares of its manifold. It relies on the order of the contacts: all those of
/// a body with named shapes are consecutive, as are those of two grains.
class ManifoldShares {
 public:
  /// A point's part in the elastic contact of its face.
  struct Spring {
    double share;   ///< of Hertz's force
    double points;  ///< how many points are as close as this one, and share the dashpot
    Vec3d shift;    ///< from this point to their centroid
  };

  SCREE_INLINE ManifoldShares(const SolverBodies& bodies, Span<const ShapeContact> contacts,
                              Index number)
      : bodies_(bodies),
        contacts_(contacts),
        own_(contacts[number]),
        number_(number),
        radius_(min(bodies.extent(own_.pair.a), bodies.extent(own_.pair.b))) {}

  /// The radius of the smaller body.
  [[nodiscard]] SCREE_INLINE double radius() const { return radius_; }

  /// The point's share of a cohesive force with this range.
  [[nodiscard]] SCREE_INLINE float cohesion_share(double range) const {
    float sharers = 0;
    visit_all(
        [&](const ShapeContact& other) { sharers += other.gap <= max(own_.gap, range) ? 1 : 0; });
    return 1 / sharers;
  }

  /// The point's spring. Together the points have the force of the deepest one, or four times that
  /// between flat surfaces.
  [[nodiscard]] SCREE_INLINE Spring spring() const {
    double largest = 0;
    double sum = 0;
    Spring spring{};
    visit_face([&](const ShapeContact& other) {
      const double depth = max(-other.gap, 0.0);
      largest = max(largest, depth * root(depth));
      sum += depth * root(depth);
      if (other.gap > max(own_.gap, 0.0) + level * radius_) return;
      ++spring.points;
      spring.shift += other.arm_a - own_.arm_a;
    });
    const double share = sum > 0 ? largest / sum : 1 / spring.points;
    return {min(own_.is_flat ? 4 * share : share, 1.0), spring.points,
            spring.shift / spring.points};
  }

  /// The factor on the point's coefficient of friction, so that a spinning face is braked as under
  /// an even pressure. The points lie on the face's outline, to keep the body from tipping. An even
  /// pressure acts nearer the middle: on average at 1/2 of the furthest point's distance for a
  /// line, 0.54 for a square and 2/3 for a disc. The factor is the slip at those inner places ÷
  /// that at the points. `slip` is the velocity at this point, and `spin` the angular velocity
  /// about the normal. Slip slower than `noise` cannot be told from a solve's errors.
  [[nodiscard]] SCREE_NOINLINE float friction_share(const Vec3d& slip, const Vec3d& spin,
                                                    double noise) const {
    const auto visit_level = [&](const auto& visit) SCREE_INLINE_LAMBDA {
      visit_face([&](const ShapeContact& other) {
        if (other.gap <= max(own_.gap, 0.0) + level * radius_) visit(other.arm_a - own_.arm_a);
      });
    };
    Box outline;
    visit_level([&](const Vec3d& at) { outline = combine(outline, {at, at}); });
    const Vec3d middle = (outline.low + outline.high) * 0.5;
    const double furthest = length(middle);
    double reach = 0;
    double width = 0;
    int count = 0;
    visit_level([&](const Vec3d& at) {
      reach = max(reach, length(at - middle));
      width = max(width, length(cross(at - middle, middle)));
      ++count;
    });
    const bool is_line = width <= 0.01 * reach * furthest;
    const double inwards = reach * (is_line ? 0.5 : (count > 12 ? 2.0 / 3 : 0.54));
    const Vec3d slide = slip + cross(spin, middle);
    double inner = 0;
    double outer = 0;
    visit_level([&](const Vec3d& at) {
      const Proximity way = proximity_at(at - middle, {}, 0);
      inner += noise + length(slide + cross(spin, way.normal) * inwards);
      outer += noise + length(slide + cross(spin, at - middle));
    });
    return static_cast<float>(min(inner / outer, 1.0));
  }

 private:
  /// Gaps that differ by less than this fraction of the radius count as level.
  static constexpr double level = 1e-3;

  template <class Visit>
  SCREE_INLINE void visit_all(const Visit& visit) const {
    Index k = number_;
    while (k > 0 && contacts_[k - 1].pair.a == own_.pair.a) --k;
    for (; k < contacts_.size && contacts_[k].pair.a == own_.pair.a; ++k) {
      const ShapeContact& other = contacts_[k];
      if (dot(other.normal, own_.normal) > 0.99 &&
          act_as_one(bodies_.named, bodies_.spheres.size, own_.pair.b, other.pair.b))
        visit(other);
    }
  }

  /// Visits the manifold's points on the same solid of end a: those against the same piece of b,
  /// and those against other pieces if it rests on each with several points.
  template <class Visit>
  SCREE_INLINE void visit_face(const Visit& visit) const {
    visit_all([&](const ShapeContact& other) {
      if (own_.has_same_a(other) &&
          (own_.has_same_b(other) || (own_.is_multi_point && other.is_multi_point)))
        visit(other);
    });
  }

  const SolverBodies& bodies_;
  Span<const ShapeContact> contacts_;
  const ShapeContact& own_;
  Index number_;
  double radius_;
};

}  // namespace scree
