#include "src/render/plan/camera_rig.hpp"

namespace scree::render {
namespace {

constexpr double share_filled = 0.92;

Vec3d direction_of(const Vec3d& a, const Vec3d& fallback) {
  return length(a) > 1e-9 ? a / length(a) : fallback;
}

/// The extent of the landmarks on each side of the target, projected onto the target's plane.
struct Spread {
  double before = -infinity;
  double beyond = -infinity;

  /// The sides of the view widen by `slope` with depth.
  void add(double place, double depth, double radius, double slope) {
    const double margin = radius * root(1 + slope * slope) - slope * depth;
    before = max(before, margin - place);
    beyond = max(beyond, margin + place);
  }

  void round_up(double tick) {
    before = std::ceil(before / tick) * tick;
    beyond = std::ceil(beyond / tick) * tick;
  }

  [[nodiscard]] double half(bool is_centred) const {
    return is_centred ? max(before, beyond) : (before + beyond) / 2;
  }
  [[nodiscard]] double middle() const { return (beyond - before) / 2; }
};

Box box_of(std::span<const Landmark> landmarks) {
  Box box;
  for (const Landmark& each : landmarks) box = combine(box, box_around(each.centre, each.radius));
  return box;
}

}  // namespace

ViewAxes view_axes(const Vec3d& back, const Vec3d& upright) {
  const Vec3d spare = cross(std::fabs(back.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1}, back);
  const Vec3d right = direction_of(cross(upright, back), spare / length(spare));
  return {right, cross(back, right), back};
}

CameraRig fit_rig(const CameraLook& look, const RigRequest& request,
                  std::span<const Landmark> landmarks) {
  // Lengths are rounded, so that the camera stays where it is while a run gains frames.
  const Box box = box_of(landmarks);
  const double tick = std::ldexp(1.0, std::ilogb(max(longest_side(box), 1e-9) / 64));
  Vec3d middle = (box.low + box.high) / 2.0;
  for (int axis = 0; axis < 3; ++axis) middle[axis] = std::round(middle[axis] / tick) * tick + 0;

  CameraRig rig{look.target.value_or(middle), request.back, look.up.value_or(request.up)};
  if (look.position) rig.back = direction_of(*look.position - rig.target, request.back);
  rig.slope = std::tan(look.angle / 2);
  rig.shift = -request.legend * request.aspect;

  const double wide = share_filled * request.aspect * (1 - request.legend);
  const double high = share_filled - 2 * request.title;
  const int turns = look.turn == 0 ? 1 : 24;
  Spread across;
  Spread upward;
  for (int turn = 0; turn < turns; ++turn) {
    const Quaternion turning = turned({}, rig.upright * (2 * pi * turn / turns));
    const ViewAxes axes = view_axes(rotate(turning, rig.back), rig.upright);
    for (const auto& [centre, radius] : landmarks) {
      const Vec3d arm = centre - rig.target;
      const double depth = -dot(arm, axes.back);
      across.add(dot(arm, axes.right), depth, radius, wide * rig.slope);
      upward.add(dot(arm, axes.up), depth, radius, high * rig.slope);
    }
  }
  across.round_up(tick / 2);
  upward.round_up(tick / 2);

  const bool is_centred = look.target || look.position || turns > 1;
  rig.half_height = max(max(across.half(is_centred) / wide, upward.half(is_centred) / high), tick);
  if (!is_centred) {
    const ViewAxes axes = view_axes(rig.back, rig.upright);
    rig.target += axes.right * across.middle() + axes.up * upward.middle();
  }
  if (look.position) {
    rig.distance = max(length(*look.position - rig.target), 1e-9);
    if (rig.slope > 0) rig.half_height = rig.slope * rig.distance;
  } else {
    // Rays that are nearly parallel start no further away than they must, to keep their precision.
    const double outside = 1024 * tick + length(rig.target - middle);
    rig.distance = rig.slope * outside > rig.half_height ? rig.half_height / rig.slope : outside;
  }
  rig.half_height /= look.zoom;
  rig.slope /= look.zoom;
  return rig;
}

}  // namespace scree::render
