// Newton's method for several pairs of ellipsoids at once, in the lanes of a CPU's vectors.
#include <cstring>

#include "kernels/narrow/ellipsoid_kernel.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace scree {
namespace {

using TwoDoubles = double __attribute__((vector_size(16)));

/// Each step of the method waits for the roots and quotients of the last. Several independent
/// vectors keep the processor busy meanwhile, even with the narrow ones that every CPU has.
struct DoubleLanes {
  static constexpr Index vectors = 2;
  static constexpr Index count = 2 * vectors;

  TwoDoubles parts[vectors];

  [[nodiscard]] SCREE_INLINE double operator[](Index lane) const {
    return parts[lane / 2][lane % 2];
  }
};

/// `part(k)` gives the k-th vector.
template <class Part>
SCREE_INLINE DoubleLanes lanes_by_vector(const Part& part) {
  return {{part(0), part(1)}};
}

SCREE_INLINE DoubleLanes operator+(const DoubleLanes& a, const DoubleLanes& b) {
  return lanes_by_vector([&](Index k) { return a.parts[k] + b.parts[k]; });
}
SCREE_INLINE DoubleLanes operator-(const DoubleLanes& a, const DoubleLanes& b) {
  return lanes_by_vector([&](Index k) { return a.parts[k] - b.parts[k]; });
}
SCREE_INLINE DoubleLanes operator*(const DoubleLanes& a, const DoubleLanes& b) {
  return lanes_by_vector([&](Index k) { return a.parts[k] * b.parts[k]; });
}
SCREE_INLINE DoubleLanes operator/(double a, const DoubleLanes& b) {
  return lanes_by_vector([&](Index k) { return a / b.parts[k]; });
}
SCREE_INLINE DoubleLanes operator-(const DoubleLanes& a) {
  return lanes_by_vector([&](Index k) { return -a.parts[k]; });
}
SCREE_INLINE DoubleLanes max(const DoubleLanes& a, const DoubleLanes& b) {
  return lanes_by_vector([&](Index k) { return scree::max(a.parts[k], b.parts[k]); });
}
SCREE_INLINE DoubleLanes root(const DoubleLanes& a) {
  return lanes_by_vector([&](Index k) -> TwoDoubles {
#ifdef __SSE2__
    return _mm_sqrt_pd(a.parts[k]);
#else
    return TwoDoubles{scree::root(a.parts[k][0]), scree::root(a.parts[k][1])};
#endif
  });
}

SCREE_INLINE Vec3d in_lane(const Vec3<DoubleLanes>& a, Index lane) {
  return {a.x[lane], a.y[lane], a.z[lane]};
}

SCREE_INLINE EllipsoidPair<DoubleLanes> to_double_lanes(
    const EllipsoidPair<double> (&pairs)[DoubleLanes::count]) {
  using One = EllipsoidPair<double>;
  const auto number = [&](const auto& field) {
    return lanes_by_vector([&](Index k) {
      return TwoDoubles{field(pairs[2 * k]), field(pairs[2 * k + 1])};
    });
  };
  const auto vector = [&](const auto& field) {
    return Vec3<DoubleLanes>{number([&](const One& p) { return field(p).x; }),
                             number([&](const One& p) { return field(p).y; }),
                             number([&](const One& p) { return field(p).z; })};
  };
  return {{vector([](const One& p) { return p.a.diagonal; }),
           vector([](const One& p) { return p.a.off; })},
          {vector([](const One& p) { return p.b.diagonal; }),
           vector([](const One& p) { return p.b.off; })},
          vector([](const One& p) { return p.offset; }),
          number([](const One& p) { return p.roundness; }),
          number([](const One& p) { return p.span; })};
}

}  // namespace

__attribute__((flatten)) void collide_ellipsoid_batches(const CollideEllipsoids& kernel,
                                                        Index first, Index last) {
  for (Index i = first; i < last; i += DoubleLanes::count) {
    const auto parts_in = [&](Index lane) {
      return placed_pair(kernel.input, kernel.bucket.pairs[min(i + lane, last - 1)]);
    };
    const PlacedPair parts[DoubleLanes::count] = {parts_in(0), parts_in(1), parts_in(2),
                                                  parts_in(3)};
    const auto ellipsoids_in = [&](Index lane) {
      return CollideEllipsoids::ellipsoids_of(parts[lane]);
    };
    const EllipsoidSlab<DoubleLanes> slab = approach_normal(
        to_double_lanes({ellipsoids_in(0), ellipsoids_in(1), ellipsoids_in(2), ellipsoids_in(3)}));
    const DoubleLanes squared_residual = dot(slab.residual, slab.residual);
    for (Index lane = 0; lane < min(last - i, Index{DoubleLanes::count}); ++lane) {
      kernel.finish(i + lane, parts[lane],
                    {in_lane(slab.normal, lane), slab.distance[lane], -in_lane(slab.on_a, lane)},
                    squared_residual[lane]);
    }
  }
}

}  // namespace scree
