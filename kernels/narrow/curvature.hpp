// The radius with which a contact point enters Hertz's law.
#pragma once

#include "kernels/narrow/colliders.hpp"
#include "kernels/narrow/shape_contact.hpp"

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

/// For the contacts of two parts. Two flat surfaces have no curvature, and take that of the sphere
/// about the smaller. A round one at a slight crease has several points in what is one patch of
/// contact, and those share the force of the deepest.
SCREE_INLINE void set_hertz_radii(const Placed& a, const Placed& b, Span<ShapeContact> contacts) {
  const double bound_b = is_solid(b.shape) ? b.shape.bound * b.scale : infinity;
  for (Index i = 0; i < contacts.size; ++i) {
    const Vec3d normal = contacts[i].normal;
    const double curvature = curvature_of(a, normal) + curvature_of(b, normal);
    double largest = 0;
    double sum = 0;
    for (Index k = 0; k < contacts.size; ++k) {
      const double depth = dot(contacts[k].normal, normal) > 0.99 ? max(-contacts[k].gap, 0.0) : 0;
      largest = max(largest, depth * root(depth));
      sum += depth * root(depth);
    }
    // The stiffness goes as the root of the radius.
    contacts[i].hertz_radius = curvature > 0 ? square(sum > 0 ? largest / sum : 1) / curvature
                                             : min(a.shape.bound * a.scale, bound_b);
  }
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
