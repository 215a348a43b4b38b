// The shapes of bodies and of grains.
#pragma once

#include "kernels/math/pose.hpp"
#include "kernels/shapes/geometry.hpp"
#include "kernels/shapes/tank.hpp"

namespace scree {

/// Each type has a row in kernels/narrow/solids/solid_table.hpp, which does not compile without it.
enum class ShapeType : std::uint8_t {
  // The first four are the simple shapes, which collide with a sphere in closed form.
  sphere,
  plane,
  tank,
  revolved,
  ellipsoid,
  box,
  cylinder,
  capsule,
  convex,
  mesh,
};

/// A collision shape. Each field's comment names the types that use it. Shapes with an axis of
/// symmetry have it along z.
struct Shape {
  ShapeType type = ShapeType::sphere;
  /// mesh: whether it is a free mesh, which belongs to a grain or a free body, and not a wall. Its
  /// origin is then the centre of its bounding box, and `size` is that box's.
  bool is_free = false;
  /// free mesh: the thickness of its thin parts, or 0 if it is open. The normals of a closed one
  /// point outwards.
  float thickness = 0;
  double radius = 0;      ///< sphere, cylinder, capsule
  Vec3d normal{0, 0, 1};  ///< plane: a unit vector, pointing out of the solid half-space
  /// tank, box, ellipsoid: the full lengths. cylinder, capsule: the length in z, without a
  /// capsule's caps.
  Vec3d size;
  Index first_point = 0;  ///< revolved: in `profiles`; convex and mesh: in `vertices`
  Index point_count = 0;
  /// convex: in `faces`; mesh: in `triangles`, as are the facets of a revolved wall, if it has any.
  Index first_face = 0;
  Index face_count = 0;
  Index first_node = 0;  ///< mesh: its BVH, in `nodes`
  Index node_count = 0;
  double bound = infinity;  ///< the radius of its bounding sphere, about its origin
};

/// A shape with a pose. Its lengths are multiplied by `scale`, which is 1 for walls.
struct PlacedShape {
  Shape shape;
  Pose pose;
  double scale = 1;

  [[nodiscard]] SCREE_INLINE double bound() const;
  [[nodiscard]] SCREE_INLINE Vec3d axis() const { return rotate(pose.orientation, Vec3d{0, 0, 1}); }
};

SCREE_INLINE bool is_simple(const Shape& shape) { return shape.type <= ShapeType::revolved; }

/// Whether the shape is a surface without thickness, so that a grain can be on either side of it.
SCREE_INLINE bool is_thin(const Shape& shape) {
  return shape.type == ShapeType::tank || shape.type == ShapeType::revolved ||
         shape.type == ShapeType::mesh;
}

/// Whether it is convex and bounded, rather than a wall or a free mesh.
SCREE_INLINE bool is_solid(const Shape& shape) {
  return !is_thin(shape) && shape.type != ShapeType::plane;
}

/// Whether it is a solid or a free mesh. These have periodic images, and walls do not.
SCREE_INLINE bool is_compact(const Shape& shape) { return is_solid(shape) || shape.is_free; }

/// The radius of the scaled bounding sphere. It is infinite for a wall.
SCREE_INLINE double PlacedShape::bound() const {
  return is_compact(shape) ? shape.bound * scale : infinity;
}

/// Calls `visit(Proximity)` for each feature of a simple shape that a sphere about `point` could
/// touch. The point and the normals are in the shape's own axes.
template <class Visit>
SCREE_INLINE void visit_features(const Shape& shape, Span<const ProfilePoint> profiles,
                                 const Vec3d& point, Visit&& visit) {
  switch (shape.type) {
    case ShapeType::sphere: {
      const Proximity centre = proximity_at(point, {0, 0, 1}, 0);
      visit(Proximity{centre.normal, centre.distance - shape.radius, 0});
      break;
    }
    case ShapeType::plane:
      visit(Proximity{shape.normal, dot(shape.normal, point), 0});
      break;
    case ShapeType::tank:
      visit_tank(shape.size, point, visit);
      break;
    case ShapeType::revolved:
      visit_revolved(profiles.part(shape.first_point, shape.point_count), point, visit);
      break;
    default:
      break;
  }
}

/// A quick rejection test that spares most grains the search of a thin wall. If it is true, no
/// feature is within `reach` of the point, which is in the shape's own axes.
SCREE_INLINE bool is_surely_clear(const Shape& shape, Span<const ProfilePoint> profiles,
                                  const Vec3d& point, double reach) {
  if (shape.type == ShapeType::tank) return is_deep_in_tank(shape.size, point, reach);
  return shape.type == ShapeType::revolved &&
         is_clear_of_profile(profiles.part(shape.first_point, shape.point_count), point, reach);
}

/// The distance from a point, in the shape's own axes, to its surface. Negative inside a solid.
SCREE_INLINE double distance_to(const Shape& shape, Span<const ProfilePoint> profiles,
                                const Vec3d& point) {
  double nearest = infinity;
  visit_features(shape, profiles, point,
                 [&](const Proximity& found) { nearest = min(nearest, found.distance); });
  return nearest;
}

}  // namespace scree
