#include "src/render/plan/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>

#include "src/render/picture/labels.hpp"
#include "src/render/trace/prototypes.hpp"

namespace scree::render {
namespace {

/// Raise this when the same plan gives other pixels, so that older pictures are drawn again.
constexpr int drawing_version = 2;

/// The direction towards the camera. By default the camera faces the scene's longer side, from
/// above and to the right, and from higher up if the scene is flat.
Vec3d view_of(const Overview& overview, const CameraLook& camera) {
  if (camera.direction) return *camera.direction;
  if (camera.position) {
    const Vec3d back = *camera.position - camera.target.value_or(overview.middle());
    if (length(back) > 0) return back / length(back);
  }
  const Vec3d size = overview.bounds.high - overview.bounds.low;
  const auto size_along = [&](const Vec3d& axis) { return std::fabs(dot(size, axis)); };
  Vec3d right = overview.up.x == 0 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0};
  if (size_along(cross(right, overview.up)) > 1.5 * size_along(right))
    right = cross(overview.up, right);
  const Vec3d front = cross(right, overview.up);
  const double rise = size_along(overview.up) < 0.6 * size_along(front) ? 0.55 : 0.36;
  const Vec3d back = front * 0.88 + right * 0.47 + overview.up * rise;
  return back / length(back);
}

CutAway cut_of(const CutLook& look, const Overview& overview, const Vec3d& view) {
  CutAway cut{look.normals, look.point.value_or(overview.middle())};
  if (look.kind != CutLook::Kind::half && look.kind != CutLook::Kind::quarter) return cut;
  const Vec3d& up = overview.up;
  const Vec3d level = view - up * dot(view, up);
  const Vec3d front = nearest_axis(length(level) > 0.1 ? level : view);
  cut.normals.push_back(front);
  if (look.kind == CutLook::Kind::half) return cut;
  const Vec3d side{front.z, front.x, front.y};
  const Vec3d other = dot(side, up) == 0 ? side : cross(front, side);
  cut.normals.push_back(dot(other, view) < 0 ? -other : other);
  return cut;
}

/// A floor that only catches shadows, just under the lowest point of the scene.
Floor floor_beneath(const Overview& overview, const Look& look) {
  const double lowest =
      min(dot(overview.bounds.low, overview.up), dot(overview.bounds.high, overview.up));
  const double step = overview.tick() / 8;
  return {(std::round(lowest / step) - 1) * step, look.image.background};
}

std::optional<Floor> floor_of(std::optional<Floor> floor, const Overview& overview,
                              const Look& look) {
  const FloorLook& wish = look.floor;
  if (!wish.is_visible.value_or(floor || !(look.catalogue.gravity == Vec3d{}))) return std::nullopt;
  if (!floor) floor = floor_beneath(overview, look);
  floor->height = wish.height.value_or(floor->height);
  floor->colour = wish.colour.value_or(floor->colour);
  floor->grid = wish.grid.value_or(floor->grid);
  return floor;
}

/// The default lamp: high up, over the camera's left shoulder.
Lamp key_lamp(const CameraRig& rig) {
  const Vec3d right = view_axes(rig.back, rig.upright).right;
  const Vec3d towards = rig.upright * 1.25 - right * 0.6 + cross(right, rig.upright) * 0.75;
  return {std::nullopt, towards / length(towards), Rgb{0.72F, 0.7F, 0.66F}, 0.16F};
}

/// The decimals of the time label: enough to tell the first two frames apart, and at least two.
int decimals_for(const std::vector<vtk::CollectionEntry>& frames) {
  const double interval = frames.size() > 1 ? frames[1].time - frames[0].time : 1;
  int decimals = 2;
  while (decimals < 12 && interval * std::pow(10, decimals) < 0.999) ++decimals;
  return decimals;
}

}  // namespace

bool CutAway::removes(const Vec3d& place) const {
  const auto is_beyond = [&](const Vec3d& normal) { return dot(place - point, normal) > 0; };
  return !normals.empty() && std::ranges::all_of(normals, is_beyond);
}

Plan plan_for(const Recording& recording, std::span<const std::size_t> frames, Look look) {
  require_column_for(look.colour, recording.frame(frames.back()));
  Overview overview = overview_of(recording, frames, look.camera.follow);
  const std::optional<Floor> ground = replace_planes(overview, look);
  for (std::size_t form = overview.outlines.size(); form < look.catalogue.forms.size(); ++form)
    overview.outlines.push_back(outline_of(look.catalogue.forms[form]));

  Plan plan{std::move(look), overview.up};
  const ImageLook& image = plan.look.image;
  const Vec3d view = view_of(overview, plan.look.camera);
  plan.floor = floor_of(ground, overview, plan.look);
  if (plan.look.colour.by != ColourLook::By::group)
    plan.scale.emplace(plan.look.colour, overview, recording);
  choose_finishes(overview, view, plan);
  plan.cut = cut_of(plan.look.cut, overview, view);
  const RigRequest request{view, plan.up, 1.0 * image.width / image.height,
                           legend_width(plan) / image.width, title_height(plan) / image.height};
  plan.rig = fit_rig(plan.look.camera, request, landmarks_of(overview, plan));
  plan.lamps = plan.look.lamps.value_or(std::vector{key_lamp(plan.rig)});
  plan.middle = overview.middle();
  const double coarse = 8 * overview.tick();
  plan.reach = std::ceil(length(overview.bounds.high - overview.bounds.low) / 2 / coarse) * coarse;
  plan.time_decimals = decimals_for(recording.frames);
  return plan;
}

std::uint64_t Plan::digest() const {
  std::vector<double> numbers{drawing_version, rig.half_height, rig.distance, reach,
                              1.0 * time_decimals};
  if (floor) numbers.insert(numbers.end(), {floor->height, floor->grid});
  for (const Vec3d& each : {rig.target, rig.back, middle})
    numbers.insert(numbers.end(), {each.x, each.y, each.z});
  for (const Finish& finish : finishes) numbers.push_back(finish.is_container ? 1 : 0);
  const std::string text =
      fmt::format("{}{}{} {}", look.text_of_pictures, catalogue_json(look.catalogue),
                  scale ? scale->description() : "", fmt::join(numbers, " "));
  return XXH3_64bits(text.data(), text.size());
}

}  // namespace scree::render
