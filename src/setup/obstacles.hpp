// What the grains of a table must keep clear of when they are placed.
#pragma once

#include <span>
#include <vector>

#include "src/setup/given_grains.hpp"
#include "src/setup/slot_filling.hpp"
#include "src/setup/sphere_bvh.hpp"

namespace scree {

/// The named bodies that the grains of a table can touch at t = 0.
std::vector<Index> bodies_in_the_way(const Scene& scene, Index group);

/// Their shapes, with the poses that they have in the world at t = 0.
std::vector<BodyShape> starting_shapes(const Scene& scene, const std::vector<Index>& bodies);

class Obstacles {
 public:
  /// `earlier`, the batches that have been placed already, and `given` must outlive this.
  Obstacles(const Scene& scene, std::vector<BodyShape> shapes,
            std::span<const SlotFilling> earlier = {}, const GivenGrains* given = nullptr);

  [[nodiscard]] bool overlap(const Ball& sphere) const;
  /// Where a sphere is once each shape in turn has pushed it out.
  [[nodiscard]] Vec3d pushed_out(Ball sphere) const;

 private:
  [[nodiscard]] bool overlaps_shape(const Ball& sphere, const BodyShape& part) const;

  std::vector<BodyShape> shapes_;  ///< with their poses in the world
  SphereBvh bvh_;                  ///< over their bounding spheres
  Geometry geometry_;
  Periodicity periodicity_;
  std::span<const SlotFilling> earlier_;
  const GivenGrains* given_;
};

}  // namespace scree
