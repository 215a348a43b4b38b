// Picks the spheres that other ranks need as ghosts, and makes periodic images of them.
#pragma once

#include "kernels/detect/skin.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// A ghost as it travels to its new row.
struct NewGhost {
  Sphere sphere;
  Member member;
};

// The two kinds of candidates for ghosts.

/// The spheres of the generation that is being listed.
struct Entrants {
  Span<const Sphere> spheres;
  Span<const Member> members;

  [[nodiscard]] Index size() const { return spheres.size; }
  [[nodiscard]] SCREE_INLINE static bool has(Index /*i*/) { return true; }
  [[nodiscard]] SCREE_INLINE Sphere sphere(Index i) const { return spheres[i]; }
  [[nodiscard]] SCREE_INLINE BodyId id(Index i) const { return members[i].id; }
};

/// The grains of the store that have a row.
struct ListedGrains {
  Skins skins;
  Span<const Grain> grains;
  Span<const Index> rows;

  [[nodiscard]] Index size() const { return grains.size; }
  [[nodiscard]] SCREE_INLINE bool has(Index i) const { return rows[i] != no_index; }
  [[nodiscard]] SCREE_INLINE Sphere sphere(Index i) const { return skins.listed_sphere(grains[i]); }
  [[nodiscard]] SCREE_INLINE BodyId id(Index i) const { return grains[i].id; }
};

/// A rank wants this image of the spheres that reach any of the boxes [first, middle), and none of
/// [middle, last).
struct GhostRequest {
  Box hull;  ///< around the boxes [first, middle)
  Image image;
  Index first = 0;
  Index middle = 0;
  Index last = 0;
};

struct GhostRequests {
  double step = 0;
  Span<const GhostRequest> all;
  Span<const Box> boxes;

  /// Calls `visit(k)` for each request that wants the sphere.
  template <class Visit>
  SCREE_INLINE void visit_wanting(const Sphere& sphere, const Visit& visit) const {
    const Box reach = box_around(sphere.centre, reach_of(sphere, step));
    const auto meets_any = [&](Index first, Index last) {
      while (first < last && !intersect(reach, boxes[first])) ++first;
      return first < last;
    };
    for (Index k = 0; k < all.size; ++k) {
      const GhostRequest& request = all[k];
      if (intersect(reach, request.hull) && meets_any(request.first, request.middle) &&
          !meets_any(request.middle, request.last))
        visit(k);
    }
  }
};

/// Counts the ghosts of each request, and flags the candidates that any request wants.
template <class Candidates>
struct CountGhosts {
  Candidates candidates;
  GhostRequests requests;
  Span<Index> counts;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = 0;
    if (!candidates.has(i)) return;
    requests.visit_wanting(candidates.sphere(i), [&](Index k) {
      atomic_add(counts[k], 1);
      flags[i] = 1;
    });
  }
};

/// Writes each request's ghosts from its cursor on. Their order has no effect on any result, since
/// they are sorted into bins when they arrive.
template <class Candidates>
struct PackGhosts {
  Candidates candidates;
  GhostRequests requests;
  Span<const std::uint8_t> flags;
  Span<Index> cursors;
  Span<Index> positions;
  Span<NewGhost> packed;

  SCREE_INLINE void operator()(Index i) const {
    if (flags[i] == 0) return;
    const Sphere sphere = candidates.sphere(i);
    requests.visit_wanting(sphere, [&](Index k) {
      const Index slot = atomic_add(cursors[k], 1);
      positions[slot] = i;
      packed[slot] = {sphere, {candidates.id(i), Member::ghost, requests.all[k].image}};
    });
  }
};

struct UnpackGhosts {
  Periodicity periodicity;
  Span<const NewGhost> arrived;
  Span<Sphere> spheres;
  Span<Member> members;

  SCREE_INLINE void operator()(Index i) const {
    members[i] = arrived[i].member;
    spheres[i] = arrived[i].sphere;
    spheres[i].centre += members[i].image.shift(periodicity);
  }
};

/// Moves the spheres that have just arrived in the rows `ghosts` to where their images are.
struct ShiftImages {
  Periodicity periodicity;
  Span<const Index> ghosts;
  Span<const Member> members;
  Span<Sphere> spheres;

  SCREE_INLINE void operator()(Index i) const {
    spheres[ghosts[i]].centre += members[ghosts[i]].image.shift(periodicity);
  }
};

}  // namespace scree
