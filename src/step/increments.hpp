// The results of the solver's passes: velocity changes of grains, and impulses on named bodies.
#pragma once

#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/impact/approach.hpp"

namespace scree {

/// The impulse of one pass on a named body.
struct BodyImpulse {
  Screw by_contacts;
  Screw total;  ///< of contacts and joints together
};

/// The impulses of the restitution pass on a named body.
struct RestitutionImpulse {
  BodyImpulse exerted;
  /// Corrects its position for the times of the impacts: see kernels/impact/approach.hpp.
  Screw lag;

  /// The impulse that corresponds to the change of its mean velocity over the step.
  [[nodiscard]] Screw mean() const { return exerted.total + lag; }
};

/// The result of the restitution pass.
struct RestitutionResult {
  bool are_any = false;  ///< whether any rank had an impact
  VelocityJumps jumps;
  std::vector<RestitutionImpulse> on_named;
};

/// The result of the velocity pass.
struct Increments {
  Span<const Row> of_grains;  ///< by row
  std::vector<BodyImpulse> on_named;
};

/// The result of the position correction.
struct Corrections {
  Span<const Row> of_grains;
  std::vector<Screw> by_joints_alone;  ///< the impulse on each named body if no contact acted
  std::vector<Screw> total;
  Vec3d of_cell;  ///< 1/s: the periodic cell's rates of extension
};

}  // namespace scree
