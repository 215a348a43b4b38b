// Places the camera so that the scene fits the picture.
#pragma once

#include <span>

#include "src/render/look/look.hpp"

namespace scree::render {

/// A sphere that the camera must keep in the picture.
struct Landmark {
  Vec3d centre;
  double radius = 0;
};

struct ViewAxes {
  Vec3d right;
  Vec3d up;
  Vec3d back;  ///< from the target to the camera
};

/// `upright` need not be at right angles to `back`, and may even be along it.
ViewAxes view_axes(const Vec3d& back, const Vec3d& upright);

/// The camera's placement and projection. At a depth z behind the target, the picture is 2 ×
/// (half_height + slope × z) high.
struct CameraRig {
  Vec3d target;  ///< relative to the followed body, if there is one
  Vec3d back;    ///< the direction from the target to the camera, at t = 0
  Vec3d upright;
  double half_height = 1;
  double slope = 0;
  double distance = 1;  ///< from the target to where rays start
  double shift = 0;     ///< of the target from the picture's middle, in half heights to the right
};

struct RigRequest {
  Vec3d back;  ///< towards the camera; a position in the look overrides it
  Vec3d up;
  double aspect = 1;  ///< the picture's width ÷ its height
  double legend = 0;  ///< the share of its width that is kept clear on the right
  double title = 0;   ///< the share of its height that is kept clear at the top
};

/// The nearest camera that sees all landmarks. Whatever the look sets takes precedence.
CameraRig fit_rig(const CameraLook& look, const RigRequest& request,
                  std::span<const Landmark> landmarks);

}  // namespace scree::render
