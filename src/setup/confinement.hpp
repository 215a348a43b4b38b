// The room that the grains of one table have while they are packed.
#pragma once

#include "src/setup/obstacles.hpp"

namespace scree {

/// A region, less the named bodies in it. Where it fills a period, it has no faces.
class Confinement {
 public:
  /// The scene must outlive it.
  Confinement(const Scene& scene, Index group, const Region& region);

  /// For coordinates from 0 to 1: a point of the box around the region, in its own axes.
  [[nodiscard]] Vec3d point_at(const Vec3d& fractions) const;
  [[nodiscard]] bool holds(const Ball& sphere) const;
  /// Near to where it is, and further inside. In a corner it may take several calls to hold it.
  [[nodiscard]] Vec3d pushed_in(const Ball& sphere) const;
  /// m³: what neither solids nor the `given` grains take of it.
  [[nodiscard]] double open_volume(const GivenGrains& given) const;

 private:
  /// The shortest way into the region.
  [[nodiscard]] Vec3d way_in(const Ball& sphere) const;

  Volume volume_;
  double inner_radius_ = 0;
  Vec3d closed_{1, 1, 1};  ///< 0 along the world's axes on which it has no faces
  Obstacles obstacles_;
};

}  // namespace scree
