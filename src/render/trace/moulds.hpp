// The forms of a cast, each made ready for rays once, however many bodies have it.
#pragma once

#include <map>

#include "src/render/trace/ray_scene.hpp"

namespace scree::render {

/// Shapes within about 1 of their origin.
struct Mould {
  RayScene scene;
  Pose pose;      ///< within the body
  Vec3d stretch;  ///< along its own axes, to the form's size
  std::vector<Facet> facets;
  Index facet_list = no_index;
  Index rim_list = no_index;
};

class Moulds {
 public:
  /// The cast must outlive it. Rims are wires of that radius along a form's creases.
  Moulds(const Cast& cast, double rim_radius) : cast_(cast), rim_radius_(rim_radius) {}

  [[nodiscard]] const Cast& cast() const { return cast_; }
  /// Together they make the form. They last as long as this.
  const std::vector<Mould>& of(Index form, bool has_rims);

 private:
  const Cast& cast_;
  double rim_radius_;
  std::map<std::pair<Index, bool>, std::vector<Mould>> made_;
};

/// The outermost points of a form in many directions: enough to frame it.
std::vector<Vec3d> outline_of(const Form& form);

}  // namespace scree::render
