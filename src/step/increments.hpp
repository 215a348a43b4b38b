// What the solver's passes do to the bodies.
#pragma once

#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/impact/approach.hpp"

namespace scree {

/// What one solve exerts on a named body.
struct Exerted {
  Screw by_contacts;
  Screw total;  ///< with that of its joints
};

/// What a step's impacts exert on a named body.
struct Rebound {
  Exerted exerted;
  Screw lag;  ///< the impulse that would give it its lag: see kernels/impact/approach.hpp

  /// The impulse that would give it the change of its mean velocity.
  [[nodiscard]] Screw mean() const { return exerted.total + lag; }
};

/// Of the impacts.
struct Rebounds {
  bool are_any = false;  ///< on any rank
  Kinks kinks;
  std::vector<Rebound> on_named;
};

/// Of the velocity pass.
struct Increments {
  Span<const Row> of_grains;  ///< by row
  std::vector<Exerted> on_named;
};

/// Of the position correction.
struct Corrections {
  Span<const Row> of_grains;
  std::vector<Screw> by_joints_alone;  ///< on each named body
  std::vector<Screw> total;
  Vec3d of_cell;  ///< 1/s: its rates of extension
};

}  // namespace scree
