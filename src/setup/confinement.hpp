// The space that the grains of one table may occupy while they are packed.
#pragma once

#include "src/setup/obstacles.hpp"

namespace scree {

/// A region minus the named bodies in it. It has no faces along an axis on which it spans a whole
/// period.
class Confinement {
 public:
  /// The scene must outlive it.
  Confinement(const Scene& scene, Index group, const Region& region);

  /// Maps coordinates from 0 to 1 to a point of the region's bounding box, taken in the region's
  /// own axes.
  [[nodiscard]] Vec3d point_at(const Vec3d& fractions) const;
  [[nodiscard]] bool holds(const Ball& sphere) const;
  /// A nearby centre for the sphere that is further inside. In a corner it may take several calls
  /// until `holds` is true.
  [[nodiscard]] Vec3d pushed_in(const Ball& sphere) const;
  /// The volume in m³ that neither solids nor the `given` grains occupy.
  [[nodiscard]] double open_volume(const GivenGrains& given) const;

 private:
  /// The shortest displacement that brings the sphere inside the region.
  [[nodiscard]] Vec3d way_in(const Ball& sphere) const;

  Volume volume_;
  double inner_radius_ = 0;
  Vec3d closed_{1, 1, 1};  ///< 0 along the world's axes on which it has no faces
  Obstacles obstacles_;
};

}  // namespace scree
