// The grains that are there already, of which those of a region must keep clear.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/grain.hpp"
#include "src/setup/sphere_bvh.hpp"

namespace scree {

class GivenGrains {
 public:
  /// Collective. Each rank brings its share in two lists, and learns of all that reach into the box
  /// around one of the `regions`.
  GivenGrains(const Scene& scene, const std::vector<Region>& regions, std::span<const Grain> own,
              std::span<const Grain> more, const Communicator& ranks);

  [[nodiscard]] const std::vector<Ball>& balls() const { return balls_; }
  [[nodiscard]] bool overlap(const Ball& sphere) const;

 private:
  Periodicity periodicity_;
  std::vector<Ball> balls_;
  SphereBvh bvh_;
};

}  // namespace scree
