#include "src/scene/sieve.hpp"

#include <algorithm>

#include "kernels/math/exponential.hpp"

namespace scree {

double cube_root(double value) {
  double guess = 1;
  for (int round = 0; round < 4; ++round) guess = root(root(value * guess));
  for (int round = 0; round < 5; ++round) guess = (2 * guess + value / square(guess)) / 3;
  return guess;
}

SieveSizes::SieveSizes(const std::vector<SievePoint>& curve, std::uint64_t count)
    : largest_(curve.back().radius) {
  const auto fineness = [&](const SievePoint& point) {
    return square(largest_ / point.radius) * (largest_ / point.radius);
  };
  double number = 0;
  for (std::size_t i = curve.size() - 1; i > 0; --i) {
    const double share = curve[i].passing - curve[i - 1].passing;
    if (share == 0) continue;
    const double first = fineness(curve[i]);
    const double width = fineness(curve[i - 1]) - first;
    const double density = share / log_of_one_plus(width / first);
    bands_.push_back({first, density, number, number + density * width});
    number = bands_.back().last;
  }
  slice_ = number / static_cast<double>(max<std::uint64_t>(count, 1));
}

double SieveSizes::mean_volume(std::uint64_t rank) const {
  const double first = static_cast<double>(rank) * slice_;
  const double last = first + slice_;
  double mass = 0;
  double number = 0;
  for (auto band = std::ranges::upper_bound(bands_, first, {}, &Band::last);
       band != bands_.end() && band->first < last; ++band) {
    const double start = max(first, band->first);
    const double grains = min(last, band->last) - start;
    const double fineness = band->first_fineness + (start - band->first) / band->density;
    mass += band->density * log_of_one_plus(grains / band->density / fineness);
    number += grains;
  }
  return mass / number;
}

double SieveSizes::radius(std::uint64_t rank) const {
  return largest_ * cube_root(mean_volume(rank));
}

double SieveSizes::share_of_largest() const { return mean_volume(0) * slice_; }

}  // namespace scree
