// Low-discrepancy samples that spread a pixel's rays evenly, and depend only on the pixel.
#pragma once

#include <bit>
#include <cstdint>

namespace scree::render {

/// A sample in the unit square [0, 1)².
struct Sample2d {
  float u;
  float v;
};

/// Sobol's points, scrambled as in Burley, "Practical Hash-based Owen Scrambling". All pixels share
/// one sequence along a Z-curve, so that neighbours complete each other (Ahmed and Wonka,
/// "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering of
/// Pixels").
class Sampler {
 public:
  Sampler(std::uint32_t x, std::uint32_t y, std::uint32_t sample, std::uint32_t samples)
      : reversed_index_(reversed((spread(x) | spread(y) << 1U) * std::bit_ceil(samples) + sample)) {
  }

  Sample2d next() {
    const std::uint32_t index = reversed(scrambled(reversed_index_, new_seed()));
    // The matrix of Sobol's second dimension is Pascal's triangle, modulo 2.
    std::uint32_t second = index;
    second ^= second >> 1U & 0x55555555U;
    second ^= second >> 2U & 0x33333333U;
    second ^= second >> 4U & 0x0F0F0F0FU;
    second ^= second >> 8U & 0x00FF00FFU;
    second ^= second >> 16U;
    return {fraction(scrambled(index, new_seed())), fraction(scrambled(second, new_seed()))};
  }

 private:
  /// Puts a 0 before each of the low 16 bits.
  static std::uint32_t spread(std::uint32_t bits) {
    bits = (bits & 0xFFU) | (bits & 0xFF00U) << 8U;
    bits = (bits | bits << 4U) & 0x0F0F0F0FU;
    bits = (bits | bits << 2U) & 0x33333333U;
    return (bits | bits << 1U) & 0x55555555U;
  }

  static std::uint32_t reversed(std::uint32_t bits) {
    bits = (bits & 0x55555555U) << 1U | (bits >> 1U & 0x55555555U);
    bits = (bits & 0x33333333U) << 2U | (bits >> 2U & 0x33333333U);
    return __builtin_bswap32((bits & 0x0F0F0F0FU) << 4U | (bits >> 4U & 0x0F0F0F0FU));
  }

  /// Each bit is flipped or not, as the bits below it decide.
  static std::uint32_t scrambled(std::uint32_t bits, std::uint32_t seed) {
    bits += seed;
    for (const std::uint32_t even : {0x6C50B47CU, 0xB82F1E52U, 0xC7AFE638U, 0x8D22F6E6U})
      bits ^= bits * even;
    return bits;
  }

  static float fraction(std::uint32_t reversed_digits) {
    return static_cast<float>(reversed(reversed_digits) >> 8U) * 0x1p-24F;
  }

  std::uint32_t new_seed() {
    seed_ = seed_ * 747796405U + 2891336453U;
    return seed_ ^ seed_ >> 15U;
  }

  std::uint32_t reversed_index_;
  std::uint32_t seed_ = 1;
};

}  // namespace scree::render
