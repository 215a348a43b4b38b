// One frame, set up as its plan says: the camera, and all that rays can meet.
#pragma once

#include "src/render/plan/plan.hpp"
#include "src/render/trace/body_scene.hpp"
#include "src/render/trace/sampler.hpp"

namespace scree::render {

/// Maps a sample uniformly to the unit disc in x and y.
Vec3f in_disc(const Sample2d& draw);

/// The camera and geometry of one frame. Points and rays are in its `space`, whose origin is the
/// camera's target.
class FrameScene {
 public:
  /// The plan and the prototypes must outlive this object. Throws InputError.
  FrameScene(const Plan& plan, PrototypeCache& prototypes, const Frame& frame, double time);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const RaySpace& space() const { return space_; }

  /// The ray through a point of the picture, given in pixels from its top left corner.
  [[nodiscard]] Ray camera_ray(float x, float y, Sampler& sampler) const;
  /// The width of a pixel at a point.
  [[nodiscard]] float pixel_at(const Vec3f& point) const;

  [[nodiscard]] std::optional<SurfaceHit> first_solid(const Ray& ray) const;
  /// The first hit on a transparent surface. Such surfaces cast no shadows.
  [[nodiscard]] std::optional<SurfaceHit> first_transparent(const Ray& ray) const;
  [[nodiscard]] bool blocks(const Ray& ray) const;

 private:
  void add_grains(const Frame& frame);
  void add_body(const PosedBody& body, double time);
  [[nodiscard]] std::optional<SurfaceHit> first_uncut(const BodyScene& body_scene, Ray ray) const;

  const Plan& plan_;
  RaySpace space_;
  BodyScene solids_;
  BodyScene transparent_;
  bool has_transparent_ = false;
  bool has_cut_bodies_ = false;
  Vec3f right_;
  Vec3f up_;
  Vec3f back_;
};

/// An empty cache of prototypes for the plan's pictures. The plan must outlive it.
PrototypeCache prototypes_for(const Plan& plan);

}  // namespace scree::render
