// The Galerkin system of the coarse correction, on a grid of trilinear cells.
//
// Let φₖ be the shape function of node k, and pₖ its unknown. A unit of pₖ puts the impulse
// vₖ = φₖ F + S ∇φₖ on a grain whose sums are F = Σ γ and S = Σ γ dᵀ (see coarse_sums.hpp). A grain
// of mass m adds vₖ · vₗ / m to the entry (k, l) of the matrix.
#pragma once

#include "kernels/solve/coarse_sums.hpp"
#include "kernels/solve/solver_bodies.hpp"

namespace scree {

struct CoarseGrid {
  static constexpr Index corners = 8;
  /// A cell's sums: a right side for each corner, and then the lower triangle of its matrix by
  /// rows.
  static constexpr Index words = corners + corners * (corners + 1) / 2;

  Vec3d low;
  Vec3d per_width;
  Vec3<Index> cells;

  /// Where a point lies: its cell, and its fraction of the way through it along each axis.
  struct Place {
    Index cell = 0;
    Vec3f fraction;

    /// Along each axis, the linear function that is 1 at a corner.
    [[nodiscard]] SCREE_INLINE Vec3f towards(Index corner) const {
      return {corner & 1U ? fraction.x : 1 - fraction.x, corner & 2U ? fraction.y : 1 - fraction.y,
              corner & 4U ? fraction.z : 1 - fraction.z};
    }
  };

  [[nodiscard]] SCREE_INLINE Place place_of(const Vec3d& point) const {
    Place place;
    SCREE_UNROLL
    for (int axis = 2; axis >= 0; --axis) {
      const double way = clamp((point[axis] - low[axis]) * per_width[axis], 0.0, 1.0 * cells[axis]);
      const Index whole = min(static_cast<Index>(way), cells[axis] - 1);
      place.cell = place.cell * cells[axis] + whole;
      place.fraction[axis] = static_cast<float>(way - whole);
    }
    return place;
  }
};

/// The grains that have a load, and bounds on what one of them adds to the system.
struct CoarseExtent {
  std::uint64_t count = 0;
  Box box;
  double largest_entry = 0;
  double largest_side = 0;
};

SCREE_INLINE CoarseExtent combine(const CoarseExtent& a, const CoarseExtent& b) {
  return {a.count + b.count, combine(a.box, b.box), max(a.largest_entry, b.largest_entry),
          max(a.largest_side, b.largest_side)};
}

/// The data of each row from which the coarse system is assembled.
struct CoarseRows {
  Rules rules;
  Span<const Member> members;
  Span<const Sphere> spheres;
  Span<const float> inverse_masses;
  CoarseSums sums;

  [[nodiscard]] SCREE_INLINE bool is_loaded(Index row) const {
    return members[row].is_owned() && !(sums.stresses[row].linear == Vec3f{});
  }
  /// A sleeper counts as if it could move. Otherwise nothing would oppose a scaling of the stress
  /// that is locked in between sleepers.
  [[nodiscard]] SCREE_INLINE float inverse_mass(Index row) const {
    const Sphere& sphere = spheres[row];
    return sphere.is_asleep ? static_cast<float>(1 / rules.mass(sphere.group, sphere.radius))
                            : inverse_masses[row];
  }
};

struct FindCoarseExtent {
  using Result = CoarseExtent;
  CoarseRows rows;
  double least_width;

  SCREE_INLINE CoarseExtent operator()(Index row) const {
    if (!rows.is_loaded(row)) return {};
    const Row force = rows.sums.forces[row];
    const Row stress = rows.sums.stresses[row];
    const double felt =
        taxicab_length(force.linear) +
        (taxicab_length(stress.linear) + 2 * taxicab_length(stress.spin)) / least_width;
    return {1, box_around(rows.spheres[row].centre, 0),
            square(felt) * rows.inverse_mass(row) + force.spin.y, std::fabs(force.spin.x)};
  }
};

/// Assembles the coarse system in fixed point, so that the order of threads and ranks cannot
/// matter.
struct AssembleCoarse {
  CoarseRows rows;
  CoarseGrid grid;
  double per_entry_quantum;
  double per_side_quantum;
  Span<std::uint64_t> sums;

  SCREE_INLINE void operator()(Index row) const {
    if (!rows.is_loaded(row)) return;
    const Row force = rows.sums.forces[row];
    const Vec3f squares = rows.sums.stresses[row].linear;
    const Vec3f across = rows.sums.stresses[row].spin;
    const Vec3<Vec3f> stress{{squares.x, across.x, across.z},
                             {across.x, squares.y, across.y},
                             {across.z, across.y, squares.z}};
    const auto of_grain = static_cast<float>(root(rows.inverse_mass(row) * per_entry_quantum));
    const auto of_named = static_cast<float>(root(max(force.spin.y, 0.0F) * per_entry_quantum));
    const auto side = static_cast<float>(force.spin.x * per_side_quantum);
    const Vec3f per_width = to_float(grid.per_width);
    const CoarseGrid::Place place = grid.place_of(rows.spheres[row].centre);

    Vec3f felt[CoarseGrid::corners];
    float by_named[CoarseGrid::corners];
    Index side_word = place.cell * CoarseGrid::words;
    Index entry_word = side_word + CoarseGrid::corners;
    SCREE_UNROLL
    for (Index k = 0; k < CoarseGrid::corners; ++k) {
      const Vec3f w = place.towards(k);
      const float value = w.x * w.y * w.z;
      const Vec3f slope = scale(
          per_width,
          {(k & 1U ? w.y : -w.y) * w.z, (k & 2U ? w.z : -w.z) * w.x, (k & 4U ? w.x : -w.x) * w.y});
      felt[k] =
          (force.linear * value + stress.x * slope.x + stress.y * slope.y + stress.z * slope.z) *
          of_grain;
      by_named[k] = value * of_named;
      add(side_word++, value * side);
      SCREE_UNROLL
      for (Index l = 0; l <= k; ++l)
        add(entry_word++, dot(felt[k], felt[l]) + by_named[k] * by_named[l]);
    }
  }

 private:
  SCREE_INLINE void add(Index word, float quanta) const {
    atomic_add(sums[word], static_cast<std::uint64_t>(static_cast<std::int64_t>(quanta)));
  }
};

/// Interpolates the solved field p to each owned grain.
struct InterpolateCoarse {
  Span<const Member> members;
  Span<const Sphere> spheres;
  CoarseGrid grid;
  Span<const float> at_corners;  ///< of each cell
  Span<float> changes;

  SCREE_INLINE void operator()(Index row) const {
    changes[row] = 0;
    if (!members[row].is_owned()) return;
    const CoarseGrid::Place place = grid.place_of(spheres[row].centre);
    float change = 0;
    for (Index k = 0; k < CoarseGrid::corners; ++k) {
      const Vec3f w = place.towards(k);
      change += w.x * w.y * w.z * at_corners[place.cell * CoarseGrid::corners + k];
    }
    changes[row] = change;
  }
};

}  // namespace scree
