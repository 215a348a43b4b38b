#include "src/step/step_control.hpp"

#include <algorithm>
#include <array>

#include "kernels/failure.hpp"
#include "src/step/readings.hpp"

namespace scree {
namespace {

/// The sweeps that loads need grow with the step. Beyond this many, shorter steps cost no more and
/// are more accurate.
constexpr double most_sweeps_for_load = 150;
constexpr double most_growth = 2.5;
constexpr std::uint64_t wait_after_shortening = 5;
/// The limit on `SpringMeasures::unresolved_share`. It gives a lone impact about 50 steps.
constexpr double most_unresolved = 0.03;
constexpr double most_blow_on_bonds = 0.25;
/// The limit on a bond's ω h. Beyond it, a sweep's change is lost in the rounding of the impulse.
constexpr double most_phase_of_bonds = 120;

/// The factor by which the step was too long for elastic contacts or bonds.
double excess_of(const Solution& solved) {
  return max(solved.springs.unresolved_share / most_unresolved,
             max(solved.bonds.blow / most_blow_on_bonds, solved.bonds.phase / most_phase_of_bonds));
}

/// Whether a formula is nearly linear over a step: far more so than over 32 steps. A sine wave
/// needs about 25 steps a period for that. A shorter step locates a jump of a load, but would only
/// make a jump of a position more violent. So a position (`is_place`) is judged by the median of
/// three steps.
bool is_resolved(const Formula& formula, bool is_place, std::vector<double>& readings, double time,
                 double step) {
  if (formula.constant()) return true;
  double size = 0;
  const auto at = [&](double steps) {
    readings[0] = time + steps * step;
    const double value = formula(readings);
    size = max(size, std::fabs(value));
    return value;
  };
  // Sample at the golden section, where no period that divides the step is aliased away.
  constexpr double golden = 0.381966;
  const auto bend = [&](double first, double last, double share) {
    const double start = at(first);
    return std::fabs(at(first + share * (last - first)) - start - share * (at(last) - start));
  };
  try {
    std::array bends{bend(0, 1, golden), bend(6, 7, golden), bend(13, 14, golden)};
    const double own = bends[0];
    std::ranges::sort(bends);
    const double near = is_place ? bends[1] : max(own, bends[1]);
    const double far = max(bend(0, 32, golden), max(bend(0, 32, 0.17), bend(0, 32, 0.73)));
    return near <= 0.004 * far + 1e-12 * size;
  } catch (const RunError&) {
    return true;  // the run may end before then
  }
}

}  // namespace

StepControl::StepControl(const Model& model, Clock& clock, const ControlState& state)
    : model_(model),
      clock_(clock),
      is_on_(model.scene.step == 0 || model.solver.chooses_sweeps),
      state_(state) {}

double StepControl::most_travel() const { return 0.25 / (state_.is_jammed ? 1 : state_.caution); }

void StepControl::choose(const ContactTotals& last, const Solution& solved,
                         const NamedBodies& named, const StepReport& report) {
  if (!is_on_) return;
  const double step = clock_.step();
  const bool is_chosen = model_.scene.step == 0;
  double most = state_.wait > 0 ? step : most_growth * step;
  state_.wait -= state_.wait > 0 ? 1 : 0;
  // Here travel only keeps the step from growing. `shorten_for` checks the next step's own travel.
  most = min(most, max(step, 0.8 * step * most_travel() / last.max_travel));
  const double for_load = step * max(most_sweeps_for_load / solved.sweeps_for_load, 0.5);
  if (!state_.is_jammed) most = min(most, max(for_load, model_.longest_step / 32));
  if (const double excess = excess_of(solved); excess * most_growth > 1) {
    most = min(most, step / min(excess, 1.0));
    state_.wait = 2 * wait_after_shortening;  // the end of an impact does little work
  }
  if (solved.springs.vibration_share > 0.003) most = min(most, step);
  if (is_chosen) most = min(most, named.step_limit());
  clock_.fit(min(most, model_.longest_part));
  while (is_chosen && clock_.step() > max(step / 4, model_.longest_step / 1000) &&
         !resolves_formulas(report) && clock_.fit(0.9 * clock_.step())) {
    state_.wait = wait_after_shortening;
  }
}

bool StepControl::resolves_formulas(const StepReport& report) const {
  std::vector<double> readings = readings_of(report);
  const auto of_load = [&](const Formula& formula) {
    return is_resolved(formula, false, readings, clock_.time(), clock_.step());
  };
  const auto of_place = [&](const std::optional<Formula>& formula) {
    return !formula || is_resolved(*formula, true, readings, clock_.time(), clock_.step());
  };
  const auto of_body = [&](const BodyTable& body) {
    return std::ranges::all_of(body.force, of_load) && std::ranges::all_of(body.torque, of_load) &&
           std::ranges::all_of(body.surface.velocity, of_load) && of_load(body.surface.speed) &&
           (!body.motion ||
            (std::ranges::all_of(body.motion->offset, of_place) && of_place(body.motion->angle)));
  };
  const auto of_joint = [&](const JointTable& joint) {
    return std::ranges::all_of(joint.drives, [&](const Drive& drive) {
      if (!drive.motor) return true;
      const Formula& target = drive.motor->target;
      return drive.motor->kind == Motor::Kind::effort ? of_load(target) : of_place(target);
    });
  };
  const std::optional<CellTable>& cell = model_.scene.cell;
  const auto of_stress = [&](const std::optional<Formula>& stress) {
    return !stress || of_load(*stress);
  };
  if (cell) {
    return std::ranges::all_of(cell->strain_rate, of_load) &&
           std::ranges::all_of(cell->shear_rate, of_load) &&
           std::ranges::all_of(cell->stress, of_stress);
  }
  return std::ranges::all_of(model_.scene.bodies, of_body) &&
         std::ranges::all_of(model_.scene.joints, of_joint);
}

bool StepControl::shorten_for(const ContactTotals& coming) {
  return coming.max_travel > most_travel() &&
         shorten_to(clock_.step() * most_travel() / coming.max_travel);
}

bool StepControl::shorten_for(const Solution& solved) {
  const double excess = excess_of(solved);
  return excess > 1.5 && shorten_to(clock_.step() * max(1 / excess, 0.25));
}

bool StepControl::shorten_to(double most) {
  if (!is_on_ || !(most < clock_.step())) return false;
  state_.wait = wait_after_shortening;
  return clock_.fit(most);
}

void StepControl::note_solve(const Solution& solved, bool may_be_jammed) {
  state_.has_solved = true;
  state_.is_jammed = (may_be_jammed || solved.ending != Solution::Ending::converged) &&
                     model_.solver.chooses_sweeps;
  state_.wave_share = max(solved.springs.wave_share, 0.8 * state_.wave_share);
}

bool StepControl::note_overlap(double overlap) {
  const bool has_grown = overlap > std::exchange(state_.overlap, overlap);
  if (!is_on_) return has_grown;
  const double excess = overlap / (0.8 * model_.solver.max_overlap * model_.min_radius);
  const double change = has_grown && excess > 1 ? min(excess, 1.5) : 0.98;
  state_.caution = clamp(state_.caution * change, 1.0, 8.0);
  return has_grown;
}

}  // namespace scree
