// The contact of two ellipsoids, by Newton's method on the normal.
//
// An ellipsoid with the axes eᵢ and the half lengths hᵢ has the matrix A = Σ hᵢ² eᵢ eᵢᵀ. Along a
// unit vector n it extends by s = √(n·An), to the point p = An / s. With c from b's centre to a's,
// the slab between the two is d(n) = c·n - s_a - s_b wide, and the signed distance is the largest
// d. There, r = c - p_a - p_b - d n is zero. As n turns, p moves by (A - ppᵀ) / s, so Newton's step
// is
//
//   ((A - p_a p_aᵀ) / s_a + (B - p_b p_bᵀ) / s_b + d I + k nnᵀ) δn = r.
//
// The last term only makes the matrix regular along n. The functions that take a `Real` serve one
// pair or a SIMD batch of them, with the same bits.
#pragma once

#include "kernels/narrow/pairs/passing.hpp"

namespace scree {

template <class Real>
struct SymmetricMatrix {
  Vec3<Real> diagonal;
  Vec3<Real> off;  ///< the entries yz, zx and xy

  SCREE_INLINE Vec3<Real> operator*(const Vec3<Real>& a) const {
    return {diagonal.x * a.x + off.z * a.y + off.y * a.z,
            off.z * a.x + diagonal.y * a.y + off.x * a.z,
            off.y * a.x + off.x * a.y + diagonal.z * a.z};
  }
  SCREE_INLINE SymmetricMatrix operator+(const SymmetricMatrix& other) const {
    return {diagonal + other.diagonal, off + other.off};
  }
  [[nodiscard]] SCREE_INLINE SymmetricMatrix times(const Real& factor) const {
    return {diagonal * factor, off * factor};
  }
  /// The inverse times the determinant.
  [[nodiscard]] SCREE_INLINE SymmetricMatrix adjugate() const {
    return {{diagonal.y * diagonal.z - off.x * off.x, diagonal.z * diagonal.x - off.y * off.y,
             diagonal.x * diagonal.y - off.z * off.z},
            {off.y * off.z - diagonal.x * off.x, off.z * off.x - diagonal.y * off.y,
             off.x * off.y - diagonal.z * off.z}};
  }
};

/// `factor` × a aᵀ.
template <class Real>
SCREE_INLINE SymmetricMatrix<Real> outer_square(const Vec3<Real>& a, const Real& factor) {
  const Vec3<Real> b = a * factor;
  return {scale(a, b), {a.y * b.z, a.z * b.x, a.x * b.y}};
}

SCREE_INLINE SymmetricMatrix<double> ellipsoid_matrix(const Tensor& axes, const Vec3d& half) {
  return outer_square(axes.x, square(half.x)) + outer_square(axes.y, square(half.y)) +
         outer_square(axes.z, square(half.z));
}

template <class Real>
struct EllipsoidPair {
  SymmetricMatrix<Real> a;
  SymmetricMatrix<Real> b;
  Vec3<Real> offset;  ///< c, from b's centre to a's
  /// The sum of the margins. A ball of this radius rolls freely inside the Minkowski difference, so
  /// a solution that is less deep than this is the only one.
  Real roundness;
  Real span;  ///< k: the sum of the bounding radii
};

/// The slab between two ellipsoids for one trial normal, with the residual r of Newton's method.
template <class Real>
struct EllipsoidSlab {
  Vec3<Real> normal;
  Vec3<Real> on_a;  ///< p_a
  Vec3<Real> on_b;
  Real inverse_a;  ///< 1 / s_a
  Real inverse_b;
  Real distance;
  Vec3<Real> residual;
};

/// The slab along `direction`, which need not have unit length.
template <class Real>
SCREE_INLINE EllipsoidSlab<Real> slab_along(const EllipsoidPair<Real>& pair,
                                            const Vec3<Real>& direction) {
  // The three square roots are independent, so the processor can overlap them.
  const Vec3<Real> by_a = pair.a * direction;
  const Vec3<Real> by_b = pair.b * direction;
  const Real size = length(direction);
  const Real inverse_a = 1.0 / root(dot(by_a, direction));
  const Real inverse_b = 1.0 / root(dot(by_b, direction));
  const Vec3<Real> normal = direction * (1.0 / size);
  const Vec3<Real> on_a = by_a * inverse_a;
  const Vec3<Real> on_b = by_b * inverse_b;
  const Vec3<Real> way = pair.offset - on_a - on_b;
  const Real distance = dot(way, normal);
  return {
      normal, on_a, on_b, inverse_a * size, inverse_b * size, distance, way - normal * distance};
}

template <class Real>
SCREE_INLINE Vec3<Real> newton_step(const EllipsoidPair<Real>& pair,
                                    const EllipsoidSlab<Real>& slab) {
  SymmetricMatrix<Real> matrix =
      pair.a.times(slab.inverse_a) + outer_square(slab.on_a, -slab.inverse_a) +
      pair.b.times(slab.inverse_b) + outer_square(slab.on_b, -slab.inverse_b) +
      outer_square(slab.normal, pair.span);
  const Real shift = max(slab.distance, -pair.roundness);
  matrix.diagonal += Vec3<Real>{shift, shift, shift};
  const SymmetricMatrix<Real> adjugate = matrix.adjugate();
  const Real determinant = matrix.diagonal.x * adjugate.diagonal.x + matrix.off.z * adjugate.off.z +
                           matrix.off.y * adjugate.off.y;
  return (adjugate * slab.residual) * (1.0 / determinant);
}

/// A first guess at the normal. Where the ellipsoids just touch, (A / s_a + B / s_b) n = c. This
/// solves that for n, with s_a and s_b taken along c.
template <class Real>
SCREE_INLINE Vec3<Real> guess_direction(const EllipsoidPair<Real>& pair) {
  const Real along_a = root(dot(pair.a * pair.offset, pair.offset));
  const Real along_b = root(dot(pair.b * pair.offset, pair.offset));
  return (pair.a.times(along_b) + pair.b.times(along_a)).adjugate() * pair.offset;
}

/// A few Newton steps from the guess, without branches or safeguards. Most pairs need no more.
template <class Real>
SCREE_INLINE EllipsoidSlab<Real> approach_normal(const EllipsoidPair<Real>& pair) {
  constexpr int steps = 3;
  Vec3<Real> direction = guess_direction(pair);
  for (int step = 0;; ++step) {
    const EllipsoidSlab<Real> slab = slab_along(pair, direction);
    if (step == steps) return slab;
    direction = slab.normal + newton_step(pair, slab);
  }
}

/// Whether the residual is under 10⁻⁶ of the smaller bounding radius. The error of the distance
/// goes with its square.
SCREE_INLINE bool has_converged(double squared_residual, double bound) {
  return squared_residual < square(1e-6 * bound);
}

/// Newton's method with a line search, from `direction` or else the line of centres. `found` has
/// its point relative to a's centre. Fails if they overlap so deeply that the solution is in doubt.
SCREE_NOINLINE bool separate_ellipsoids(const EllipsoidPair<double>& pair, Vec3d direction,
                                        double bound, double reach, Separation& found) {
  if (!(dot(direction, pair.offset) > 0))
    direction = direction_and_length(pair.offset, {0, 0, 1}).normal;
  Vec3d step;
  found = {direction, -infinity, {}};
  for (int iteration = 0; iteration < 32; ++iteration) {
    const EllipsoidSlab<double> slab = slab_along(pair, found.normal + step);
    if (slab.distance < found.distance - 1e-11 * bound) {
      step = step * 0.4;
      continue;
    }
    found = {slab.normal, slab.distance, -slab.on_a};
    if (slab.distance > reach) return true;
    if (has_converged(dot(slab.residual, slab.residual), bound))
      return slab.distance > -pair.roundness;
    step = newton_step(pair, slab);
    if (dot(step, step) > 1) step = step / length(step);
  }
  return false;
}

/// Finishes what `approach_normal` began, for a step in which a moves relative to b by `motion`. On
/// entry, `found` has the slab's normal, distance and -p_a. On return, its distance is infinite if
/// it exceeds `reach`. Fails as `separate_ellipsoids` does.
SCREE_NOINLINE bool collide_ellipsoids(EllipsoidPair<double> pair, bool is_converged,
                                       const PassingMotion& motion, double reach,
                                       Separation& found) {
  bool is_sure = is_converged ? found.distance > -pair.roundness
                              : separate_ellipsoids(pair, found.normal, motion.bound, reach, found);
  if (found.distance > reach) found.distance = infinity;
  if (!is_sure) return false;
  const Vec3d start = pair.offset;
  Separation spare;
  choose_plane(motion, found, spare, [&](const Vec3d& moved, double /*floor*/, Separation& later) {
    pair.offset = start + moved;
    is_sure = separate_ellipsoids(pair, found.normal, motion.bound, reach, later) && is_sure;
    later.point += moved;
    if (later.distance > reach) later.distance = infinity;
  });
  return is_sure;
}

}  // namespace scree
