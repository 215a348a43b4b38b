// A seeded permutation that is computed one number at a time, and so needs no table.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace scree {

/// An integer hash, in which every input bit affects every output bit: SplitMix64's finaliser.
inline std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27U)) * 0x94d049bb133111eb;
  return value ^ (value >> 31U);
}

/// Permutes the numbers below `count`. A Feistel network permutes those below a power of four, and
/// is applied again until the result is in range.
class Shuffle {
 public:
  using Keys = std::array<std::uint64_t, 4>;

  Shuffle(std::uint64_t count, const Keys& keys)
      : count_(count), half_bits_((std::bit_width(count) + 1) / 2), keys_(keys) {}

  std::uint64_t operator()(std::uint64_t number) const {
    do {
      number = feistel(number);
    } while (number >= count_);
    return number;
  }

 private:
  [[nodiscard]] std::uint64_t feistel(std::uint64_t number) const {
    const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
    for (const std::uint64_t key : keys_) {
      const std::uint64_t high = number >> half_bits_;
      const std::uint64_t low = number & mask;
      number = (low << half_bits_) | ((high ^ scramble(low + key)) & mask);
    }
    return number;
  }

  std::uint64_t count_;
  std::uint64_t half_bits_;
  Keys keys_;
};

}  // namespace scree
