// The only use of Embree: shapes in a BVH, and ray queries against them.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "src/render/trace/facets.hpp"

struct RTCSceneTy;

namespace scree::render {

inline constexpr float ray_infinity = HUGE_VALF;

struct Ray {
  Vec3f origin;
  Vec3f direction;  ///< of unit length
  float from = 0;
  float to = ray_infinity;

  [[nodiscard]] Vec3f at(float distance) const { return origin + direction * distance; }
};

struct RaySphere {
  Vec3f centre;
  float radius;
};

/// An affine transform, as columns: the images of the three axes, and then of the origin.
using Transform = std::array<Vec3f, 4>;

struct RayHit {
  float distance;
  Vec3f normal;    ///< not normalised; for an instance, in the axes of its original
  Index instance;  ///< `no_index` if the hit is not within an instance
  Index list;      ///< the number returned when the list of primitives was added
  Index item;      ///< the primitive's index in that list
  float u = 0;     ///< the barycentric weight of a facet's second corner
  float v = 0;     ///< that of its third corner
};

/// An Embree scene. Lists of primitives and instances are numbered together, in the order in which
/// they are added. After `finish`, any number of threads may trace rays.
class RayScene {
 public:
  RayScene();

  Index add_spheres(std::span<const RaySphere> spheres);
  /// Each consecutive pair of spheres gives the ends of one capsule.
  Index add_capsules(std::span<const RaySphere> ends);
  Index add_facets(std::span<const Facet> facets);
  /// The original must be finished, and hold no instances itself.
  Index add_instance(const RayScene& original, const Transform& transform);
  void finish();

  [[nodiscard]] std::optional<RayHit> first_hit(const Ray& ray) const;
  [[nodiscard]] bool blocks(const Ray& ray) const;

 private:
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace scree::render
