// Lists the pairs of the rows that were binned last: count, scan, write.
#pragma once

#include "kernels/detect/bins.hpp"
#include "kernels/detect/sphere_pair.hpp"
#include "kernels/device/shell_sort.hpp"

namespace scree {

/// The pairs of grains whose skins meet. They are sorted by end a. A grain's pairs with the later
/// ones of its own generation come first, and then those with older generations, by id. So the
/// pairs of any one grain are in the same order on every rank.
struct ListedPairs {
  Array<Pair> of_spheres;
  Array<Pair> of_shapes;  ///< those in which either grain is shaped
};

/// Appends the pairs of the rows in the last of the `grids`, which hold their `listed_sphere`s. It
/// adds none, and returns false, if a list would be longer than `most`.
bool list_pairs(Device& device, const Rules& rules, const Array<Grid>& grids,
                const SphereRows& rows, Index first_row, std::uint64_t most, ListedPairs& pairs);

/// The neighbour search that the counting and the writing kernel share.
struct PairSearch {
  /// The counting pass stores this many partners of each sphere, so the writing pass seldom has to
  /// search again.
  static constexpr Index kept_partners = 16;

  Rules rules;
  Span<const Grid> grids;
  Span<const Sphere> spheres;
  Span<const Member> members;
  Index first_row;

  /// Calls `visit(row)` for each partner of the i-th new sphere; those of older generations last.
  template <class Visit>
  SCREE_INLINE void visit_partners(Index i, const Visit& visit) const {
    const Sphere sphere = spheres[first_row + i];
    const Member member = members[first_row + i];
    const auto consider = [&](Index row, const Sphere& other) {
      if (!relative_path(sphere, other, rules.step).comes_within(sphere.envelope + other.envelope))
        return;
      if (sphere.is_asleep && spheres[row].is_asleep) return;
      const Member partner = members[row];
      if ((member.is_owned() || partner.is_owned()) && member.id != partner.id) visit(row);
    };
    grids[grids.size - 1].visit_later_neighbours(
        sphere, i, [&](Index j) { consider(first_row + j, spheres[first_row + j]); });
    for (Index k = 0; k + 1 < grids.size; ++k) {
      const Grid& older = grids[k];
      older.visit_neighbours(sphere, [&](Index j) {
        if (!spheres[older.first_row + j].is_vacant())
          consider(older.first_row + j, older.bound_of(j));
      });
    }
  }

  [[nodiscard]] SCREE_INLINE bool has_shape(Index a, Index b) const {
    return rules.parts.size > 0 &&
           (rules.kinds[spheres[a].group].is_shaped() || rules.kinds[spheres[b].group].is_shaped());
  }
};

struct CountPairs {
  PairSearch search;
  Span<Index> sphere_counts;
  Span<Index> shape_counts;
  Span<Index> partners;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    Index of_shapes = 0;
    search.visit_partners(i, [&](Index row) {
      if (count < PairSearch::kept_partners) partners[i * PairSearch::kept_partners + count] = row;
      ++count;
      of_shapes += search.has_shape(search.first_row + i, row) ? 1 : 0;
    });
    sphere_counts[i] = count - of_shapes;
    shape_counts[i] = of_shapes;
  }
};

struct WritePairs {
  PairSearch search;
  Span<const Index> sphere_offsets;
  Span<const Index> shape_offsets;
  Span<const Index> partners;
  Span<Pair> of_spheres;
  Span<Pair> of_shapes;

  SCREE_INLINE void operator()(Index i) const {
    const Index row = search.first_row + i;
    Span<Pair> spheres{of_spheres.data + sphere_offsets[i]};
    Span<Pair> shapes{of_shapes.data + shape_offsets[i]};
    const auto add = [&](Index partner) {
      if (search.has_shape(row, partner)) {
        shapes.data[shapes.size++] = {row, partner};
      } else {
        spheres.data[spheres.size++] = {row, partner};
      }
    };
    const Index count =
        sphere_offsets[i + 1] - sphere_offsets[i] + shape_offsets[i + 1] - shape_offsets[i];
    if (count > PairSearch::kept_partners) {
      search.visit_partners(i, add);
    } else {
      for (Index k = 0; k < count; ++k) add(partners[i * PairSearch::kept_partners + k]);
    }
    if (search.first_row == 0) return;
    sort_older(spheres);
    sort_older(shapes);
  }

  /// Sorts the partners of older generations by id. A ghost gets its row when it is first needed,
  /// so their rows are not in the same order on all ranks.
  SCREE_INLINE void sort_older(Span<Pair> run) const {
    Index first = 0;
    while (first < run.size && run[first].b >= search.first_row) ++first;
    shell_sort(run.part(first, run.size - first),
               [&](Pair p, Pair q) { return search.members[p.b].precedes(search.members[q.b]); });
  }
};

}  // namespace scree
