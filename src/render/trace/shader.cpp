#include "src/render/trace/shader.hpp"

namespace scree::render {
namespace {

constexpr int most_transparent_layers = 64;

/// Maps a uniform sample to a tent filter, from -0.8 to 0.8 pixels.
float tent(float draw) {
  return 0.8F * (draw < 0.5F ? root(2 * draw) - 1 : 1 - root(2 - 2 * draw));
}

/// 0 for a surface that faces the eye, and 1 for one seen edge on, as in Schlick's reflectance.
float grazing(const Vec3f& normal, const Vec3f& to_eye) {
  const float turned_away = 1 - min(std::fabs(dot(normal, to_eye)), 1.0F);
  return square(square(turned_away)) * turned_away;
}

float smooth_step(float from, float to, float value) {
  const float share = clamp((value - from) / (to - from), 0.0F, 1.0F);
  return share * share * (3 - 2 * share);
}

}  // namespace

Shade Shader::pixel(int x, int y) const {
  const int samples = plan_.look.image.samples;
  const float weight = 1 / static_cast<float>(samples);
  Shade mean;
  for (int sample = 0; sample < samples; ++sample) {
    Sampler sampler(x, y, sample, samples);
    const Sample2d draw = sampler.next();
    const Ray ray = scene_.camera_ray(static_cast<float>(x) + 0.5F + tent(draw.u),
                                      static_cast<float>(y) + 0.5F + tent(draw.v), sampler);
    const Shade shade = along(ray, sampler);
    for (const auto part :
         {&Shade::matt, &Shade::albedo, &Shade::gloss, &Shade::normal, &Shade::point}) {
      mean.*part += shade.*part * weight;
    }
  }
  return mean;
}

Shade Shader::along(Ray ray, Sampler& sampler) const {
  const float to_floor = lighting_.distance_to_floor(ray);
  // The ray ends just past the floor, so that a surface lying in the floor's plane wins over it.
  if (to_floor < ray_infinity && plan_.floor->is_solid) ray.to = to_floor + clearance(to_floor);
  Shade shade{plan_.look.image.background, plan_.look.image.background};
  if (const auto seen = scene_.first_solid(ray)) {
    shade = solid(ray, *seen, sampler);
    ray.to = seen->distance;
  } else if (to_floor < ray_infinity) {
    shade = floor(ray, to_floor, sampler);
  }
  blend_transparent(ray, shade);
  return shade;
}

Shade Shader::solid(const Ray& ray, const SurfaceHit& seen, Sampler& sampler) const {
  const ImageLook& image = plan_.look.image;
  const Finish& finish = plan_.finishes[seen.paint.group];
  ShadingPoint surface = shading_point_of(ray, seen);
  surface.roughness = finish.roughness;
  const float line =
      scene_.pixel_at(surface.point) * max(0.6F, static_cast<float>(image.height) / 1400);
  if (finish.has_edges && seen.to_crease < min(line, 0.03F * seen.size))
    surface.colour = surface.colour * 0.45F;

  const Illumination light = lighting_.at(surface, image.bounces, sampler);
  Rgb lit = light.received;
  if (finish.metallic > 0) {
    const Rgb mirrored = lighting_.mirrored(surface, image.bounces, sampler);
    lit = mix(lit, mirrored * 1.3F + lowest(light.highlights, white * 4), finish.metallic);
  }
  const float sheen =
      (0.04F + 0.5F * grazing(surface.normal, surface.to_eye)) * (1 - finish.roughness);
  const Rgb gloss = lowest(light.highlights * 0.04F, white) + light.ambient * sheen;
  return {scale(surface.colour, lit) * image.exposure, surface.colour,
          gloss * (image.exposure * (1 - finish.metallic)), surface.normal, surface.point};
}

bool Shader::is_on_grid(const Vec3d& place, float pixel) const {
  const double grid = plan_.floor->grid;
  const double half_width = min(0.7 * pixel * scene_.space().unit, 0.02 * grid);
  for (int axis = 0; axis < 3 && grid > 0; ++axis) {
    if (plan_.up[axis] == 0 && std::fabs(std::remainder(place[axis], grid)) < half_width)
      return true;
  }
  return false;
}

// The floor has exactly its colour where nothing shades it, and fades into the background.
Shade Shader::floor(const Ray& ray, float distance, Sampler& sampler) const {
  const Rgb& background = plan_.look.image.background;
  const Vec3f& up = lighting_.up();
  const ShadingPoint surface = shading_point_of(ray, {distance, up, up, {0, white}});
  const Vec3d place = scene_.space().origin + to_double(surface.point) * scene_.space().unit;
  const Vec3d arm = place - plan_.middle;
  const auto away = static_cast<float>(length(arm - plan_.up * dot(arm, plan_.up)) / plan_.reach);
  const float fading =
      plan_.floor->is_solid ? smooth_step(1, 3, away) : smooth_step(0.7F, 1.8F, away);
  if (fading >= 1) return {background, background};

  const float tone = is_on_grid(place, scene_.pixel_at(surface.point)) ? 0.8F : 1;
  const Rgb colour = mix(plan_.floor->colour * tone, background, fading);
  const Illumination light = lighting_.at(surface, plan_.look.image.bounces, sampler);
  Rgb share = white;
  for (int i = 0; i < 3; ++i) {
    if (light.unshaded[i] > 0) share[i] = min(light.received[i] / light.unshaded[i], 1.0F);
  }
  return {scale(colour, mix(white, share, 0.9F * (1 - fading))), colour, {}, up, surface.point};
}

// Transparent surfaces are alpha-blended, without refraction. They are more opaque at grazing
// angles, which shows their form.
void Shader::blend_transparent(Ray ray, Shade& shade) const {
  float clear = 1;
  Rgb blended;
  for (int layer = 0; layer < most_transparent_layers && clear > 0.004F; ++layer) {
    const std::optional<SurfaceHit> seen = scene_.first_transparent(ray);
    if (!seen) break;
    const float opacity = plan_.finishes[seen->paint.group].opacity;
    const float edge_on = root(grazing(seen->smooth_normal, ray.direction));
    const float cover = seen->is_rim ? 0.6F : opacity + min(1 - opacity, 8 * opacity) * edge_on;
    const float light = 0.8F + 0.25F * dot(seen->smooth_normal, lighting_.up());
    blended += seen->paint.colour * (clear * cover * (seen->is_rim ? 0.45F : light));
    clear *= 1 - cover;
    ray.from = seen->distance + clearance(seen->distance);
  }
  shade.matt = shade.matt * clear;
  shade.albedo = shade.albedo * clear;
  shade.gloss = shade.gloss * clear + blended;
}

}  // namespace scree::render
