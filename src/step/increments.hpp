// What the solver's passes do to the bodies.
#pragma once

#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// What one solve exerts on a named body.
struct Exerted {
  Screw by_contacts;
  Screw total;  ///< with that of its joints
};

/// Of the velocity pass or the restitution pass.
struct Increments {
  Span<const Row> of_grains;  ///< by row; none if the pass had nothing to do
  std::vector<Exerted> on_named;
};

/// Of the position correction.
struct Corrections {
  Span<const Row> of_grains;
  std::vector<Screw> by_joints_alone;  ///< on each named body
  std::vector<Screw> total;
};

}  // namespace scree
