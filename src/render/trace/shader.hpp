// What the camera sees in a pixel.
#pragma once

#include "src/render/trace/lighting.hpp"

namespace scree::render {

/// The result of shading. The colour is `matt` + `gloss`. The other members guide the denoiser, so
/// that it blurs no outline.
struct Shade {
  Rgb matt;
  Rgb albedo;  ///< what `matt` would be in full light
  Rgb gloss;   ///< includes the light of transparent surfaces
  Vec3f normal;
  Vec3f point;
};

class Shader {
 public:
  /// The scene must outlive this object.
  explicit Shader(const FrameScene& scene) : scene_(scene), plan_(scene.plan()), lighting_(scene) {}

  /// The mean over the pixel's samples.
  [[nodiscard]] Shade pixel(int x, int y) const;

 private:
  [[nodiscard]] Shade along(Ray ray, Sampler& sampler) const;
  [[nodiscard]] Shade solid(const Ray& ray, const SurfaceHit& seen, Sampler& sampler) const;
  [[nodiscard]] Shade floor(const Ray& ray, float distance, Sampler& sampler) const;
  [[nodiscard]] bool is_on_grid(const Vec3d& place, float pixel) const;
  void blend_transparent(Ray ray, Shade& shade) const;

  const FrameScene& scene_;
  const Plan& plan_;
  Lighting lighting_;
};

}  // namespace scree::render
