// A sample of a run's frames and grains, from which the plan is made.
#pragma once

#include <span>

#include "src/render/footage.hpp"

namespace scree::render {

struct Glimpse {
  std::vector<Posed> grains;  ///< some of them, without those that strayed far from all others
  std::vector<Posed> bodies;  ///< the active ones
  Vec3d followed;             ///< where that body is, if there is one
  double time = 0;
};

struct Overview {
  std::vector<Glimpse> glimpses;
  std::vector<std::vector<Vec3d>> outlines;  ///< by form
  Box bounds;                                ///< of all that was seen, but planes
  Vec3d up;                                  ///< the axis that is most nearly against gravity

  /// A round length, about 1% of the scene's. What is rounded to it seldom changes as a run grows.
  [[nodiscard]] double tick() const;
  /// That of `bounds`, rounded.
  [[nodiscard]] Vec3d middle() const;
};

/// Some of a frame's grains, from all over their list.
std::vector<Posed> sample_of(const Frame& frame);

/// `frames` is not empty, and `follow` is a named body's group or `no_index`. Throws InputError.
Overview overview_of(const Footage& footage, std::span<const std::size_t> frames, Index follow);

/// The axis, or its opposite, that is nearest to a direction.
Vec3d nearest_axis(const Vec3d& direction);

/// The value that has this share of the others below it. There must be some.
double quantile(std::vector<double> values, double share);

}  // namespace scree::render
