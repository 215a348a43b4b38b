// The domain decomposition: space, cut into one box for each rank.
#pragma once

#include <vector>

#include "kernels/math/box.hpp"
#include "kernels/math/cut.hpp"

namespace scree {

/// A recursive bisection. The ranks [first, last) are divided at middle = (first + last) / 2 by
/// `cuts[middle - 1]`. The outer boxes reach to infinity, so every point has one owner.
class Cuts {
 public:
  /// One box: all of space.
  Cuts() = default;
  /// For `cuts.size() + 1` ranks.
  explicit Cuts(std::vector<Cut> cuts) : cuts_(std::move(cuts)) {}

  [[nodiscard]] int ranks() const { return static_cast<int>(cuts_.size()) + 1; }
  [[nodiscard]] const std::vector<Cut>& cuts() const { return cuts_; }
  [[nodiscard]] int owner(const Vec3d& point) const;
  [[nodiscard]] Box box(int rank) const;

 private:
  std::vector<Cut> cuts_;
};

}  // namespace scree
