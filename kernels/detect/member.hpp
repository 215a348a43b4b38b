// Which grain a row of the neighbour list stands for.
#pragma once

#include "kernels/detect/pair.hpp"
#include "kernels/device/span.hpp"
#include "kernels/math/periodicity.hpp"

namespace scree {

/// By how many periods an image is shifted along each axis.
struct alignas(4) Image {
  std::int8_t x = 0;
  std::int8_t y = 0;
  std::int8_t z = 0;
  std::int8_t unused = 0;

  static Image at(const Periodicity& periodicity, const Vec3d& shift) {
    const Vec3d periods = periodicity.edges_in(shift);
    return {static_cast<std::int8_t>(periods.x), static_cast<std::int8_t>(periods.y),
            static_cast<std::int8_t>(periods.z)};
  }
  [[nodiscard]] SCREE_INLINE Vec3d shift(const Periodicity& periodicity) const {
    return periodicity.edges() * Vec3d{1.0 * x, 1.0 * y, 1.0 * z};
  }
  /// A number that is unique to the image, and 0 for the grain itself.
  [[nodiscard]] SCREE_INLINE int number() const { return (x * 256 + y) * 256 + z; }
};

/// The identity of a row: the grain's id, its index on this rank, and its periodic image.
struct alignas(16) Member {
  static constexpr Index ghost = no_index;
  static constexpr Index gone = no_index - 1;  ///< this rank owned it, but it has left the row

  BodyId id = 0;
  Index grain = ghost;  ///< its index in this rank's store, or `ghost` or `gone`
  Image image;

  [[nodiscard]] SCREE_INLINE bool is_owned() const { return grain < gone; }
  [[nodiscard]] SCREE_INLINE bool is_image() const { return image.number() != 0; }
  /// An order that all ranks share.
  [[nodiscard]] SCREE_INLINE bool precedes(const Member& other) const {
    return id != other.id ? id < other.id : image.number() < other.image.number();
  }
};

/// A contact across a rank boundary or a periodic face has two copies. This is true for just one.
SCREE_INLINE bool is_first_copy(Span<const Member> members, const Pair& pair) {
  if (pair.b >= members.size) return true;
  const Member a = members[pair.a];
  const Member b = members[pair.b];
  if (a.is_image() || b.is_image()) return a.is_image() == (b.id < a.id);
  return a.is_owned();
}

}  // namespace scree
