#include "src/step/sleep/sleep.hpp"

#include <algorithm>
#include <bit>

#include "kernels/sleep/cell_kernels.hpp"
#include "src/step/sleep/near_cells.hpp"
#include "src/step/sleep/supports.hpp"

namespace scree {

// An exported problem must cover the whole scene, so exports turn sleep off.
bool may_sleep(const Model& model) {
  const Scene& scene = model.scene;
  return model.solver.sleep && length(scene.gravity) > 0 && scene.problem_steps.empty() &&
         expected_grains(scene, model.census) >= SleepLimits::fewest_resting;
}

Sleep::Sleep(const RankContext& context, const Model& model, const Interactions& interactions,
             BodyStore& bodies, const InletsAndSinks& inlets_and_sinks, const NeighbourList& list,
             const ContactFinder& finder, SleepState state)
    : context_(context),
      model_(model),
      interactions_(interactions),
      bodies_(bodies),
      inlets_and_sinks_(inlets_and_sinks),
      list_(list),
      finder_(finder),
      is_on_(may_sleep(model)),
      limits_(model),
      state_(std::move(state)),
      monitor_(context, model, interactions, bodies, finder, limits_, state_) {
  follow_state();
}

bool Sleep::review(std::uint64_t solves, double time, double kick) {
  if (!is_on_ || solves % SleepLimits::solves_between_reviews != 0) return false;
  return fit_grid() || (!state_.cells.empty() && update_cells(kick, time));
}

bool Sleep::fit_grid() {
  const RestingGrains resting = monitor_.find_resting();
  const std::uint64_t count = resting.count + grain_count_;
  if (count < SleepLimits::fewest_resting) {
    if (!is_any()) state_ = {};
    return false;
  }
  if (resting.outside < count / 100) return false;
  if (is_any()) return wake_everything();  // and lay the grid at the next review
  state_ = {.grid = grid_around(model_, interactions_.on_host(), resting.box, state_.grid)};
  state_.cells.resize(state_.grid.size());
  return false;
}

bool Sleep::wake_in_reach(double kick) {
  if (!is_any()) return false;
  const NamedBodies& named = bodies_.named();
  const auto moves = [&](const SupportLoad& each) {
    return !is_still(named.on_host().bodies[named.mechanisms().bodies().place_of(each.body)]);
  };
  if (!is_on_ || switches() != state_.switches || std::ranges::any_of(state_.supports, moves))
    return wake_everything();
  return monitor_.find_intrusion() && update_cells(kick, std::nullopt);
}

bool Sleep::check_loads(int failures, double kick) {
  const std::vector<CellReading> readings = monitor_.read_listed(kick);
  std::uint64_t frozen_ends = contact_ends_;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    state_.cells[monitor_.listed_cells()[i]].imbalance = readings[i].net_force;
    frozen_ends -= min<std::uint64_t>(readings[i].contact_ends, frozen_ends);
  }
  state_.contacts = frozen_ends / 2;

  const std::vector<Index> overloaded = overloaded_cells(state_, monitor_.listed_cells());
  if (overloaded.empty()) return false;
  constexpr int most_failures = 4;
  if (failures == most_failures) return wake_everything();
  std::vector<bool> must_wake(state_.cells.size());
  for (const Index centre : overloaded) {
    state_.grid.visit_around(centre, 1 << failures,
                             [&](Index cell) { must_wake[cell] = state_.cells[cell].is_asleep(); });
  }
  return update_cells(kick, std::nullopt, must_wake);
}

bool Sleep::update_cells(double kick, std::optional<double> time,
                         const std::vector<bool>& must_wake) {
  std::vector<CellReading> readings = monitor_.read_all(kick);
  for (Index i = 0; i < must_wake.size(); ++i) readings[i].is_disturbed |= must_wake[i];
  std::vector<CellStatus> before;
  std::vector<bool> occupied;
  for (const SleepCell& cell : state_.cells) {
    occupied.push_back(cell.is_asleep() || readings[before.size()].awake > 0);
    before.push_back(cell.status);
  }

  const std::vector<bool> fallen_asleep = update_cell_statuses(limits_, readings, time, state_);
  if (std::ranges::count(fallen_asleep, true) > 0) {
    add_support_loads(context_, list_, bodies_.named(), finder_.contacts(), monitor_.quantum(),
                      kick, fallen_asleep, state_);
  }
  assign_supports(model_.scene.gravity, state_);
  choose_listed_cells(occupied, state_);
  state_.switches = switches();
  follow_state();
  return !std::ranges::equal(before, state_.cells, {}, {}, &SleepCell::status);
}

bool Sleep::wake_everything() {
  state_.cells.assign(state_.cells.size(), {});
  state_.supports.clear();
  follow_state();
  return true;
}

void Sleep::follow_state() {
  monitor_.follow_state();
  grain_count_ = contact_ends_ = 0;
  max_overlap_ = 0;
  for (const SleepCell& cell : state_.cells) {
    if (!cell.is_asleep()) continue;
    grain_count_ += cell.grains;
    contact_ends_ += cell.contact_ends;
    max_overlap_ = max<double>(max_overlap_, cell.overlap);
  }
  if (!is_any()) state_.contacts = 0;
}

std::uint64_t Sleep::switches() const {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t word) {
    hash = std::rotl((hash + word + 1) * 0x9E3779B97F4A7C15U, 29);
  };
  for (const bool is_active : interactions_.active_groups()) add(is_active ? 1 : 0);
  for (const Index sink : inlets_and_sinks_.open_sinks()) add(sink);
  return hash;
}

void Sleep::regroup(double kick, bool is_resuming) {
  Device& device = context_.device;
  GrainStore& store = bodies_.grains();
  dormant_.give_back(device, state_, store);
  Flags is_dormant(device, store.size());
  for_each(device, store.size(),
           FollowCells{interactions_.on_device(), state_.grid, is_resuming, monitor_.statuses(),
                       store.grains.write(), is_dormant.write()});
  dormant_.take(device, model_.scene.periodicity, state_.grid, is_dormant, kick, store);
}

void Sleep::add_impulses(double kick, std::vector<BodyImpulse>& on_named) const {
  if (!is_any()) return;
  const std::vector<Screw> loads = loads_on_supports(state_, bodies_.named());
  for (std::size_t i = 0; i < loads.size(); ++i)
    on_named[i].by_contacts = on_named[i].by_contacts + loads[i] * kick;
}

}  // namespace scree
