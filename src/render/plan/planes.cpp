// Infinite planes would hide everything, so one becomes the floor and the others rectangles.
#include <algorithm>

#include "src/render/plan/plan.hpp"

namespace scree::render {
namespace {

bool is_plane(const FormPart& part) { return part.shape.type == ShapeType::plane; }

/// The rectangle in a plane that bounds the projection of `box`. `pose` is the plane's world pose.
FormPart rectangle_of(const FormPart& plane, const Pose& pose, const Box& box) {
  const Vec3d& normal = plane.shape.normal;
  const Vec3d askew = cross(normal, std::fabs(normal.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  const Vec3d across = askew / max(length(askew), 1e-30);
  const Vec3d along = cross(normal, across);
  Box shadow;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3d point = box.low;
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) != 0) point[axis] = box.high[axis];
    }
    point = to_local(pose, point);
    shadow = combine(shadow, box_around({dot(point, across), dot(point, along), 0}, 0));
  }
  FormPart rectangle{{.type = ShapeType::mesh}, plane.pose};
  for (const double y : {shadow.low.y, shadow.high.y}) {
    for (const double x : {shadow.low.x, shadow.high.x})
      rectangle.surface.points.push_back(across * x + along * y);
  }
  rectangle.surface.add_quadrilateral(0, 1, 3, 2);
  return rectangle;
}

/// The spacing of the floor's grid: 1, 2 or 5 times a power of ten, and at least 1/12 of the scene.
double grid_for(const Overview& overview) { return round_step(longest_side(overview.bounds) / 12); }

}  // namespace

std::optional<Floor> replace_planes(const Overview& overview, Look& look) {
  GroupCatalogue& catalogue = look.catalogue;
  std::vector<std::optional<Pose>> poses(catalogue.groups.size());
  std::vector<std::size_t> appearances(catalogue.groups.size());
  for (const FrameSample& sample : overview.samples) {
    for (const PosedBody& body : sample.bodies) {
      if (appearances[body.group]++ == 0) poses[body.group] = body.pose;
    }
  }
  for (const Prop& prop : look.scenery) {
    poses[prop.group] = prop.pose;
    appearances[prop.group] = overview.samples.size();
  }

  Box box = overview.bounds;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::floor(box.low[axis] / overview.tick()) * overview.tick();
    box.high[axis] = std::ceil(box.high[axis] / overview.tick()) * overview.tick();
  }
  std::optional<Floor> floor;
  for (Index group = 0; group < catalogue.groups.size(); ++group) {
    GroupInfo& info = catalogue.groups[group];
    if (info.form == no_index || std::ranges::none_of(catalogue.forms[info.form], is_plane))
      continue;
    const FinishLook& finish = look.finishes[group];
    const bool may_be_floor = info.kind == GroupInfo::Kind::fixed && finish.is_visible != false &&
                              appearances[group] == overview.samples.size();
    Form form;
    for (const FormPart& part : catalogue.forms[info.form]) {
      const Pose pose = poses[group].value_or(Pose{}) * part.pose;
      if (!is_plane(part)) {
        form.push_back(part);
      } else if (!floor && may_be_floor &&
                 dot(rotate(pose.orientation, part.shape.normal), overview.up) > 1 - 1e-9) {
        const Rgb plain = mix(look.image.background, white * 0.3F, 0.22F);
        floor = {dot(pose.position, overview.up), finish.colour.value_or(plain), grid_for(overview),
                 true};
      } else {
        form.push_back(rectangle_of(part, pose, box));
      }
    }
    info.form = static_cast<Index>(catalogue.forms.size());
    catalogue.forms.push_back(std::move(form));
  }
  return floor;
}

}  // namespace scree::render
