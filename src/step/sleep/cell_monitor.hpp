// Measures the grains of each sleep cell on the device, and sums over the ranks.
#pragma once

#include "kernels/sleep/cell_sums.hpp"
#include "src/step/detection.hpp"
#include "src/step/sleep/cell_rules.hpp"

namespace scree {

/// Non-const members are collective. `kick` is the time for which the contacts' impulses act.
class SleepCellMonitor {
 public:
  /// The arguments must outlive this object.
  SleepCellMonitor(const RankContext& context, const Model& model, const Interactions& interactions,
                   const BodyStore& bodies, const ContactFinder& finder, const SleepLimits& limits,
                   const SleepState& state);

  /// Uploads the cells' statuses, and lists the sleeping cells that are in the neighbour list.
  void follow_state();
  [[nodiscard]] const std::vector<Index>& listed_cells() const { return listed_cells_; }
  [[nodiscard]] Span<const CellStatus> statuses() const { return statuses_.read(); }
  [[nodiscard]] ForceQuantum quantum() const { return quantum_; }

  [[nodiscard]] RestingGrains find_resting();
  /// Whether the coming step may reach a dormant grain, or a named body any sleeper.
  [[nodiscard]] bool find_intrusion();
  [[nodiscard]] std::vector<CellReading> read_all(double kick);
  /// Measures only the sleepers in each of the `listed_cells`.
  [[nodiscard]] std::vector<CellReading> read_listed(double kick);

 private:
  void add_forces(double kick, Span<const Index> places, Span<float> overlaps);
  std::vector<CellReading> sum_over_ranks();

  RankContext context_;
  const Model& model_;
  const Interactions& interactions_;
  const BodyStore& bodies_;
  const ContactFinder& finder_;
  const SleepState& state_;
  const SleepLimits& limits_;
  ForceQuantum quantum_;

  std::vector<Index> listed_cells_;
  Array<Index> places_;  ///< each cell's index in `listed_cells_`
  Array<CellStatus> statuses_;
  Array<CellSums> sums_;
};

}  // namespace scree
