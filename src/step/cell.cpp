#include "src/step/cell.hpp"

#include <fmt/core.h>

#include "kernels/failure.hpp"
#include "kernels/math/exponential.hpp"
#include "src/scene/limits.hpp"

namespace scree {
namespace {

/// The cell's inertia ÷ (the grains' mass × the square of their largest diameter). It is as light
/// as the sweeps can bear, so that it holds a stress closely however large it is.
constexpr double inertia_factor = 1;
/// The inertial number at which it closes in on a loose sample, unless the scene sets a rate.
constexpr double approach_number = 0.003;
/// Three times either of these two would raise the stress ratio of a steady shear by about 4%.
constexpr double usual_strain = 0.002;
constexpr double longest_step_share = 0.1;  ///< of the inertial time
/// In a step that the scene gives.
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

/// A length shrinks by just e^(−rate × step).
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

void DeformingCell::plan(Readings now) {
  if (!is_on()) return;
  require_room();
  const CellTable& table = *model_.scene.cell;
  std::vector<double> midway(now.begin(), now.end());
  midway[0] = clock_.time() + clock_.step() / 2;
  planned_ = prescribed_rate(midway);
  const double prescribed = norm_bound(planned_);

  const double diameter = 2 * model_.max_grain_radius;
  const double inertia = inertia_factor * model_.moving_mass * square(diameter) / model_.mass_unit;
  const double to_virial = report_.shape.volume() * clock_.kick() / model_.mass_unit;
  const double measured = norm_bound(report_.stress);
  double held = 0;
  double leeway = 0;
  CellServo servo;
  for (int axis = 0; axis < 3; ++axis) {
    if (!table.stress[axis]) continue;
    const double stress = (*table.stress[axis])(midway);
    const double fastest = table.max_strain_rate.value_or(
        max(approach_number / inertial_time(std::fabs(stress), diameter), 4 * prescribed));
    // Like a motor with a largest effort, it never holds the grains back beyond that stress.
    const double least = stress > 0 ? -fastest : -infinity;
    const double most = stress < 0 ? fastest : infinity;
    const double last = report_.rate.diagonal[axis];
    const double rate = planned_.diagonal[axis] = clamp(last, least, most);
    servo.yield[axis] = 1 / inertia;
    servo.untouched[axis] = last - rate - stress * to_virial / inertia;
    servo.least[axis] = least - rate;
    servo.most[axis] = most - rate;
    held = max(held, std::fabs(stress));
    leeway = max(leeway, max(std::fabs(rate), stress == 0 ? 0 : fastest));
  }
  leeway = min(leeway, most_strain / clock_.step());
  interactions_.set_cell_flow({true, planned_, planned_ - report_.rate, leeway});

  const double stress = max(held, measured);
  const double of_motion = density_ * square(model_.speed_scale);
  const double of_springs =
      model_.elastic_impulse / (square(model_.min_radius) * model_.longest_step);
  // A slower rebound has a thousandth of the energy that it takes to move a grain against it.
  drive_ = {servo, max(stress, max(of_motion, of_springs)) * to_virial,
            3000 * held / (density_ * model_.min_radius), 0.05 * root(measured / density_)};
  const double smallest = 2 * model_.min_radius;
  // In a jam the stress has no bound.
  const double for_measured =
      max(longest_step_share * inertial_time(measured, smallest), model_.longest_step / 32);
  step_limit_ = min(
      usual_strain / norm_bound(planned_),
      min(longest_step_share * inertial_time(held, smallest), held > 0 ? infinity : for_measured));
}

void DeformingCell::require_small_strain() const {
  const double strain = norm_bound(planned_) * clock_.step();
  if (!is_on() || strain <= most_strain) return;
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
