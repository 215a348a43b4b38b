// Measures the grains of each cell on the device, and adds up what all ranks find.
#pragma once

#include "kernels/sleep/cell_sums.hpp"
#include "src/step/detection.hpp"
#include "src/step/sleep/cell_rules.hpp"

namespace scree {

/// What is not const is collective. `kick` is the time for which the contacts' impulses act.
class CellGauge {
 public:
  /// All of them must outlive it.
  CellGauge(const RankContext& context, const Model& model, const Interactions& interactions,
            const BodyStore& bodies, const ContactFinder& finder, const SleepLimits& limits,
            const SleepState& state);

  /// Takes up the cells' statuses.
  void follow_state();
  [[nodiscard]] const std::vector<Index>& listed_cells() const { return listed_cells_; }
  [[nodiscard]] Span<const CellStatus> statuses() const { return statuses_.read(); }
  [[nodiscard]] ForceQuantum quantum() const { return quantum_; }

  [[nodiscard]] RestingGrains find_resting();
  /// Whether the coming step may reach a dormant grain, or a named body any sleeper.
  [[nodiscard]] bool find_intrusion();
  [[nodiscard]] std::vector<CellReading> read_all(double kick);
  /// Of the sleepers in each of the `listed_cells`.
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
  Array<Index> places_;  ///< of each cell among those
  Array<CellStatus> statuses_;
  Array<CellSums> sums_;
};

}  // namespace scree
