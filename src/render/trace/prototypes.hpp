// Prototypes for instancing: each form is prepared for ray tracing once, however many bodies have
// it.
#pragma once

#include <map>

#include "src/render/trace/ray_scene.hpp"

namespace scree::render {

/// Some or all shapes of a form, scaled to lie within about 1 of their origin.
struct Prototype {
  RayScene scene;
  Pose pose;      ///< within the body
  Vec3d stretch;  ///< the scale along its own axes that restores the form's size
  std::vector<Facet> facets;
  Index facet_list = no_index;
  Index rim_list = no_index;
};

class PrototypeCache {
 public:
  /// The catalogue must outlive this object. Rims are wires of `rim_radius` along a form's creases.
  PrototypeCache(const GroupCatalogue& catalogue, double rim_radius)
      : catalogue_(catalogue), rim_radius_(rim_radius) {}

  [[nodiscard]] const GroupCatalogue& catalogue() const { return catalogue_; }
  /// The prototypes that together make up a form. They are built on first use, and last as long as
  /// this object.
  const std::vector<Prototype>& of(Index form, bool has_rims);

 private:
  const GroupCatalogue& catalogue_;
  double rim_radius_;
  std::map<std::pair<Index, bool>, std::vector<Prototype>> made_;
};

/// The outermost points of a form in many directions: enough to frame it.
std::vector<Vec3d> outline_of(const Form& form);

}  // namespace scree::render
