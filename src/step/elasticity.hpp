// Checks a step's elastic contacts on all ranks: whether the sweeps suffice for their stiffness,
// and whether the step resolves their energy. The contact law is in kernels/solve/hertz.hpp.
#pragma once

#include "src/step/stopping_rule.hpp"
#include "src/step/sweeper.hpp"

namespace scree {

/// How well a step has resolved its elastic contacts.
struct SpringMeasures {
  /// The fraction of the scene's energy that elastic contacts store or release faster than the step
  /// resolves.
  double unresolved_share = 0;
  /// The part of that fraction which is the net work of the lasting contacts.
  double wave_share = 0;
  /// The largest fraction of the energy in one contact's resolved vibration. A longer step would
  /// damp it.
  double vibration_share = 0;
  double excess_overlap = 0;  ///< m: the largest overlap that no force explains, as the step began
};

/// Prepares and measures the elastic contacts of one solve. All members are collective.
class Elasticity {
 public:
  /// The arguments must outlive this object.
  Elasticity(const RankContext& context, const Model& model, Sweeper& sweeper,
             std::span<ContactSet* const> contacts)
      : context_(context),
        model_(model),
        sweeper_(sweeper),
        contacts_(contacts),
        excess_(context.device, 1) {}

  /// Sets the compliances of the prepared contacts, and the SpringSettings of `input`.
  void prepare(SolverInput& input, StoppingRule& rule);
  /// Call after the velocity pass. `kinetic_energy` is that at the start of the step, and
  /// `of_impacts` what the impacts' compression took, both in J.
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
