// Sorts spheres into levels by their reach. Each level has bins twice as wide as the one before,
// so that one large or fast body does not widen the bins, or the halo, of the rest.
#pragma once

#include <vector>

#include "kernels/detect/envelope.hpp"
#include "kernels/device/array.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// Reaches are counted in classes, sixteen to each doubling from the smallest radius. A level is
/// sixteen classes in a row.
struct LevelScale {
  static constexpr Index classes_per_level = 16;
  static constexpr Index class_count = 32 * classes_per_level;
  static constexpr Index level_count = 33;

  double step = 0;
  double min_radius = 0;
  Index shift = 0;  ///< how many classes the lowest level lacks

  [[nodiscard]] SCREE_INLINE Index class_of(const Sphere& sphere) const {
    const auto ratio = static_cast<float>(reach_of(sphere, step) / min_radius);
    return min((bits_as<Index>(max(ratio, 1.0F)) - bits_of_one) >> class_bit, class_count - 1);
  }
  [[nodiscard]] SCREE_INLINE Index level_of_class(Index reach_class) const {
    return (reach_class + shift) / classes_per_level;
  }
  [[nodiscard]] SCREE_INLINE Index level_of(const Sphere& sphere) const {
    return level_of_class(class_of(sphere));
  }
  /// The reach at which a class begins.
  [[nodiscard]] double reach_of_class(Index reach_class) const {
    return min_radius * bits_as<float>(bits_of_one + (reach_class << class_bit));
  }
  [[nodiscard]] double max_reach(Index level) const {
    return reach_of_class((level + 1) * classes_per_level - shift);
  }

 private:
  // A float's exponent and four leading digits are a logarithm that is the same everywhere.
  static constexpr Index bits_of_one = 0x3f800000;
  static constexpr Index class_bit = 19;
};

/// The levels in use on any rank.
struct Levels {
  LevelScale scale;
  std::vector<Index> used;  ///< ascending
};

/// How many of the spheres are in each class of reach.
std::vector<std::uint64_t> count_reaches(Device& device, const Rules& rules,
                                         const Array<Sphere>& spheres);

/// The `LevelScale::shift` that makes the search cheapest, given the counts of all ranks.
Index choose_level_shift(const Rules& rules, const std::vector<std::uint64_t>& counts);

/// The index in `levels.used` of the level with the most spheres.
Index fullest_level(const Levels& levels, const std::vector<std::uint64_t>& counts);

struct ClassifyReaches {
  LevelScale scale;
  Span<const Sphere> spheres;
  Span<Index> classes;

  SCREE_INLINE void operator()(Index i) const { classes[i] = scale.class_of(spheres[i]); }
};

}  // namespace scree
