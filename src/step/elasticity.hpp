// A step's elastic contacts on all ranks: how exactly they are solved, and whether the step
// resolves what they do. kernels/solve/hertz.hpp has their law.
#pragma once

#include "src/step/stopping_rule.hpp"
#include "src/step/sweeper.hpp"

namespace scree {

struct SpringMeasures {
  /// The share of the scene's energy that elastic contacts take or give faster than the step
  /// resolves.
  double unresolved_share = 0;
  /// The part of it that the lasting contacts, taken together, store or give back.
  double wave_share = 0;
  /// The largest share in the vibration of one contact that the step resolves. A longer step would
  /// damp it.
  double vibration_share = 0;
  double excess_overlap = 0;  ///< m: the largest that no force explains, as the step began
};

/// Its members are collective.
class Elasticity {
 public:
  /// All of them must outlive it.
  Elasticity(const RankContext& context, const Model& model, Sweeper& sweeper,
             std::span<ContactSet* const> contacts)
      : context_(context),
        model_(model),
        sweeper_(sweeper),
        contacts_(contacts),
        excess_(context.device, 1) {}

  /// Gives the prepared contacts their compliances, and the input its SpringSettings.
  void prepare(SolverInput& input, StoppingRule& rule);
  /// After the velocity pass. Energies are in J: as the step began, and what its impacts took.
  [[nodiscard]] SpringMeasures measure(const SolverInput& input, double kinetic_energy,
                                       double of_impacts);

 private:
  RankContext context_;
  const Model& model_;
  Sweeper& sweeper_;
  std::span<ContactSet* const> contacts_;
  Array<std::uint32_t> excess_;
};

}  // namespace scree
