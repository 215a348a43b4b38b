// An impact of the last step, for the results. Its bodies have parted, and may have left the rank,
// so it holds all that is needed of them.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

/// The slip, sliding work and impact energy of one impulse, from which wear is computed.
struct WearTerms {
  float slip_speed = 0;
  float sliding = 0;        ///< normal force × sliding distance, as in Archard's law
  float impact_energy = 0;  ///< the kinetic energy that it takes from their approach

  /// `velocity` is the mean of those before and after the impulse, so that their product is its
  /// work. If the slip stops, the tangential impulse ÷ `friction` is the normal impulse delivered
  /// while sliding.
  SCREE_INLINE static WearTerms of(const Vec3d& normal, const Vec3d& impulse, const Vec3d& velocity,
                                   double friction) {
    const double pressing = max(dot(impulse, normal), 0.0);
    const double in_slip = friction > 0
                               ? min(length(tangential_part(impulse, normal)) / friction, pressing)
                               : pressing;
    const double slip_speed = length(tangential_part(velocity, normal));
    return {static_cast<float>(slip_speed), static_cast<float>(in_slip * slip_speed),
            static_cast<float>(pressing * max(-dot(velocity, normal), 0.0))};
  }
};

struct Impact {
  struct End {
    BodyId id = 0;     ///< a grain's id, or a named body's group
    Vec3d centre;      ///< at the start of the step
    Vec3f arm;         ///< from the centre to the contact
    float radius = 0;  ///< 0 for a named body
  };

  End a;
  End b;
  Vec3f normal;   ///< from b towards a
  Vec3f impulse;  ///< on a
  WearTerms wear_terms;
  float unused = 0;  ///< padding would be copied without ever being written
};

}  // namespace scree
