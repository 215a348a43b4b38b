#include "src/step/sleep/near_cells.hpp"

#include <algorithm>

#include "kernels/contacts/clearance.hpp"
#include "kernels/shapes/volume.hpp"

namespace scree {

std::vector<Index> cells_near_moving_bodies(const Model& model, const Interactions& interactions,
                                            const NamedBodies& named, const SleepGrid& grid,
                                            bool looks_ahead,
                                            const std::function<bool(Index)>& is_wanted) {
  const Rules& rules = interactions.on_host();
  const SharedBodies shared = named.on_host();
  const double radius = model.max_grain_radius;
  const double margin = radius + least_envelope(rules, radius) + (looks_ahead ? 2 * radius : 0);
  const double to_corner = length(grid.width) / 2;
  std::vector<Index> cells;
  for (Index at = 0; at < shared.bvh.size; ++at) {
    const BvhNode& node = shared.bvh[at];
    if (node.leaf == no_index) continue;
    const SharedShape& part = shared.shapes[node.leaf];
    const SharedBody& body = shared.bodies[part.body];
    if (is_still(body) || !interactions.is_active(body.group)) continue;
    const Vec3d half_size = node.half_size + Vec3d{margin, margin, margin};
    grid.visit_in({node.centre - half_size, node.centre + half_size}, [&](Index cell) {
      if (!is_wanted(cell)) return;
      const Vec3d centre = grid.centre_of(cell);
      const Vec3d arm =
          part.pose.position - body.centre - offset_of(rules.periodicity, part, centre);
      const double speed =
          length(body.velocity_at(arm)) + length(body.velocity.angular) * (to_corner + margin);
      const double reach = to_corner + margin + 1.25 * (body.envelope + rules.step * speed);
      if (least_distance(rules.periodicity, shared.geometry, part, centre, 1.01 * reach) <= reach)
        cells.push_back(cell);
    });
  }
  return cells;
}

std::vector<Index> cells_near_inlets(const Model& model, const SleepGrid& grid) {
  std::vector<Index> cells;
  const bool recycles = std::ranges::any_of(model.scene.sinks, &SinkTable::recycles);
  for (const GrainsTable& table : model.scene.grains) {
    if (!table.inlet || (table.pour() == nullptr && !recycles)) continue;
    grid.visit_in(widened(Volume(*table.inlet).bounds(), 2 * model.max_grain_radius),
                  [&](Index cell) { cells.push_back(cell); });
  }
  return cells;
}

std::vector<bool> cells_near_probes(const Model& model, const SleepGrid& grid) {
  std::vector<bool> is_near(grid.size());
  for (const auto& probe : model.scene.probes) {
    grid.visit_in(
        widened(Volume(probe.region).bounds(), model.max_grain_radius + grid.least_width()),
        [&](Index cell) { is_near[cell] = true; });
  }
  return is_near;
}

}  // namespace scree
