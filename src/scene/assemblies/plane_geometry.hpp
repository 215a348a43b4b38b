// Angles and roots for laying chains, with the same bits on every machine.
#pragma once

#include "kernels/math/pose.hpp"

namespace scree {

/// The signed angle about `axis` from one unit vector to another, from −π to π.
inline double angle_from(const Vec3d& from, const Vec3d& to, const Vec3d& axis = {0, 0, 1}) {
  const double sine = dot(cross(from, to), axis);
  const double cosine = dot(from, to);
  // The last bits of atan2 differ between machines, so round it to 2⁻²⁰ and then refine it with our
  // own sine and cosine.
  const double rough = std::round(std::atan2(sine, cosine) * 0x1p20) * 0x1p-20;
  const SineCosine near = sine_cosine(rough);
  return rough + (sine * near.cosine - cosine * near.sine);
}

/// Finds a root of a function that is negative at `low` and not at `high`. It uses false position
/// with the Illinois rule, which halves the value at an end that is kept twice running.
template <class Function>
double find_crossing(const Function& function, double low, double high) {
  double below = function(low);
  double above = function(high);
  if (below >= 0) return low;
  if (above <= 0) return high;
  double guess = high;
  int last_side = 0;
  for (int tries = 0; tries < 200; ++tries) {
    guess = low + (high - low) * (below / (below - above));
    if (guess <= low || guess >= high) break;
    const double value = function(guess);
    const int side = value < 0 ? -1 : 1;
    (side < 0 ? low : high) = guess;
    (side < 0 ? below : above) = value;
    if (side == last_side) (side < 0 ? above : below) /= 2;
    last_side = side;
  }
  return guess;
}

}  // namespace scree
