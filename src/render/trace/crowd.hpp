// Bodies at one time, as rays meet them.
#pragma once

#include "src/render/footage.hpp"
#include "src/render/look/colours.hpp"
#include "src/render/trace/moulds.hpp"

namespace scree::render {

inline Vec3f unit(const Vec3f& a) { return a * (1 / max(length(a), 1e-30F)); }

/// Rays have floats, so they measure from a place near the scene, in units of about its size.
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

/// Both normals face the ray.
struct Sighting {
  float distance;
  Vec3f normal;
  Vec3f smooth_normal;
  Paint paint;
  float size = 0;  ///< of the body, if it has creases
  float to_crease = endless;
  bool is_rim = false;
};

/// How far a ray that has come `distance` must go on to be clear of the surface there.
inline float clearance(float distance) { return 4e-6F * (2 + distance); }

class Crowd {
 public:
  /// The moulds must outlive it.
  Crowd(Moulds& moulds, const RaySpace& space) : moulds_(moulds), space_(space) {}

  void add(const Posed& posed, const Rgb& colour, bool has_rims = false);
  /// A named body as a surface in its own axes, with a colour for each triangle.
  void add(const Posed& posed, const Surface& surface, const std::vector<Rgb>& colours);
  /// After the last `add`, and before the first ray.
  void finish();

  [[nodiscard]] std::optional<Sighting> first_hit(const Ray& ray) const;
  [[nodiscard]] bool blocks(const Ray& ray) const { return scene_.blocks(ray); }

 private:
  struct Casting {
    const Mould* mould;
    std::array<Vec3f, 3> normal_axes;  ///< they turn its mould's normals
    float size;
    Paint paint;
  };

  Moulds& moulds_;
  RaySpace space_;
  RayScene scene_;
  std::vector<Casting> castings_;  ///< by their number in the scene
  std::vector<Globe> spheres_;
  std::vector<Paint> sphere_paints_;
  std::vector<Facet> facets_;
  std::vector<Paint> facet_paints_;
  Index facet_list_ = no_index;
};

}  // namespace scree::render
