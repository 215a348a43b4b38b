// The bodies of one frame, as geometry for ray tracing.
#pragma once

#include "src/render/look/colours.hpp"
#include "src/render/recording.hpp"
#include "src/render/trace/prototypes.hpp"

namespace scree::render {

inline Vec3f unit(const Vec3f& a) { return a * (1 / max(length(a), 1e-30F)); }

/// The coordinates of rays. They have single precision, so the origin is near the scene, and the
/// unit is about its size.
struct RaySpace {
  Vec3d origin;
  double unit = 1;

  [[nodiscard]] Vec3f point(const Vec3d& world) const { return to_float((world - origin) / unit); }
  [[nodiscard]] float span(double metres) const { return static_cast<float>(metres / unit); }
};

struct Paint {
  Index group;
  Rgb colour;
};

/// The point where a ray hits a body. Both normals face the ray.
struct SurfaceHit {
  float distance;
  Vec3f normal;
  Vec3f smooth_normal;
  Paint paint;
  float size = 0;  ///< of the body, if it has creases
  float to_crease = ray_infinity;
  bool is_rim = false;
};

/// The offset that avoids self-intersection: how far a ray that has travelled `distance` must go on
/// to be clear of the surface there.
inline float clearance(float distance) { return 4e-6F * (2 + distance); }

/// A `RayScene` of bodies, with the group and colour of each.
class BodyScene {
 public:
  /// The prototypes must outlive this object.
  BodyScene(PrototypeCache& prototypes, const RaySpace& space)
      : prototypes_(prototypes), space_(space) {}

  void add(const PosedBody& posed, const Rgb& colour, bool has_rims = false);
  /// Adds a named body as a surface in its own axes, with a colour for each triangle.
  void add(const PosedBody& posed, const Surface& surface, const std::vector<Rgb>& colours);
  /// Builds the BVH. Call it after the last `add`, and before the first ray.
  void finish();

  [[nodiscard]] std::optional<SurfaceHit> first_hit(const Ray& ray) const;
  [[nodiscard]] bool blocks(const Ray& ray) const { return scene_.blocks(ray); }

 private:
  struct PrototypeInstance {
    const Prototype* prototype;
    std::array<Vec3f, 3> normal_axes;  ///< they take the prototype's normals to the world
    float size;
    Paint paint;
  };

  PrototypeCache& prototypes_;
  RaySpace space_;
  RayScene scene_;
  std::vector<PrototypeInstance> instances_;  ///< by their number in the scene
  std::vector<RaySphere> spheres_;
  std::vector<Paint> sphere_paints_;
  std::vector<Facet> facets_;
  std::vector<Paint> facet_paints_;
  Index facet_list_ = no_index;
};

}  // namespace scree::render
