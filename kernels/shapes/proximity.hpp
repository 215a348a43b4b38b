// The result of a closest-point query on a shape.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

/// The distance and direction from one feature of a shape (a face, a rim) to a point. The feature
/// lies wholly behind the plane that `normal` and `distance` describe, at least close to the point.
struct Proximity {
  Vec3d normal;     ///< from the feature towards the point
  double distance;  ///< negative inside a solid
  Index feature;    ///< an id that is stable from step to step, for warm starting
};

/// The proximity of a point that lies at `offset` from the nearest point of a feature.
SCREE_INLINE Proximity proximity_at(const Vec3d& offset, const Vec3d& normal_if_on_it,
                                    Index feature) {
  const double distance = length(offset);
  return {distance > 0 ? offset / distance : normal_if_on_it, distance, feature};
}

}  // namespace scree
