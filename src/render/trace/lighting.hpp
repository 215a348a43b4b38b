// The light that reaches a point from the lamps and the sky, estimated by one ray to each.
#pragma once

#include "src/render/trace/stage.hpp"

namespace scree::render {

/// A place on a surface.
struct Spot {
  Vec3f point;  ///< just clear of it
  Vec3f normal;
  Rgb colour;
  Vec3f to_eye;
  float roughness = 1;
};

/// Each is in units of what a white, matt surface would show.
struct Illumination {
  Rgb received;
  Rgb unshaded;    ///< what it would receive if nothing were in the way
  Rgb highlights;  ///< of the lamps, on a perfect mirror of the spot's roughness
  Rgb ambient;     ///< the sky's part of `received`
};

Spot spot_of(const Ray& ray, const Sighting& seen);

class Lighting {
 public:
  /// The stage must outlive it.
  explicit Lighting(const Stage& stage);

  /// Light is followed back over that many more surfaces.
  [[nodiscard]] Illumination at(const Spot& spot, int bounces, Sampler& sampler) const;
  /// What a rough mirror there shows.
  [[nodiscard]] Rgb mirrored(const Spot& spot, int bounces, Sampler& sampler) const;
  /// Brightest overhead. Below the horizon it stands for the light from the ground.
  [[nodiscard]] Rgb sky(const Vec3f& direction) const;
  /// `endless` if the ray does not meet the floor from above.
  [[nodiscard]] float distance_to_floor(const Ray& ray) const;
  [[nodiscard]] const Vec3f& up() const { return up_; }

 private:
  void add_lamp(const Lamp& lamp, const Spot& spot, Sampler& sampler, Illumination& light) const;
  [[nodiscard]] Rgb arriving(const Ray& ray, int bounces, Sampler& sampler) const;

  const Stage& stage_;
  const Plan& plan_;
  Vec3f up_;
  float floor_height_;
};

}  // namespace scree::render
