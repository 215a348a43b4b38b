// The radii with which a contact point enters Hertz's law and the resistance to rolling. Both come
// from the curvature of the two surfaces. All walls and flat-sided solids count as flat.
#pragma once

#include "kernels/narrow/shape_contact.hpp"
#include "kernels/shapes/shape.hpp"

namespace scree {

/// Whether a part is a cylinder whose caps are perpendicular to this unit normal, to 0.03 rad.
SCREE_INLINE bool shows_cap(const PlacedShape& part, const Vec3d& normal) {
  return part.shape.type == ShapeType::cylinder && std::fabs(dot(part.axis(), normal)) > 0.9995;
}

struct Curvature {
  double gauss;    ///< √(Gaussian curvature). The side of a cylinder counts as a sphere
  double largest;  ///< the larger principal curvature, along which it rolls most easily
};

/// The curvature of a part's surface at the point with this normal. An ellipsoid with the half axes
/// a, b, c and A = diag(a², b², c²) has the support distance s = √(n·An). Its two radii of
/// curvature there have the product (abc)² / s⁴, and the sum (tr A − |An|² / s²) / s.
SCREE_INLINE Curvature curvature_of(const PlacedShape& part, const Vec3d& normal) {
  const Shape& shape = part.shape;
  if (shape.type != ShapeType::ellipsoid) {
    const double both =
        shape.radius > 0 && !shows_cap(part, normal) ? 1 / (shape.radius * part.scale) : 0;
    return {both, both};
  }
  const Vec3d half = shape.size * (part.scale / 2);
  const Vec3d stretched = scale(half, rotate(inverse(part.pose.orientation), normal));
  const Vec3d twice = scale(half, stretched);
  const double squared = dot(stretched, stretched);
  const double gauss = squared / (half.x * half.y * half.z);
  const double mean =
      square(gauss) * (dot(half, half) - dot(twice, twice) / squared) / (2 * root(squared));
  return {gauss, mean + root(max(square(mean) - square(gauss), 0.0))};
}

/// Sets the Hertz radius and the reduced radius of the contacts of two parts. Two flat surfaces do
/// not roll, and their Hertz radius is the smaller bounding radius.
SCREE_INLINE void set_radii(const PlacedShape& a, const PlacedShape& b,
                            Span<ShapeContact> contacts) {
  const double bound = min(a.bound(), b.bound());
  for (Index i = 0; i < contacts.size; ++i) {
    ShapeContact& contact = contacts[i];
    const Curvature of_a = curvature_of(a, contact.normal);
    const Curvature of_b = curvature_of(b, contact.normal);
    const double gauss = of_a.gauss + of_b.gauss;
    contact.is_flat = gauss == 0;
    contact.hertz_radius = static_cast<float>(gauss > 0 ? 1 / gauss : bound);
    contact.reduced_radius =
        static_cast<float>(gauss > 0 ? 1 / (of_a.largest + of_b.largest) : 1e-3 * bound);
  }
}

}  // namespace scree
