#include "src/step/stopping_rule.hpp"

namespace scree {
namespace {

/// A test makes all ranks, and a GPU and its host, wait for each other.
constexpr int sweeps_between_tests = 10;
constexpr int most_chosen_sweeps = 20'000;
constexpr int most_when_jammed = 500;
/// A wall must be far stiffer to stand than to keep its overlaps small. This holds one of 40
/// bricks.
constexpr double for_stacks = 8;

/// Whether the bodies move so little that their forces are the result: with the energy of a fall
/// through less than this share of a radius, on Earth.
bool is_quasi_static(const Model& model, double kinetic_energy) {
  constexpr double fall = 0.003;
  return kinetic_energy < (model.moving_mass + model.poured_mass) * 9.81 * fall * model.min_radius;
}

}  // namespace

StoppingRule::StoppingRule(const Model& model, bool is_stackable, const Rules& rules,
                           const Circumstances& circumstances)
    : settings_(&model.solver),
      is_stackable_(is_stackable),
      most_chosen_(circumstances.control.is_jammed ? most_when_jammed : most_chosen_sweeps),
      contacts_(static_cast<double>(circumstances.contacts)),
      tolerance_(model.tolerance_at(rules.step)),
      overlap_speed_(model.solver.max_overlap * rules.min_radius /
                     (circumstances.control.caution * rules.step)),
      watches_walls_(model.solver.chooses_sweeps && !is_small() &&
                     is_quasi_static(model, circumstances.kinetic_energy)) {
  if (!watches_walls_) return;
  // Sweeps that came and went from step to step would shake the bed, as a stiffness would.
  least_for_walls_ = static_cast<int>(0.8 * static_cast<double>(circumstances.control.sweeps));
}

int StoppingRule::affordable(double times, int most) const {
  constexpr double contact_sweeps = 50'000;
  return static_cast<int>(min<double>(times * contact_sweeps / contacts_, most));
}

/// A small scene is solved more exactly, since that costs little and each body may be a result.
int StoppingRule::wanted_sweeps() const {
  const int for_load = max(for_load_, affordable(4, 8 * for_load_));
  return max(clamp(max(max(for_load, least_for_walls_), affordable(1, 500)), 4, most_chosen_),
             settings_->min_iterations);
}

int StoppingRule::next_test(int sweeps) const {
  if (sweeps == 0) return 1;
  if (settings_->chooses_sweeps)
    return sweeps + clamp(wanted_sweeps() - sweeps, are_walls_steady_ ? 2 : sweeps_between_tests,
                          sweeps_between_tests);
  return min((sweeps / sweeps_between_tests + 1) * sweeps_between_tests, most_sweeps());
}

bool StoppingRule::wants_load(int sweeps) const {
  return settings_->chooses_sweeps && (sweeps == 1 || sweeps >= wanted_sweeps());
}

void StoppingRule::note_load(double load) {
  if (first_load_ < 0) first_load_ = load;
  // One that has grown in this solve has not yet spread through the bed, and will grow further.
  const double expected = load * clamp(load / first_load_, 1.0, 4.0);
  const double sweeps = (is_stackable_ ? for_stacks : 1) * root(expected / overlap_speed_);
  for_load_ = max(for_load_, static_cast<int>(min<double>(sweeps, most_chosen_)));
}

void StoppingRule::note_walls(int sweeps, std::vector<Screw> impulses) {
  double load = 0;
  double change = 0;
  for (std::size_t i = 0; i < on_walls_.size(); ++i) {
    load += length(impulses[i].linear);
    change += length(impulses[i].linear - on_walls_[i].linear);
  }
  // As many sweeps again would change their loads by less than this share.
  are_walls_steady_ = change * sweeps <= 0.002 * load * (sweeps - walls_noted_at_);
  walls_noted_at_ = sweeps;
  on_walls_ = std::move(impulses);
}

bool StoppingRule::is_met(int sweeps, double residual) const {
  const SolverSettings& settings = *settings_;
  if (!settings.chooses_sweeps) {
    return residual <= tolerance_ &&
           (sweeps == settings.iterations || (tolerance_ > 0 && sweeps >= settings.min_iterations));
  }
  const int for_walls = are_walls_steady_ ? 0 : min(max(6 * for_load_, 100), most_chosen_);
  if (sweeps >= max(wanted_sweeps(), for_walls)) return for_load_ < most_chosen_;
  // The slow bending of a tall wall hardly shows in the residual.
  return are_walls_steady_ && residual <= (is_small() ? tolerance_ / 10 : tolerance_) &&
         sweeps >= max(settings.min_iterations, is_stackable_ ? for_load_ : 0);
}

int StoppingRule::most_sweeps() const {
  return settings_->chooses_sweeps ? max(most_chosen_, settings_->min_iterations)
                                   : settings_->iterations;
}

/// Little damping suits a budget of sweeps, and none a solve that must be quiet: see Momentum.
float StoppingRule::damping() const {
  if (settings_->damping > 0) return static_cast<float>(settings_->damping);
  return is_small() || is_stackable_ ? 1.0F : 0.05F;
}

float StoppingRule::overlap_left() const {
  return settings_->chooses_sweeps ? static_cast<float>(0.3 * overlap_speed_) : HUGE_VALF;
}

int StoppingRule::correction_sweeps(int sweeps) const {
  if (!chooses_corrections()) return settings_->push_iterations;
  return clamp(sweeps / 5, max(affordable(0.2, 10), 4), 40);
}

int StoppingRule::more_corrections(int done, double residual) const {
  const bool needs_more = residual > 0.3 * overlap_speed_ && done < max(affordable(1, 200), 60);
  return needs_more ? clamp(done / 2, 4, sweeps_between_tests) : 0;
}

}  // namespace scree
