// The named bodies that live on this rank, and their copy on the device. Arrays with an item for
// each go by their places here: see joints/roster.hpp.
#pragma once

#include <span>
#include <vector>

#include "kernels/detect/pair.hpp"
#include "kernels/detect/shape_bvh.hpp"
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

  /// Collective. Hands their plans to the kernels, after it has brought here all that may touch
  /// what is at home here, or the grains in this rank's territory. Returns whether any mechanism
  /// has moved between ranks, on all of them: its joints must then follow.
  bool share(const Rules& rules, std::span<const Box> territories);
  /// Of each shape here, among all of the scene.
  [[nodiscard]] const std::vector<Index>& shape_numbers() const { return shape_numbers_; }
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

  /// Collective. Fills in all bodies of the scene, and adds their kinetic energy. Returns the
  /// number of the first whose motion is not sound, or `no_index`.
  Index report(const Rules& rules, StepReport& report) const;
  /// Collective. The root gets those of all bodies of the scene, and the other ranks none.
  [[nodiscard]] std::vector<NamedState> states() const;
  void restore(const std::vector<NamedState>& states);
  /// Collective. s: the least `step_limit` of any.
  [[nodiscard]] double step_limit() const;

  /// Ends the step.
  void advance(const Interactions& interactions, std::span<StepImpulses> impulses);
  /// The ways that thin walls have taken since their plans were shared.
  [[nodiscard]] std::vector<WallPath> thin_wall_paths() const;
  /// No point of any shape has moved further since then.
  [[nodiscard]] double travel() const;

 private:
  /// Tells the bodies of their mechanisms, and numbers their shapes.
  void settle();
  void describe(const Rules& rules);
  [[nodiscard]] Whereabouts whereabouts_of(const Linkage& linkage, double step) const;

  RankContext context_;
  const Model& model_;
  const Clock& clock_;
  const Scene& scene_;
  double min_radius_;
  double reach_ = 0;
  Mechanisms mechanisms_;
  std::vector<NamedBody> bodies_;
  std::vector<Index> first_shapes_;  ///< of each body, and then the end
  std::vector<Index> shape_numbers_;
  std::vector<SharedBody> shared_bodies_;
  std::vector<SharedShape> shared_shapes_;
  std::vector<BvhLeaf> leaves_;
  std::vector<ShapeNode> tree_;
  Array<SharedBody> device_bodies_;
  Array<SharedShape> device_shapes_;
  Array<ShapeNode> device_tree_;
  GeometryLists<Array> device_geometry_;
};

}  // namespace scree
