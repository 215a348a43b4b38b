#include "src/step/stopping_rule.hpp"

namespace scree {
namespace {

/// A test is a reduction over all ranks, and ends a CPU's wavefront.
constexpr int sweeps_between_tests = 10;
constexpr int most_chosen_sweeps = 20'000;
constexpr int most_when_jammed = 500;
/// The factor on the sweeps for stacks. A wall must be far stiffer to stand than to keep its
/// overlaps small; this holds one of 40 bricks.
constexpr double for_stacks = 8;
constexpr int sweeps_between_coarse = 30;

double sweeps_for_springs(double phase) { return 2.5 * phase + 3; }

/// Whether the bodies move so little that their forces are the result of interest: their kinetic
/// energy is less than that of a fall through 0.003 of a radius, on Earth.
bool is_quasi_static(const Model& model, double kinetic_energy) {
  constexpr double fall = 0.003;
  return kinetic_energy < (model.moving_mass + model.poured_mass) * 9.81 * fall * model.min_radius;
}

/// The size of a coarse correction that may be the last: the sweeps after it leave a few
/// thousandths of error in the load. A heavy lid turns a small error of velocity into a large
/// force, and so needs a smaller one.
double allowed_change(const Model& model) {
  double of_grains = model.poured_mass;
  for (const GroupCensus& group : model.census.groups) of_grains += group.mass;
  return max(0.02 * of_grains / (model.moving_mass + model.poured_mass), 0.004);
}

}  // namespace

StoppingRule::StoppingRule(const Model& model, bool is_stackable, const Rules& rules,
                           const SolveContext& solve_context)
    : settings_(&model.solver),
      is_stackable_(is_stackable),
      has_weight_to_carry_(!rules.cell.is_on && !rules.has_bonds()),
      most_chosen_(solve_context.control.is_jammed ? most_when_jammed : most_chosen_sweeps),
      contacts_(static_cast<double>(solve_context.contacts)),
      // Bonds need a tighter tolerance, since their whole stretch is small.
      tolerance_(model.tolerance_at(rules.step) *
                 (rules.has_bonds() && model.solver.chooses_sweeps ? 0.1 : 1)),
      overlap_speed_(model.solver.max_overlap * rules.min_radius /
                     (solve_context.control.caution * rules.step)),
      allowed_change_(allowed_change(model)),
      is_quasi_static_(is_quasi_static(model, solve_context.kinetic_energy)),
      has_wave_(solve_context.control.wave_share > 0.005),
      is_first_(!solve_context.control.has_solved) {}

int StoppingRule::affordable(double times, int most) const {
  constexpr double contact_sweeps = 50'000;
  return static_cast<int>(min<double>(times * contact_sweeps / contacts_, most));
}

bool StoppingRule::can_follow_springs(double phase, double load, bool has_rigid) {
  note_load(load);
  const double sweeps = sweeps_for_springs(phase);
  const int budget = settings_->chooses_sweeps
                         ? max(max(for_load_, is_quasi_static_ || has_wave_ ? 400 : 10),
                               affordable(4, most_chosen_ / 2))
                         : settings_->iterations;
  if (sweeps > budget) return false;
  for_springs_ = static_cast<int>(sweeps);
  has_rigid_ = has_rigid;
  return true;
}

bool StoppingRule::can_follow_bonds(double phase) {
  const double sweeps = phase > 0 ? sweeps_for_springs(phase) : 0;
  const int budget = settings_->chooses_sweeps ? most_chosen_ : settings_->iterations;
  for_springs_ = max(for_springs_, static_cast<int>(min<double>(sweeps, budget)));
  return sweeps <= budget;
}

bool StoppingRule::may_correct() const {
  return settings_->chooses_sweeps && !is_small() && has_rigid_ && has_weight_to_carry_ &&
         !has_diverged_ && most_chosen_ > most_when_jammed;
}

/// In a shallow flow, coarse corrections cost more than they save.
bool StoppingRule::corrects() const {
  return may_correct() && (is_quasi_static_ || for_load_ > 100);
}

bool StoppingRule::is_load_carried() const {
  return change_ <= allowed_change_ || corrected_at_ > 40 * sweeps_between_coarse;
}

bool StoppingRule::wants_coarse_correction(int sweeps) const {
  const int due = corrected_at_ == 0 ? 1 : corrected_at_ + sweeps_between_coarse;
  return corrects() && sweeps >= due && !is_load_carried();
}

void StoppingRule::note_coarse_correction(int sweeps, double change) {
  corrected_at_ = sweeps;
  change_ = change;
}

void StoppingRule::note_divergence() {
  has_diverged_ = true;
  corrected_at_ = 0;
}

int StoppingRule::needed_sweeps() const {
  if (!has_rigid_) return for_springs_;
  const int beside_coarse = min(for_load_, max(2 * sweeps_between_coarse, for_load_ * 3 / 10));
  return max(corrects() && !is_stackable_ ? beside_coarse : for_load_, for_springs_);
}

/// A small scene is solved more exactly, since that costs little and each body may be a result.
int StoppingRule::wanted_sweeps() const {
  const int for_load = max(needed_sweeps(), has_rigid_ ? affordable(4, 8 * needed_sweeps()) : 0);
  return max(clamp(max(for_load, affordable(1, 500)), 4, most_chosen_), settings_->min_iterations);
}

int StoppingRule::next_test(int sweeps) const {
  if (sweeps == 0) return 1;
  if (corrected_at_ > 0) return sweeps + sweeps_between_tests;
  if (settings_->chooses_sweeps)
    return sweeps + clamp(wanted_sweeps() - sweeps, 2, sweeps_between_tests);
  return min((sweeps / sweeps_between_tests + 1) * sweeps_between_tests, most_sweeps());
}

bool StoppingRule::wants_load(int sweeps) const {
  return settings_->chooses_sweeps && (sweeps == 1 || sweeps >= wanted_sweeps() ||
                                       corrected_at_ == sweeps - sweeps_between_tests);
}

void StoppingRule::note_load(double load) {
  if (first_load_ < 0) first_load_ = load;
  // A load that has grown in this solve has not yet spread through the bed, and will grow further.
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
  if (sweeps >= most_sweeps()) return needed_sweeps() < most_chosen_;
  // The slow bending of a tall wall hardly shows in the residual.
  const bool may_end_early =
      sweeps >= max(settings.min_iterations, is_stackable_ ? needed_sweeps() : 0);
  const bool is_converged =
      may_end_early && residual <= (is_small() ? tolerance_ / 10 : tolerance_);
  if (!corrects() || !is_quasi_static_) return is_converged || sweeps >= wanted_sweeps();

  // The error of a deep bed's load hardly shows in the residual either.
  if (!is_load_carried()) return false;
  const bool holds_overlap = may_end_early && residual <= 0.3 * overlap_speed_;
  return is_converged || (sweeps >= corrected_at_ + sweeps_between_coarse &&
                          (holds_overlap || sweeps >= wanted_sweeps()));
}

int StoppingRule::most_sweeps() const {
  return settings_->chooses_sweeps ? max(most_chosen_, settings_->min_iterations)
                                   : settings_->iterations;
}

/// A small damping d carries loads furthest in few sweeps; d = 1 leaves the least noise. See
/// Momentum.
float StoppingRule::damping() const {
  if (settings_->damping > 0) return static_cast<float>(settings_->damping);
  if (is_small() || is_stackable_ || for_springs_ > 0) return 1;
  return is_quasi_static_ ? 0.2F : 0.05F;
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
