// Measures solid fraction, velocity, coordination number and stress, in regions and on grids.
#pragma once

#include <functional>

#include "kernels/bodies/grain_store.hpp"
#include "kernels/measure/averages.hpp"
#include "src/step/detection.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Collective. For each of this rank's `grains`, the sum of its contacts' normal forces, in N.
std::vector<float> normal_forces(const RankContext& context, double to_newtons, Index grains,
                                 const ContactFinder& finder);

/// Averages over the grains' present state; valid until they change. All members are collective.
class Averages {
 public:
  /// `finder` and `impacts` must hold the impulses of the last step.
  Averages(const RankContext& context, double mass_unit, double to_newtons, const Rules& rules,
           const GrainStore& store, const ContactFinder& finder, Span<const Impact> impacts,
           const CellReport& cell);

  [[nodiscard]] Means in(const Region& region) const;
  /// The averages in each cell of the field's grid, with x running fastest.
  [[nodiscard]] std::vector<Means> on(const FieldTable& field) const;

 private:
  /// The averages in cells of this `volume` each. `sum` returns their Sums over all ranks.
  [[nodiscard]] std::vector<Means> means_of(
      const std::function<std::vector<RegionSums>(const Contributions&)>& sum, double volume) const;
  [[nodiscard]] Means means_of(const RegionSums& sums, double volume) const;

  /// Adds the mean flow of a deforming periodic cell at `middle`, the centre of the region.
  void add_flow(Means& means, const Vec3d& middle) const;

  RankContext context_;
  CellReport cell_;
  double mass_unit_;
  double to_newtons_;  ///< converts an impulse of the last step to a force
  Array<std::uint64_t> loads_;
  Contributions contributions_;
};

}  // namespace scree
