// Accumulates the contact loads and the wear on each triangle of the mapped named bodies.
#pragma once

#include "kernels/measure/wall_loads.hpp"
#include "src/scene/shapes/map_surface.hpp"
#include "src/step/sleep/all_contacts.hpp"
#include "src/step/sleep/sleep_state.hpp"
#include "src/step/solver.hpp"
#include "src/step/wall_map.hpp"

namespace scree {

/// The number and the surface of each body for which `Scene::is_mapped` holds.
std::vector<std::pair<Index, Surface>> map_surfaces(const Model& model);

/// Each rank sums its own contacts. The sums are reduced over the ranks only when they are read.
class WallMaps {
 public:
  /// The model and the bodies must outlive it. A map that is not among the `saved` begins at zero.
  WallMaps(const RankContext& context, const Model& model, const NamedBodies& named,
           const std::vector<WallMapState>& saved);

  [[nodiscard]] bool is_on() const { return !maps_.empty(); }

  /// Collective. Sets the loads of sleepers, which take part in no solve. `contacts` holds forces
  /// in place of impulses, and they count in every step until the next call.
  void set_sleepers(const AllContacts* contacts);
  /// Adds a step's loads. Call after the velocity pass, and before anything moves.
  void add_step(const Rules& rules, const Solver& solver, const ContactView& contacts,
                const Increments& solved, const SleepState& sleep);

  // These are collective.
  /// For `StepReport::wear_volumes`.
  [[nodiscard]] std::vector<double> wear_volumes() const;
  /// The maps in the scene's order, with their means over the time since the last call.
  [[nodiscard]] std::vector<WallMap> take_snapshots();
  [[nodiscard]] std::vector<WallMapState> state() const;

 private:
  struct Map {
    Index body;
    Surface surface;  ///< with its triangles in the order of their sums
    double seconds = 0;
  };

  void add_map(Index body, Surface surface, HostGeometry& geometry);
  void restore(const std::vector<WallMapState>& saved);
  template <class Sum>
  [[nodiscard]] std::vector<Sum> over_all_ranks(std::vector<Sum> sums) const;
  [[nodiscard]] double worn_by(Index body, const LongSum& sliding) const;

  RankContext context_;
  const Model& model_;
  const NamedBodies& named_;
  double impulse_quantum_;
  double energy_quantum_;
  bool has_wear_ = false;
  std::vector<Map> maps_;
  std::vector<MappedBody> bodies_;  ///< one for each named body of the scene
  /// For each of those, the summed magnitudes of its frozen loads on all ranks.
  std::vector<LongSum> frozen_forces_;

  Array<Vec3d> vertices_;
  Array<Triangle> triangles_;
  Array<MeshBvhNode> nodes_;
  Array<MappedBody> device_bodies_;
  Array<TriangleSums> sums_;
  Array<LongSum> slidings_;
  Array<FrozenLoad> frozen_loads_;
};

}  // namespace scree
