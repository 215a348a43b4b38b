// A named body as kernels see it. A rank holds all that its grains can meet: they widen no halo.
#pragma once

#include "kernels/math/tensor.hpp"
#include "kernels/shapes/shape.hpp"

namespace scree {

/// A velocity and an angular velocity, or an impulse and its moment.
struct Screw {
  Vec3d linear;
  Vec3d angular;
};

SCREE_INLINE Screw operator+(const Screw& a, const Screw& b) {
  return {a.linear + b.linear, a.angular + b.angular};
}

SCREE_INLINE Screw operator*(const Screw& a, double factor) {
  return {a.linear * factor, a.angular * factor};
}

SCREE_INLINE double dot(const Screw& a, const Screw& b) {
  return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

/// How a body gives way to impulses. All zero if its motion is prescribed.
struct Mobility {
  Vec3d inverse_mass;      ///< along each world axis
  Tensor inverse_inertia;  ///< in world axes

  [[nodiscard]] SCREE_INLINE Screw response(const Screw& impulse) const {
    return {scale(inverse_mass, impulse.linear), inverse_inertia * impulse.angular};
  }
};

struct SharedBody {
  Vec3d centre;        ///< what it turns about
  Screw velocity;      ///< with which it would cross this step if nothing touched it
  Screw acceleration;  ///< by external forces, which that velocity has in it
  Screw surface;       ///< with which its surface slides over it, as a belt's does
  Mobility mobility;
  double radius = infinity;  ///< of a sphere about its centre that holds it
  double envelope = 0;
  double impulse_quantum = 0;  ///< the units of its fixed-point sums
  double moment_quantum = 0;
  Index group = 0;
  bool is_free = false;    ///< in any direction
  bool is_flying = false;  ///< whether no contact or joint held it in the last step

  [[nodiscard]] SCREE_INLINE Vec3d velocity_at(const Vec3d& arm) const {
    return velocity.linear + cross(velocity.angular, arm);
  }
};

/// Whether two rows of contacts are pieces of one surface: they are one body, or both prescribed.
/// The rows of `named` follow those of `grain_count` grains.
SCREE_INLINE bool act_as_one(Span<const SharedBody> named, Index grain_count, Index row,
                             Index other) {
  return row == other || (min(row, other) >= grain_count && !named[row - grain_count].is_free &&
                          !named[other - grain_count].is_free);
}

struct SharedShape {
  Shape shape;
  Pose pose;  ///< in the world
  Index body = 0;
};

/// A node of a BVH (kernels/detect/bvh.hpp). Nodes are stored depth first.
struct BvhNode {
  Vec3d centre;
  Vec3d half_size;        ///< infinite for a wall
  Index next = 0;         ///< the first node after this one's descendants
  Index leaf = no_index;  ///< what a leaf holds; `no_index` for an inner node
};

struct SharedBodies {
  Span<const SharedBody> bodies;
  Span<const SharedShape> shapes;
  Span<const BvhNode> bvh;
  Geometry geometry;
};

}  // namespace scree
