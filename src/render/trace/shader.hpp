// What the camera sees in a pixel.
#pragma once

#include "src/render/trace/lighting.hpp"

namespace scree::render {

/// Its colour is `matt` + `gloss`. The rest lets noise be smoothed without blurring any outline.
struct Shade {
  Rgb matt;
  Rgb albedo;  ///< what `matt` would be in full light
  Rgb gloss;   ///< with what is see-through
  Vec3f normal;
  Vec3f point;
};

class Shader {
 public:
  /// The stage must outlive it.
  explicit Shader(const Stage& stage) : stage_(stage), plan_(stage.plan()), lighting_(stage) {}

  /// The mean over its samples.
  [[nodiscard]] Shade pixel(int x, int y) const;

 private:
  [[nodiscard]] Shade along(Ray ray, Sampler& sampler) const;
  [[nodiscard]] Shade solid(const Ray& ray, const Sighting& seen, Sampler& sampler) const;
  [[nodiscard]] Shade floor(const Ray& ray, float distance, Sampler& sampler) const;
  [[nodiscard]] bool is_on_grid(const Vec3d& place, float pixel) const;
  void draw_veils(Ray ray, Shade& shade) const;

  const Stage& stage_;
  const Plan& plan_;
  Lighting lighting_;
};

}  // namespace scree::render
