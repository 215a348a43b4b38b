// The light that reaches a point from the lamps and the sky, estimated by one ray to each.
#pragma once

#include "src/render/trace/frame_scene.hpp"

namespace scree::render {

/// A point on a surface, with what is needed to shade it.
struct ShadingPoint {
  Vec3f point;  ///< offset slightly from the surface
  Vec3f normal;
  Rgb colour;
  Vec3f to_eye;
  float roughness = 1;
};

/// The light at a shading point, in units of what a white, matt surface would show.
struct Illumination {
  Rgb received;
  Rgb unshaded;    ///< what it would receive if nothing were in the way
  Rgb highlights;  ///< the lamps' specular term, at full reflectance and the point's roughness
  Rgb ambient;     ///< the sky's part of `received`
};

ShadingPoint shading_point_of(const Ray& ray, const SurfaceHit& seen);

class Lighting {
 public:
  /// The scene must outlive this object.
  explicit Lighting(const FrameScene& scene);

  /// The light at a point. Indirect light is traced over up to `bounces` more surfaces.
  [[nodiscard]] Illumination at(const ShadingPoint& surface, int bounces, Sampler& sampler) const;
  /// The light that a rough mirror at the point reflects towards the eye.
  [[nodiscard]] Rgb mirrored(const ShadingPoint& surface, int bounces, Sampler& sampler) const;
  /// The light of the sky, which is brightest overhead. Below the horizon it stands for the light
  /// from the ground.
  [[nodiscard]] Rgb sky(const Vec3f& direction) const;
  /// Returns `ray_infinity` if the ray does not meet the floor from above.
  [[nodiscard]] float distance_to_floor(const Ray& ray) const;
  [[nodiscard]] const Vec3f& up() const { return up_; }

 private:
  void add_lamp(const Lamp& lamp, const ShadingPoint& surface, Sampler& sampler,
                Illumination& light) const;
  [[nodiscard]] Rgb arriving(const Ray& ray, int bounces, Sampler& sampler) const;

  const FrameScene& scene_;
  const Plan& plan_;
  Vec3f up_;
  float floor_height_;
};

}  // namespace scree::render
