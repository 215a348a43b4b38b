#include "src/step/elasticity.hpp"

namespace scree {

void Elasticity::prepare(SolverInput& input, StoppingRule& rule) {
  const Rules& rules = input.rules;
  SpringSettings& settings = input.passes.springs;
  settings = {.last_step = static_cast<float>(input.last_step / rules.step),
              .fall_speed = static_cast<float>(length(rules.gravity) * rules.kick),
              .radius = static_cast<float>(rules.min_radius / rules.step),
              .is_exact = true};
  for (ContactSet* set : contacts_) set->warm_start(Pass::velocity);
  const double phase = root(sweeper_.largest_phase_squared(settings));
  settings.is_exact = rule.can_follow_springs(phase, sweeper_.largest_load(), rules.has_rigidity);
  excess_.clear();
  for (ContactSet* set : contacts_) set->find_compliances(settings, excess_.write());
}

SpringMeasures Elasticity::measure(const SolverInput& input, double kinetic_energy,
                                   double of_impacts) {
  const Rules& rules = input.rules;
  const SpringWork sums = sweeper_.spring_work(sweeper_.rows(), model_.energy_quantum());
  const double stored = model_.joules_in(sums.energy) * rules.step / rules.kick;
  // An energy floor: what is small beside a fall through 3% of a radius does not matter.
  const double slight =
      (model_.moving_mass + model_.poured_mass) * length(rules.gravity) * 0.03 * rules.min_radius;
  const auto share_of = [whole = kinetic_energy + stored + slight](double part) {
    return part > 0 ? min(part / whole, 1.0) : 0;
  };
  const double net = std::fabs(model_.joules_in(sums.work));
  // A wave loads some contacts as it unloads others, so count each one's absolute work. The noise
  // of an inexact solve looks the same, so there only the net work counts.
  const double work = input.passes.springs.is_exact ? model_.joules_in(sums.absolute_work) : net;
  return {share_of(work + of_impacts), share_of(net),
          share_of(sums.largest_vibration * model_.mass_unit),
          context_.largest(excess_) * rules.step};
}

}  // namespace scree
