// Picks the spheres that other ranks need as ghosts, and makes periodic images of them.
#pragma once

#include <vector>

#include "kernels/detect/skin.hpp"
#include "kernels/device/array.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// The positions of the spheres whose reach meets any of the `boxes`, and none of the `others`.
Array<Index> spheres_reaching(Device& device, const Array<Sphere>& spheres, double step,
                              const std::vector<Box>& boxes, const std::vector<Box>& others = {});

SCREE_INLINE bool reaches_any(const Sphere& sphere, double step, Span<const Box> boxes) {
  const Box reach = box_around(sphere.centre, reach_of(sphere, step));
  bool reaches = false;
  for (Index k = 0; k < boxes.size; ++k) reaches |= intersect(reach, boxes[k]);
  return reaches;
}

struct FlagSpheresReaching {
  Span<const Sphere> spheres;
  double step;
  Span<const Box> boxes;
  Span<const Box> others;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = reaches_any(spheres[i], step, boxes) && !reaches_any(spheres[i], step, others);
  }
};

/// The same for the grains that have a row.
struct FlagListedGrainsReaching {
  Skins skins;
  Span<const Grain> grains;
  Span<const Index> rows;
  Span<const Box> boxes;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] =
        rows[i] != no_index && reaches_any(skins.listed_sphere(grains[i]), skins.rules.step, boxes);
  }
};

/// Turns the copies of members that are about to be sent into ghosts.
struct MakeGhosts {
  Image image;
  Span<Member> members;

  SCREE_INLINE void operator()(Index i) const {
    members[i] = {members[i].id, Member::ghost, image};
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

/// How far the spheres reach from their centres along each axis.
struct BoundOffsets {
  using Result = Box;
  double step;
  Span<const Sphere> spheres;

  SCREE_INLINE Box operator()(Index i) const {
    const Sphere& sphere = spheres[i];
    const Vec3d travel = to_double(sphere.velocity) * step;
    const Box still = box_around({}, sphere.radius + sphere.slack);
    return combine(still + travel, still + -travel);
  }
};

}  // namespace scree
