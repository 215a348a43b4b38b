// The radius with which a contact point enters Hertz's law.
#pragma once

#include "kernels/narrow/colliders.hpp"

namespace scree {

/// Of a part's surface where it has this normal: the root of Gauss's curvature. The side of a
/// cylinder counts as a sphere, and all walls and flat-sided solids as flat.
SCREE_INLINE double curvature_of(const Placed& part, const Vec3d& normal) {
  const Shape& shape = part.shape;
  if (shape.type != ShapeType::ellipsoid)
    return shape.radius > 0 ? 1 / (shape.radius * part.scale) : 0;
  const Vec3d half = shape.size * (part.scale / 2);
  const Vec3d stretched = scale(half, rotate(inverse(part.pose.orientation), normal));
  return dot(stretched, stretched) / (half.x * half.y * half.z);
}

/// Two flat surfaces have none, and get that of the sphere about the smaller.
SCREE_INLINE double hertz_radius(const Placed& a, const Placed& b, const Vec3d& normal) {
  const double curvature = curvature_of(a, normal) + curvature_of(b, normal);
  const double bound_b = is_solid(b.shape) ? b.shape.bound * b.scale : infinity;
  return curvature > 0 ? 1 / curvature : min(a.shape.bound * a.scale, bound_b);
}

/// A part of one end of a candidate, turned as it is in the world.
SCREE_INLINE Placed part_of(const Colliders& colliders, Index end, Index part) {
  if (colliders.is_named(end)) return {colliders.named(end).shape, colliders.named(end).pose};
  const double radius = colliders.spheres[end].radius;
  const GrainKind& kind = colliders.kind(end);
  if (!kind.is_shaped()) return {{.radius = radius, .bound = radius}};
  const Placed& unit = colliders.rules.parts[kind.first_part + part];
  return {
      unit.shape, {{}, colliders.orientations[end] * unit.pose.orientation}, unit.scale * radius};
}

}  // namespace scree
