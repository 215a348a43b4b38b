// Among how many contacts a sphere's mass must be split for a Jacobi sweep to be stable.
//
// Their number is always enough, and is needed if all push the same way. Contacts that lie all
// around a sphere share out its six degrees of freedom, and may take longer steps.
#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/device/span.hpp"
#include "kernels/math/tensor.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// The sums of n and n nᵀ over a sphere's normals. They are in fixed point, three to a word, so
/// that their order does not matter.
class Bearings {
 public:
  static constexpr Index most_contacts = 60;

  Bearings() = default;
  SCREE_INLINE explicit Bearings(const Vec3d& normal) {
    const std::int64_t x = fixed(normal.x);
    const std::int64_t y = fixed(normal.y);
    const std::int64_t z = fixed(normal.z);
    firsts_ = packed(x, y, z);
    squares_ = packed(x * x, y * y, z * z);
    products_ = packed(x * y, y * z, z * x);
  }

  /// As the contact's other end sees it.
  [[nodiscard]] SCREE_INLINE Bearings reversed() const {
    Bearings other = *this;
    other.firsts_ = 0 - firsts_;
    return other;
  }

  SCREE_INLINE void add(const Bearings& more) {
    firsts_ += more.firsts_;
    squares_ += more.squares_;
    products_ += more.products_;
  }

  SCREE_INLINE void add_atomically(const Bearings& more) {
    atomic_add(firsts_, more.firsts_);
    atomic_add(squares_, more.squares_);
    atomic_add(products_, more.products_);
  }

  /// `degree` counts these contacts, and any others. The result bounds the largest eigenvalue of
  /// the sphere's 6×6 answer to all of them, in units of a lone contact's.
  [[nodiscard]] SCREE_INLINE float crowding(Index degree) const {
    if (degree < 2 || degree > most_contacts) return static_cast<float>(degree);
    constexpr double tangent = 1.0 / tangent_mobility;
    const Vec3d sum = unpacked(firsts_) * (1 / scale);
    const Vec3d squares = unpacked(squares_) * (1 / (scale * scale));
    const Vec3d products = unpacked(products_) * (1 / (scale * scale));
    const double count = squares.x + squares.y + squares.z;
    const Vec3d uneven = squares - Vec3d{1, 1, 1} * (count * (1.0 / 3));
    // No eigenvalue of the sum of n nᵀ is further than this from their mean.
    const double spread = root((dot(uneven, uneven) + 2 * dot(products, products)) * (2.0 / 3));

    const double moving = tangent * count + (1 - tangent) * (count * (1.0 / 3) + spread);
    const double turning = spin_mobility * tangent * min(count, count * (2.0 / 3) + spread);
    const double coupling = spin_mobility * tangent * tangent * dot(sum, sum);
    const double relief = max(count - larger_eigenvalue(moving, turning, coupling), 0.0);
    return static_cast<float>(degree - relief);
  }

 private:
  static constexpr double scale = 128;
  static constexpr unsigned field_bits = 21;

  /// Rounds to the nearest, and alike for both signs.
  SCREE_INLINE static std::int64_t fixed(double value) {
    return static_cast<std::int64_t>(value * scale + std::copysign(0.5, value));
  }

  SCREE_INLINE static std::uint64_t packed(std::int64_t x, std::int64_t y, std::int64_t z) {
    constexpr std::int64_t field = std::int64_t{1} << field_bits;
    return static_cast<std::uint64_t>(x + field * (y + field * z));
  }

  SCREE_INLINE static Vec3d unpacked(std::uint64_t word) {
    constexpr std::int64_t half = std::int64_t{1} << (field_bits - 1);
    const std::uint64_t positive = word + packed(half, half, half);
    const auto field = [&](unsigned at) {
      const std::uint64_t bits = positive >> (at * field_bits) & (2 * half - 1);
      return static_cast<double>(static_cast<std::int64_t>(bits) - half);
    };
    return {field(0), field(1), field(2)};
  }

  std::uint64_t firsts_ = 0;
  std::uint64_t squares_ = 0;
  std::uint64_t products_ = 0;
};

struct FindCrowdings {
  Span<const Bearings> bearings;
  Span<const Index> degrees;
  Span<float> crowdings;

  SCREE_INLINE void operator()(Index i) const { crowdings[i] = bearings[i].crowding(degrees[i]); }
};

}  // namespace scree
