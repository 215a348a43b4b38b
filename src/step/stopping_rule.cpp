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

}  // namespace

StoppingRule::StoppingRule(const Model& model, bool is_stackable, const Rules& rules,
                           std::uint64_t contacts, const ControlState& control)
    : settings_(&model.solver),
      is_stackable_(is_stackable),
      most_chosen_(control.is_jammed ? most_when_jammed : most_chosen_sweeps),
      contacts_(static_cast<double>(contacts)),
      tolerance_(model.tolerance_at(rules.step)),
      overlap_speed_(model.solver.max_overlap * rules.min_radius / (control.caution * rules.step)) {
}

int StoppingRule::affordable(double times, int most) const {
  constexpr double contact_sweeps = 50'000;
  return static_cast<int>(min<double>(times * contact_sweeps / contacts_, most));
}

/// A small scene is solved more exactly, since that costs little and each body may be a result.
int StoppingRule::wanted_sweeps() const {
  const int for_load = max(for_load_, affordable(4, 8 * for_load_));
  return max(clamp(max(for_load, affordable(1, 500)), 4, most_chosen_), settings_->min_iterations);
}

int StoppingRule::next_test(int sweeps) const {
  if (sweeps == 0) return 1;
  if (settings_->chooses_sweeps)
    return sweeps + clamp(wanted_sweeps() - sweeps, 2, sweeps_between_tests);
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

bool StoppingRule::is_met(int sweeps, double residual) const {
  const SolverSettings& settings = *settings_;
  if (!settings.chooses_sweeps) {
    return residual <= tolerance_ &&
           (sweeps == settings.iterations || (tolerance_ > 0 && sweeps >= settings.min_iterations));
  }
  if (sweeps >= wanted_sweeps()) return for_load_ < most_chosen_;
  // The slow bending of a tall wall hardly shows in the residual.
  return residual <= (is_small() ? tolerance_ / 10 : tolerance_) &&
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
