#include "src/render/trace/lighting.hpp"

namespace scree::render {
namespace {

/// Transforms `local` from an orthonormal basis whose z is the unit vector `axis` (Duff and others,
/// "Building an Orthonormal Basis, Revisited").
Vec3f about(const Vec3f& axis, const Vec3f& local) {
  const float sign = std::copysign(1.0F, axis.z);
  const float a = -1 / (sign + axis.z);
  const float b = axis.x * axis.y * a;
  const Vec3f first{1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
  const Vec3f second{b, sign + axis.y * axis.y * a, -axis.y};
  return first * local.x + second * local.y + axis * local.z;
}

/// A random direction through a disc of that radius, which lies one unit along the axis.
Vec3f jittered(const Vec3f& axis, float radius, const Sample2d& draw) {
  return unit(about(axis, in_disc(draw) * radius) + axis);
}

/// A cosine-weighted random direction in the hemisphere about the normal.
Vec3f scattered(const Vec3f& normal, const Sample2d& draw) {
  Vec3f local = in_disc(draw);
  local.z = root(1 - draw.u);
  return about(normal, local);
}

/// The specular lobe of Trowbridge and Reitz (GGX), with the masking term of Kelemen and
/// Szirmay-Kalos, times π.
float highlight(const ShadingPoint& surface, const Vec3f& to_lamp) {
  const Vec3f halfway = unit(to_lamp + surface.to_eye);
  const float width = square(max(square(surface.roughness), 0.04F));
  const float lobe = width / square(square(dot(surface.normal, halfway)) * (width - 1) + 1);
  return lobe / (4 * max(square(dot(to_lamp, halfway)), 0.1F));
}

}  // namespace

ShadingPoint shading_point_of(const Ray& ray, const SurfaceHit& seen) {
  return {ray.at(seen.distance) + seen.normal * clearance(seen.distance), seen.smooth_normal,
          seen.paint.colour, -ray.direction};
}

Lighting::Lighting(const FrameScene& scene)
    : scene_(scene),
      plan_(scene.plan()),
      up_(to_float(plan_.up)),
      floor_height_(plan_.floor ? scene.space().span(plan_.floor->height -
                                                     dot(scene.space().origin, plan_.up))
                                : 0) {}

Rgb Lighting::sky(const Vec3f& direction) const {
  return plan_.look.sky * (0.72F + 0.28F * dot(direction, up_));
}

float Lighting::distance_to_floor(const Ray& ray) const {
  const float descent = -dot(ray.direction, up_);
  if (!plan_.floor || descent < 1e-6F) return ray_infinity;
  const float distance = (dot(ray.origin, up_) - floor_height_) / descent;
  return distance > 0 ? distance : ray_infinity;
}

void Lighting::add_lamp(const Lamp& lamp, const ShadingPoint& surface, Sampler& sampler,
                        Illumination& light) const {
  Ray ray{surface.point, to_float(lamp.direction)};
  Rgb power = lamp.power;
  if (lamp.position) {
    // A point light falls off as 1/r², and has its given strength at the middle of the scene.
    const Vec3f to_lamp = scene_.space().point(*lamp.position) - surface.point;
    ray.direction = unit(to_lamp);
    ray.to = max(length(to_lamp), 1e-3F);
    power = power * square(scene_.space().span(length(*lamp.position - plan_.middle)) / ray.to);
  }
  ray.direction = jittered(ray.direction, lamp.size, sampler.next());
  const float cosine = dot(ray.direction, surface.normal);
  if (cosine <= 0) return;
  light.unshaded += power * cosine;
  if (scene_.blocks(ray)) return;
  light.received += power * cosine;
  light.highlights += power * (cosine * highlight(surface, ray.direction));
}

Rgb Lighting::arriving(const Ray& ray, int bounces, Sampler& sampler) const {
  const std::optional<SurfaceHit> seen = scene_.first_solid(ray);
  const float to_floor = distance_to_floor(ray);
  if (!seen && to_floor == ray_infinity) return sky(ray.direction);
  const ShadingPoint surface =
      shading_point_of(ray, seen && seen->distance < to_floor
                                ? *seen
                                : SurfaceHit{to_floor, up_, up_, {0, plan_.floor->colour * 0.6F}});
  return scale(surface.colour, at(surface, bounces, sampler).received);
}

Illumination Lighting::at(const ShadingPoint& surface, int bounces, Sampler& sampler) const {
  Illumination light;
  for (const Lamp& lamp : plan_.lamps) add_lamp(lamp, surface, sampler, light);
  const Ray ray{surface.point, scattered(surface.normal, sampler.next())};
  const Rgb open = sky(ray.direction);
  if (bounces > 0) {
    light.ambient = arriving(ray, bounces - 1, sampler);
  } else {
    // Ambient occlusion: an occluder is taken to have the point's own colour, and to be dimly lit.
    light.ambient = scene_.blocks(ray) ? scale(surface.colour, open) * 0.35F : open;
  }
  light.unshaded += open;
  light.received += light.ambient;
  return light;
}

Rgb Lighting::mirrored(const ShadingPoint& surface, int bounces, Sampler& sampler) const {
  const Vec3f exact = surface.normal * (2 * dot(surface.normal, surface.to_eye)) - surface.to_eye;
  const Vec3f rough = jittered(exact, 2 * square(surface.roughness), sampler.next());
  const Ray ray{surface.point, dot(rough, surface.normal) > 0 ? rough : exact};
  return arriving(ray, max(bounces - 1, 0), sampler);
}

}  // namespace scree::render
