#include "src/step/sleep/cell_monitor.hpp"

#include "kernels/sleep/cell_kernels.hpp"
#include "src/step/sleep/near_cells.hpp"

namespace scree {

SleepCellMonitor::SleepCellMonitor(const RankContext& context, const Model& model,
                                   const Interactions& interactions, const BodyStore& bodies,
                                   const ContactFinder& finder, const SleepLimits& limits,
                                   const SleepState& state)
    : context_(context),
      model_(model),
      interactions_(interactions),
      bodies_(bodies),
      finder_(finder),
      state_(state),
      limits_(limits),
      quantum_{0x1p-40 * (model.moving_mass + model.poured_mass) / model.mass_unit *
               length(model.scene.gravity)} {}

void SleepCellMonitor::follow_state() {
  listed_cells_.clear();
  std::vector<Index> places;
  std::vector<CellStatus> statuses;
  for (Index i = 0; i < state_.cells.size(); ++i) {
    statuses.push_back(state_.cells[i].status);
    places.push_back(static_cast<Index>(listed_cells_.size()));
    if (statuses.back() == CellStatus::listed) listed_cells_.push_back(i);
  }
  places_.assign(context_.device, places);
  statuses_.assign(context_.device, statuses);
}

RestingGrains SleepCellMonitor::find_resting() {
  const Span<const Grain> grains = bodies_.grains().grains.read();
  const RestingGrains here =
      reduce(context_.device, grains.size,
             FindRestingGrains{interactions_.on_device(), state_.grid, limits_.rest_speed, grains});
  return context_.exchanging([&] { return context_.ranks.reduce(here); });
}

bool SleepCellMonitor::find_intrusion() {
  const ContactView rows = finder_.view();
  const Total grains = reduce(
      context_.device, rows.spheres.size,
      CountGrainsNearDormant{interactions_.on_host().step, state_.grid, model_.max_grain_radius,
                             statuses(), rows.spheres, rows.members});
  const std::vector<Index> cells =
      cells_near_moving_bodies(model_, interactions_, bodies_.named(), state_.grid, false,
                               [&](Index cell) { return state_.cells[cell].is_asleep(); });
  return context_.exchanging([&] { return context_.ranks.sum(grains.value + cells.size()); }) > 0;
}

std::vector<CellReading> SleepCellMonitor::read_all(double kick) {
  Device& device = context_.device;
  const SleepGrid& grid = state_.grid;
  const ContactView rows = finder_.view();
  Array<float> own_overlaps = Array<float>::zeros(device, grid.size());
  sums_.reset_to_zeros(device, grid.size());
  add_forces(kick, {}, own_overlaps.write());
  for_each(device, rows.spheres.size,
           NoteDisturbances{
               interactions_.on_device(), grid, creeping_speed(limits_, bodies_.named()),
               limits_.waking_speed, model_.max_grain_radius, SleepLimits::solves_between_reviews,
               rows.spheres, rows.members, bodies_.grains().grains.read(), sums_.write()});
  std::vector<CellReading> readings = sum_over_ranks();

  // Not all ranks know a moving body, so it is signalled by an infinite overlap in the maximum.
  std::vector<float> overlaps = own_overlaps.download();
  const auto has_grains = [&](Index i) {
    return state_.cells[i].is_asleep() || readings[i].awake > 0;
  };
  for (const Index cell :
       cells_near_moving_bodies(model_, interactions_, bodies_.named(), grid, true, has_grains))
    overlaps[cell] = HUGE_VALF;
  context_.exchanging([&] { context_.ranks.max(overlaps); });
  for (Index i = 0; i < grid.size(); ++i) readings[i].overlap = overlaps[i];
  for (const Index cell : cells_near_inlets(model_, grid)) readings[cell].is_disturbed = true;
  return readings;
}

std::vector<CellReading> SleepCellMonitor::read_listed(double kick) {
  if (listed_cells_.empty()) return {};
  sums_.reset_to_zeros(context_.device, static_cast<Index>(listed_cells_.size()));
  add_forces(kick, places_.read(), {});
  return sum_over_ranks();
}

void SleepCellMonitor::add_forces(double kick, Span<const Index> places, Span<float> overlaps) {
  Device& device = context_.device;
  const CellAccumulator accumulator{state_.grid, quantum_, places, sums_.write()};
  const ContactView contacts = finder_.view();
  for_each(
      device, contacts.spheres.size,
      SumGrainsByCell{accumulator, interactions_.on_device(), contacts.spheres, contacts.members});
  for_each(device, contacts.grain_contacts,
           SumContactsByCell{accumulator, 1 / kick, contacts, overlaps});
  for_each(
      device, finder_.frozen().size,
      SumFrozenImpulsesByCell{accumulator, contacts.spheres, contacts.members, finder_.frozen()});
}

std::vector<CellReading> SleepCellMonitor::sum_over_ranks() {
  std::vector<CellSums> sums = sums_.download();
  Reduction reduction(context_.ranks);
  reduction.sum(sums);
  context_.exchanging([&] { reduction.run(); });
  std::vector<CellReading> readings;
  readings.reserve(sums.size());
  for (const CellSums& each : sums) {
    readings.push_back({.awake = static_cast<Index>(each.awake),
                        .creeping = static_cast<Index>(each.creeping),
                        .contact_ends = static_cast<Index>(each.contact_ends),
                        .is_disturbed = each.disturbances > 0,
                        .load = static_cast<float>(from_fixed(each.load) * quantum_.size),
                        .net_force = to_float(quantum_.force(each.net_force))});
  }
  return readings;
}

}  // namespace scree
