// A sample of a run's frames and grains, from which the plan is made.
#pragma once

#include <span>

#include "src/render/recording.hpp"

namespace scree::render {

/// A sample of one frame.
struct FrameSample {
  std::vector<PosedBody> grains;  ///< a subset, without outliers far from all others
  std::vector<PosedBody> bodies;  ///< the active ones
  Vec3d followed;                 ///< the position of the followed body, if there is one
  double time = 0;
};

struct Overview {
  std::vector<FrameSample> samples;
  std::vector<std::vector<Vec3d>> outlines;  ///< the extreme points of each form
  Box bounds;                                ///< of everything sampled, except planes
  Vec3d up;                                  ///< the axis that is most nearly against gravity

  /// A power of two, about 1% of the scene's size. Lengths are rounded to it, so that they seldom
  /// change as a run gains frames.
  [[nodiscard]] double tick() const;
  /// The centre of `bounds`, rounded to `tick`.
  [[nodiscard]] Vec3d middle() const;
};

/// A subset of a frame's grains, spread over their whole list.
std::vector<PosedBody> sample_of(const Frame& frame);

/// `frames` must not be empty. `follow` is a named body's group or `no_index`. Throws InputError.
Overview overview_of(const Recording& recording, std::span<const std::size_t> frames, Index follow);

/// The axis, or its opposite, that is nearest to a direction.
Vec3d nearest_axis(const Vec3d& direction);

/// The value that has the fraction `share` of the others below it. `values` must not be empty.
double quantile(std::vector<double> values, double share);

}  // namespace scree::render
