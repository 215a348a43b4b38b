// Counts the grains that cross the scene's meters.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "src/step/interactions.hpp"
#include "src/step/rank_context.hpp"
#include "src/step/report.hpp"

namespace scree {

/// It does nothing in a scene without any.
class Meters {
 public:
  Meters(const RankContext& context, const Model& model);

  /// Records the grains' positions. Call just before they move.
  void note_starts(const GrainStore& store);
  /// Collective. Adds the crossings to the report. Call just after the grains have moved.
  void count(const Interactions& interactions, const GrainStore& store, StepReport& report);

 private:
  RankContext context_;
  const Model& model_;
  double mass_quantum_;  ///< in the kernels' unit
  Array<Meter> meters_;
  Array<Vec3d> starts_;
  Array<std::uint64_t> sums_;
};

}  // namespace scree
