// Removes grains through sinks, and inserts them through inlets.
#pragma once

#include "kernels/device/primitives.hpp"
#include "src/step/body_store.hpp"
#include "src/step/inlet.hpp"
#include "src/step/interactions.hpp"

namespace scree {

class InletsAndSinks {
 public:
  InletsAndSinks(const RankContext& context, const Model& model, const SolverState& solver_state);

  /// Evaluates which sinks are open in the coming step, and how fast the inlets pour.
  void plan(Readings now, Readings next);

  // `drain` removes grains and `pour` inserts them. Both are collective, and update the report.
  void drain(const Interactions& interactions, GrainStore& store, StepReport& report);
  void pour(const Interactions& interactions, const Cuts& cuts, double time, BodyStore& bodies,
            StepReport& report);

  [[nodiscard]] const std::vector<Inlet>& inlets() const { return inlets_; }
  [[nodiscard]] const std::vector<Index>& open_sinks() const { return open_sinks_; }
  [[nodiscard]] BodyId next_id() const { return next_id_; }

 private:
  RankContext context_;
  const Model& model_;
  std::vector<Inlet> inlets_;  ///< one for each grains table
  BodyId next_id_;
  std::vector<Index> open_sinks_;

  // Scratch.
  Array<Volume> volumes_;
  Flags flags_;
  Array<Index> sunk_;
};

}  // namespace scree
