#include "src/render/trace/frame_scene.hpp"

#include <xxhash.h>

namespace scree::render {
namespace {

RaySpace space_of(const Plan& plan, const Frame& frame) {
  const CameraLook& camera = plan.look.camera;
  const Vec3d followed =
      camera.follow == no_index ? Vec3d{} : frame.pose_of(camera.follow).position;
  return {followed + plan.rig.target, plan.rig.half_height * camera.zoom};
}

/// Makes the colour a little lighter or darker by id, so that neighbours stand apart and flow
/// shows.
Rgb varied(const Finish& finish, BodyId id) {
  const float chance = static_cast<float>(XXH3_64bits(&id, sizeof id) >> 40U) * 0x1p-23F - 1;
  return lowest(finish.colour * (1 + finish.variation * chance), white);
}

}  // namespace

Vec3f in_disc(const Sample2d& draw) {
  const float radius = root(draw.u);
  const float angle = 2 * static_cast<float>(pi) * draw.v;
  return {radius * std::cos(angle), radius * std::sin(angle), 0};
}

PrototypeCache prototypes_for(const Plan& plan) {
  const ImageLook& image = plan.look.image;
  const double pixel = 2 * plan.rig.half_height / image.height;
  return {plan.look.catalogue, pixel * max(0.35, min(image.width, image.height) / 1300.0)};
}

FrameScene::FrameScene(const Plan& plan, PrototypeCache& prototypes, const Frame& frame,
                       double time)
    : plan_(plan),
      space_(space_of(plan, frame)),
      solids_(prototypes, space_),
      transparent_(prototypes, space_) {
  const CameraRig& rig = plan.rig;
  const Quaternion turning =
      turned({}, rig.upright * std::fmod(plan.look.camera.turn * time, 2 * pi));
  const ViewAxes axes = view_axes(rotate(turning, rig.back), rig.upright);
  right_ = to_float(axes.right);
  up_ = to_float(axes.up);
  back_ = to_float(axes.back);

  add_grains(frame);
  for (const PosedBody& body : frame.bodies()) add_body(body, time);
  for (const Prop& prop : plan.look.scenery) add_body({prop.group, prop.pose}, time);
  solids_.finish();
  transparent_.finish();
}

// Grains are cut away whole, by their centres.
void FrameScene::add_grains(const Frame& frame) {
  require_column_for(plan_.look.colour, frame);
  for (std::size_t i = 0; i < frame.grain_count(); ++i) {
    const PosedBody grain = frame.grain(i);
    const Finish& finish = plan_.finishes[grain.group];
    if (!finish.is_visible || (finish.is_cut && plan_.cut.removes(grain.pose.position))) continue;
    has_transparent_ = has_transparent_ || finish.opacity < 1;
    (finish.opacity < 1 ? transparent_ : solids_)
        .add(grain, plan_.scale && plan_.walls() == nullptr ? plan_.scale->colour_of(grain)
                                                            : varied(finish, grain.id));
  }
}

void FrameScene::add_body(const PosedBody& body, double time) {
  const Finish& finish = plan_.finishes[body.group];
  if (!finish.is_visible) return;
  const bool is_transparent = finish.opacity < 1;
  has_transparent_ = has_transparent_ || is_transparent;
  has_cut_bodies_ = has_cut_bodies_ || (finish.is_cut && !plan_.cut.normals.empty());
  BodyScene& body_scene = is_transparent ? transparent_ : solids_;
  if (plan_.walls() == nullptr || !plan_.walls()->has(body.group))
    return body_scene.add(body, varied(finish, body.group), is_transparent && finish.has_edges);
  const WallValues wall = plan_.walls()->at(body.group, time);
  std::vector<Rgb> colours;
  colours.reserve(wall.values.size());
  for (const double value : wall.values)
    colours.push_back(plan_.scale->colour_at(plan_.scale->place_of(value)));
  body_scene.add(body, wall.surface, colours);
}

Ray FrameScene::camera_ray(float x, float y, Sampler& sampler) const {
  const ImageLook& image = plan_.look.image;
  const CameraRig& rig = plan_.rig;
  const float half = 0.5F * static_cast<float>(image.height);
  const float across = (x - 0.5F * static_cast<float>(image.width)) / half;
  const Vec3f aside = right_ * (across - static_cast<float>(rig.shift)) + up_ * (1 - y / half);
  const Vec3f in_focus = aside * space_.span(rig.half_height);
  Vec3f origin = aside * space_.span(rig.half_height - rig.slope * rig.distance) +
                 back_ * space_.span(rig.distance);
  if (plan_.look.camera.blur > 0) {
    const Vec3f lens = in_disc(sampler.next()) * space_.span(plan_.look.camera.blur * rig.distance);
    origin += right_ * lens.x + up_ * lens.y;
  }
  return {origin, unit(in_focus - origin)};
}

float FrameScene::pixel_at(const Vec3f& point) const {
  const float half_height =
      space_.span(plan_.rig.half_height) - static_cast<float>(plan_.rig.slope) * dot(point, back_);
  return 2 * max(half_height, 1e-6F) / static_cast<float>(plan_.look.image.height);
}

std::optional<SurfaceHit> FrameScene::first_uncut(const BodyScene& body_scene, Ray ray) const {
  while (const auto seen = body_scene.first_hit(ray)) {
    const Index group = seen->paint.group;
    if (!has_cut_bodies_ || !plan_.finishes[group].is_cut ||
        plan_.look.catalogue.groups[group].kind == GroupInfo::Kind::grains ||
        !plan_.cut.removes(space_.origin + to_double(ray.at(seen->distance)) * space_.unit)) {
      return seen;
    }
    ray.from = seen->distance + clearance(seen->distance);
  }
  return std::nullopt;
}

std::optional<SurfaceHit> FrameScene::first_solid(const Ray& ray) const {
  return first_uncut(solids_, ray);
}

std::optional<SurfaceHit> FrameScene::first_transparent(const Ray& ray) const {
  return has_transparent_ ? first_uncut(transparent_, ray) : std::nullopt;
}

bool FrameScene::blocks(const Ray& ray) const {
  return has_cut_bodies_ ? first_solid(ray).has_value() : solids_.blocks(ray);
}

}  // namespace scree::render
