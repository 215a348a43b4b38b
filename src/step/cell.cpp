#include "src/step/cell.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "kernels/math/exponential.hpp"
#include "src/scene/limits.hpp"

namespace scree {
namespace {

/// The inertial number at which stress control compresses a loose sample, unless the scene sets a
/// rate.
constexpr double approach_number = 0.003;
/// The limits of a step: its strain, and its length. Steps four times as long as these allow raise
/// the stress ratio of a steady shear by 3%.
constexpr double usual_strain = 0.002;
constexpr double longest_step_share = 0.1;  ///< of the inertial time
/// The largest strain in one step, even if the scene sets the step.
constexpr double most_strain = 0.1;

/// The same lattice, with each tilt no more than half of its period.
CellShape least_tilted(CellShape shape) {
  const Vec3d& periods = shape.edges.diagonal;
  auto& [xy, xz, yz] = shape.edges.above;
  const auto excess = [](double tilt, double period) { return std::floor(tilt / period + 0.5); };
  const double layers = excess(yz, periods.y);
  yz -= layers * periods.y;
  xz -= layers * xy;
  xz -= excess(xz, periods.x) * periods.x;
  xy -= excess(xy, periods.x) * periods.x;
  return shape;
}

}  // namespace

DeformingCell::DeformingCell(const Model& model, const Clock& clock, Interactions& interactions,
                             std::span<const CellReport> saved)
    : model_(model), clock_(clock), interactions_(interactions) {
  if (!is_on()) return;
  const Scene& scene = model.scene;
  for (std::size_t group = 0; group < scene.grains.size(); ++group) {
    solid_volume_ +=
        model.census.groups[group].mass / scene.materials[scene.grains[group].material].density;
  }
  if (solid_volume_ == 0) throw InputError(scene.cell->place, "the cell holds no grains");
  density_ = model.moving_mass / solid_volume_;
  // The least inertia that the sweeps tolerate, so that even a large cell holds its stress closely.
  inertia_ = model.moving_mass * square(2 * model.max_grain_radius);
  if (!saved.empty()) report_ = saved.front();
  take_shape(saved.empty() ? scene.periodicity.shape() : report_.shape);
}

void DeformingCell::take_shape(const CellShape& shape) {
  report_.shape = shape;
  report_.solid_fraction = solid_volume_ / shape.volume();
  interactions_.set_periodicity(Periodicity(shape));
}

double DeformingCell::inertial_time(double stress, double diameter) const {
  return diameter * root(density_ / stress);
}

/// The normal rates are set so that one step scales a length by exactly e^(−rate × step).
Triangular3d DeformingCell::prescribed_rate(Readings midway) const {
  const CellTable& table = *model_.scene.cell;
  const double step = clock_.step();
  Triangular3d rate;
  for (int axis = 0; axis < 3; ++axis) {
    const double strain = clamp(table.strain_rate[axis](midway) * step, -100.0, 100.0);
    rate.diagonal[axis] = (exponential(-strain) - 1) / step;
    rate.above[axis] = table.shear_rate[axis](midway);
  }
  return rate;
}

Vec3d DeformingCell::held_stresses(Readings midway) const {
  const CellTable& table = *model_.scene.cell;
  Vec3d held;
  for (int axis = 0; axis < 3; ++axis) {
    held[axis] = table.stress[axis] ? (*table.stress[axis])(midway) : 0;
    if (limits::stress.holds(held[axis])) continue;
    throw RunError(fmt::format("{}: at t = {:g} s cell.stress.{} is {:g} Pa, which is beyond ±{:g}",
                               table.place, clock_.time(), std::string(2, "xyz"[axis]), held[axis],
                               limits::stress.high));
  }
  return held;
}

double DeformingCell::fastest_rate(double stress, double prescribed, double kinetic_energy) const {
  // Bouncing grains shake the cell like one more degree of freedom. Clipping one side of that
  // fluctuation would lower the mean stress.
  const double freedoms = 3 * static_cast<double>(model_.census.grain_count());
  const double shaking = interactions_.on_host().has_restitution
                             ? root(2 * kinetic_energy / (freedoms * inertia_))
                             : 0;
  const double slow =
      approach_number / inertial_time(std::fabs(stress), 2 * model_.max_grain_radius);
  return model_.scene.cell->max_strain_rate.value_or(max(slow, 4 * max(prescribed, shaking)));
}

double DeformingCell::longest_step(double held) const {
  const auto for_stress = [&](double stress) {
    return longest_step_share * inertial_time(stress, 2 * model_.min_radius);
  };
  // The measured stress is unbounded in a jam, so its limit on the step has a floor.
  const double for_measured = max(for_stress(norm_bound(report_.stress)), model_.longest_step / 32);
  return min(usual_strain / norm_bound(planned_), held > 0 ? for_stress(held) : for_measured);
}

void DeformingCell::plan(Readings now, double kinetic_energy) {
  if (!is_on()) return;
  require_room();
  std::vector<double> midway(now.begin(), now.end());
  midway[0] = clock_.time() + clock_.step() / 2;
  const Vec3d stresses = held_stresses(midway);
  planned_ = prescribed_rate(midway);
  const double prescribed = norm_bound(planned_);

  const double mobility = model_.mass_unit / inertia_;
  const double to_virial = report_.shape.volume() * clock_.kick() / model_.mass_unit;
  double leeway = 0;
  CellServo servo;
  for (int axis = 0; axis < 3; ++axis) {
    if (!model_.scene.cell->stress[axis]) continue;
    const double stress = stresses[axis];
    const double fastest = fastest_rate(stress, prescribed, kinetic_energy);
    // Only the grains can drive the cell faster than `fastest`, and it must not coast on
    // afterwards.
    const double kept = stress == 0 ? 0 : fastest;
    const double rate = planned_.diagonal[axis] = clamp(report_.rate.diagonal[axis], -kept, kept);
    servo.mobility[axis] = mobility;
    servo.untouched[axis] = -stress * to_virial * mobility;
    servo.least[axis] = stress > 0 ? -fastest - rate : -infinity;
    servo.most[axis] = stress < 0 ? fastest - rate : infinity;
    leeway = max(leeway, max(std::fabs(report_.rate.diagonal[axis]), kept));
  }
  interactions_.set_cell_flow(
      {true, planned_, planned_ - report_.rate, min(leeway, most_strain / clock_.step())});

  const double held = norm_bound({stresses});
  const double measured = norm_bound(report_.stress);
  const double of_motion = density_ * square(model_.speed_scale);
  const double of_springs =
      model_.elastic_impulse / (square(model_.min_radius) * model_.longest_step);
  // The largest force is some ten times the mean, and a contact's step length is a fraction of a
  // grain's mass.
  constexpr double far_beyond_any_load = 3000;
  drive_ = {.servo = servo,
            .usual_virial = max(max(held, measured), max(of_motion, of_springs)) * to_virial,
            .usual_load = far_beyond_any_load * held / (density_ * model_.min_radius),
            // A slower rebound has about a thousandth of the energy needed to move a grain against
            // the stress.
            .least_impact_speed = 0.05 * root(measured / density_)};
  step_limit_ = longest_step(held);
}

void DeformingCell::require_small_strain() {
  if (norm_bound(planned_) * clock_.step() <= most_strain) return;
  interactions_.set_cell_flow({true});
  throw RunError(fmt::format(
      "{}: at t = {:g} s the cell would deform by more than {:g}% in one step of {:g} s. Shorten "
      "time.step, or lower the strain rate",
      model_.scene.cell->place, clock_.time(), 100 * most_strain, clock_.step()));
}

void DeformingCell::require_room() const {
  const double least = Periodicity::least_diameters * 2 * model_.max_grain_radius;
  for (int axis = 0; axis < 3; ++axis) {
    const double period = report_.shape.edges.diagonal[axis];
    if (period >= least && period <= limits::extent.high) continue;
    throw RunError(fmt::format(
        "{}: at t = {:g} s the cell has {} to {:g} m along {}{}", model_.scene.cell->place,
        clock_.time(), period < least ? "shrunk" : "grown", period, "xyz"[axis],
        period < least ? ", about twice the largest grain's diameter. Begin with a longer one"
                       : ""));
  }
}

CellStrain DeformingCell::advance(const CellLoad& load, const Vec3d& correction) {
  if (!is_on()) return {};
  const CellShape before = report_.shape;
  const double step = clock_.step();
  report_.rate = planned_ + Triangular3d{load.rate_change};
  report_.stress = scaled(load.virial, model_.mass_unit / (clock_.kick() * before.volume()));
  report_.coordination_number = 2 * static_cast<double>(load.loaded_contacts) /
                                static_cast<double>(model_.census.grain_count());
  const CellStrain strain{true, before.centre, scaled(report_.rate, step),
                          scaled(report_.rate + Triangular3d{correction}, step)};
  take_shape(least_tilted({before.centre, before.edges + product(strain.whole, before.edges)}));
  return strain;
}

}  // namespace scree
