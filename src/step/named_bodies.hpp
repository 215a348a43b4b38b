// The named bodies on this rank, and their copy on the device. Arrays with an item for each body
// are indexed by its local index, or *place*: see joints/local_index_map.hpp.
#pragma once

#include <span>
#include <vector>

#include "kernels/detect/bvh.hpp"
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

  /// Collective. Brings to this rank all mechanisms that may touch its home mechanisms or its
  /// grains, and uploads the bodies' predicted motion. Returns, alike on all ranks, whether any
  /// mechanism has migrated; the joints must then migrate too.
  bool share(const Rules& rules, std::span<const Box> territories);
  /// The scene index of each shape on this rank.
  [[nodiscard]] const std::vector<Index>& shape_numbers() const { return shape_numbers_; }
  [[nodiscard]] SharedBodies on_device() const {
    return {device_bodies_.read(), device_shapes_.read(), device_bvh_.read(),
            device_geometry_.as<ListView>([](const auto& list) { return list.read(); })};
  }
  [[nodiscard]] SharedBodies on_host() const {
    return {host_span(shared_bodies_), host_span(shared_shapes_), host_span(bvh_),
            view_of(scene_.geometry)};
  }

  /// The largest sum, over all shapes, of the envelope's width and the predicted travel.
  [[nodiscard]] double reach() const { return reach_; }

  /// Collective. Reports all named bodies of the scene, and adds their kinetic energy. Returns the
  /// number of the first whose motion is not sound, or `no_index`.
  Index report(const Rules& rules, StepReport& report) const;
  /// Collective. The states of all named bodies of the scene on the root, and none on other ranks.
  [[nodiscard]] std::vector<NamedState> states() const;
  void restore(const std::vector<NamedState>& states);
  /// Collective. s: the smallest `step_limit` of any body.
  [[nodiscard]] double step_limit() const;

  /// Moves the bodies to the end of the step.
  void advance(const Interactions& interactions, std::span<StepImpulses> impulses);
  /// The poses of each thin wall at the last `share` and at present.
  [[nodiscard]] std::vector<WallPath> thin_wall_paths() const;
  /// A bound on how far any point of any shape has moved since the last `share`.
  [[nodiscard]] double travel() const;

 private:
  /// Tells each body about its mechanism, and numbers the shapes.
  void settle();
  void describe(const Rules& rules);
  [[nodiscard]] MechanismBounds mechanism_bounds_of(const Linkage& linkage, double step) const;

  RankContext context_;
  const Model& model_;
  const Clock& clock_;
  const Scene& scene_;
  double min_radius_;
  double reach_ = 0;
  Mechanisms mechanisms_;
  std::vector<NamedBody> bodies_;
  /// The first shape of each body, and then the number of shapes.
  std::vector<Index> first_shapes_;
  std::vector<Index> shape_numbers_;
  std::vector<SharedBody> shared_bodies_;
  std::vector<SharedShape> shared_shapes_;
  std::vector<BvhLeaf> leaves_;
  std::vector<BvhNode> bvh_;
  Array<SharedBody> device_bodies_;
  Array<SharedShape> device_shapes_;
  Array<BvhNode> device_bvh_;
  GeometryLists<Array> device_geometry_;
};

}  // namespace scree
