// Moves a free rigid body through a step. Grains and named bodies both use it.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/integrate/tumbling.hpp"

namespace scree {

struct RigidState {
  Vec3d centre;  ///< of mass
  Quaternion orientation;
  Screw velocity;
};

/// The furthest that the position correction moves a body in one step, so deep overlaps ease apart.
SCREE_INLINE double longest_correction(double radius) { return 0.1 * radius; }

/// The factor that limits a position correction of this `distance`.
SCREE_INLINE double correction_share(double distance, double radius) {
  return distance > longest_correction(radius) ? longest_correction(radius) / distance : 1;
}

/// The state at the end of the step. `start` has the solved velocity, and `inertia` is in the
/// body's own axes. `correction` is a velocity that moves the body and is then discarded. It does
/// not rotate a sphere, whose orientation affects no gap.
SCREE_INLINE RigidState integrated(const RigidState& start, const Tensor& inertia, bool is_sphere,
                                   double step, const Screw& correction) {
  RigidState end{
      start.centre + (start.velocity.linear + correction.linear) * step, {}, start.velocity};
  if (is_sphere) {
    end.orientation = turned(start.orientation, start.velocity.angular * step);
    return end;
  }
  const Tensor inverse_inertia = inverse(inertia);
  const auto in_world = [](const Quaternion& q, const Tensor& tensor, const Vec3d& a) {
    return rotate(q, tensor * rotate(inverse(q), a));
  };
  const Vec3d momentum = in_world(start.orientation, inertia, start.velocity.angular);
  const Quaternion free = tumbled(start.orientation, inverse_inertia, momentum, step);
  // The velocity turns with the correction, or a slender body would gain energy from it.
  const Vec3d turn = correction.angular * step;
  end.orientation = turned(free, turn);
  end.velocity.angular = rotate(turned({}, turn), in_world(free, inverse_inertia, momentum));
  return end;
}

}  // namespace scree
