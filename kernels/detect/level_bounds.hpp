// Boxes around the reach of some spheres, for all levels in one pass.
#pragma once

#include <array>
#include <vector>

#include "kernels/detect/levels.hpp"
#include "kernels/device/readback.hpp"
#include "kernels/math/sort_key.hpp"

namespace scree {

/// Each box is six sort keys, of its high corner and of minus its low one. So boxes are combined by
/// integer maxima, over threads and over ranks, and zeros are an empty box.
struct LevelBounds {
  static constexpr Index words_a_box = 6;
  /// After the levels' boxes comes that of the `offsets`.
  static constexpr Index word_count = words_a_box * (LevelScale::level_count + 1);

  std::array<std::uint64_t, word_count> words{};

  [[nodiscard]] Box of_level(Index level) const;
  /// How far the spheres reach from their centres along each axis, if that was asked for.
  [[nodiscard]] Box offsets() const { return of_level(LevelScale::level_count); }
  /// The levels that have spheres.
  [[nodiscard]] Levels levels(const LevelScale& scale) const;
  [[nodiscard]] std::vector<Box> of(const Levels& levels) const;
};

/// Computes LevelBounds asynchronously, so that a GPU can be given other work before `finish`.
class PendingBounds {
 public:
  void start(Device& device, const LevelScale& scale, const Array<Sphere>& spheres,
             bool with_offsets = false);
  /// Waits for the device, unless there were no spheres.
  [[nodiscard]] LevelBounds finish() const;

 private:
  Array<std::uint64_t> words_;
  Readback<std::uint64_t> on_host_;
};

struct BoundLevels {
  LevelScale scale;
  bool with_offsets;
  Span<const Sphere> spheres;
  Span<std::uint64_t> words;

  SCREE_INLINE void operator()(Index i) const {
    const Sphere& sphere = spheres[i];
    widen(scale.level_of(sphere), box_around(sphere.centre, reach_of(sphere, scale.step)));
    if (!with_offsets) return;
    const Vec3d travel = to_double(sphere.velocity) * scale.step;
    const Box still = box_around({}, sphere.radius + sphere.envelope);
    widen(LevelScale::level_count, combine(still + travel, still + -travel));
  }

  SCREE_INLINE void widen(Index number, const Box& box) const {
    const Index first = number * LevelBounds::words_a_box;
    for (int axis = 0; axis < 3; ++axis) {
      atomic_max(words[first + axis], sort_key_of(box.high[axis]));
      atomic_max(words[first + 3 + axis], sort_key_of(-box.low[axis]));
    }
  }
};

}  // namespace scree
