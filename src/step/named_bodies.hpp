// All named bodies, and their copy on the device.
#pragma once

#include <span>
#include <vector>

#include "kernels/detect/pair.hpp"
#include "kernels/integrate/thin_walls.hpp"
#include "src/step/interactions.hpp"
#include "src/step/joints/mechanisms.hpp"
#include "src/step/named_body.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

class NamedBodies {
 public:
  NamedBodies(const RankContext& context, const Model& model, const Clock& clock,
              Readings at_start);

  [[nodiscard]] std::span<NamedBody> all() { return bodies_; }
  [[nodiscard]] std::span<const NamedBody> all() const { return bodies_; }
  [[nodiscard]] const Mechanisms& mechanisms() const { return mechanisms_; }

  /// Hands their plans to the kernels.
  void share(const Rules& rules);
  [[nodiscard]] SharedBodies on_device() const {
    return {device_bodies_.read(), device_shapes_.read(), device_tree_.read(),
            device_geometry_.as<ListView>([](const auto& list) { return list.read(); })};
  }
  [[nodiscard]] SharedBodies on_host() const {
    return {host_span(shared_bodies_), host_span(shared_shapes_), host_span(tree_),
            view_of(scene_.geometry)};
  }

  /// The most that any body's slack and planned travel add up to.
  [[nodiscard]] double reach() const { return reach_; }

  /// Ends the step.
  void advance(const Interactions& interactions, std::span<StepImpulses> impulses);
  /// The ways that thin walls have taken since their plans were shared.
  [[nodiscard]] std::vector<WallPath> thin_wall_paths() const;
  /// No point of any shape has moved further since then.
  [[nodiscard]] double travel() const;

 private:
  Device& device_;
  const Scene& scene_;
  double min_radius_;
  double reach_ = 0;
  Mechanisms mechanisms_;
  std::vector<NamedBody> bodies_;
  std::vector<SharedBody> shared_bodies_;
  std::vector<SharedShape> shared_shapes_;
  std::vector<ShapeNode> tree_;
  Array<SharedBody> device_bodies_;
  Array<SharedShape> device_shapes_;
  Array<ShapeNode> device_tree_;
  GeometryLists<Array> device_geometry_;
};

}  // namespace scree
