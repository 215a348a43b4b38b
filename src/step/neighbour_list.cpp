#include "src/step/neighbour_list.hpp"

#include <algorithm>

#include "kernels/solve/contact_arrays.hpp"
#include "src/setup/memory.hpp"

namespace scree {
namespace {

std::uint64_t most_contacts(const RankContext& context) {
  constexpr std::uint64_t bytes_per_contact = 100;
  constexpr std::uint64_t most_indices = SlotSource::most_numbers;
  const std::uint64_t bytes = context.device.is_gpu()
                                  ? context.device.gpu().free_bytes()
                                  : available_memory_each(context.ranks.local_size());
  return std::min(bytes / bytes_per_contact, most_indices);
}

double strain_in_step(const Rules& rules) { return norm_bound(rules.cell.rate) * rules.step; }

/// Flags the grains of a generation that have no row.
Flags waiting_in(Device& device, const GrainStore& store, Index generation) {
  Flags flags(device, store.size());
  for_each(device, store.size(),
           FlagGeneration{generation, store.grains.read(), store.rows.read(), flags.write()});
  return flags;
}

/// As `select`, but with a known `count`, so that the host need not wait for a GPU.
Array<Index> select_counted(Device& device, const Flags& flags, Index count, std::uint8_t low = 1,
                            std::uint8_t high = 1) {
  Array<Index> positions;
  if (count == 0) return positions;
  Array<Index> found(device, 1);
  queue_select(device, flags, positions, found.write(), low, high);
  positions.resize(device, count);
  return positions;
}

}  // namespace

NeighbourList::NeighbourList(const RankContext& context, const Model& model, ListState state)
    : context_(context),
      model_(model),
      capacity_(most_contacts(context)),
      state_(std::move(state)),
      ghosts_(context),
      halo_(context.device, context.ranks, context.transport),
      migration_(context.device, context.ranks, context.transport) {}

void NeighbourList::drift_with(const Rules& rules, const DriftSums& sums, double time) {
  state_.drift.follow(rules, sums, time);
  if (time == 0) return;
  ++state_.age;
  state_.appended_row_steps += state_.listed - state_.first_listed;
}

NeighbourList::Change NeighbourList::follow(const Rules& rules, bool has_moved, const Cuts& cuts,
                                            GrainStore& store) {
  Device& device = context_.device;
  link(store);
  listings_.reset(device, store.size());
  for_each(device, store.size(),
           FollowGrains{skins(rules), has_moved, store.grains.write(), store.rows.write(), views(),
                        listings_.write()});
  own_turnover_.start_reduce(device, store.size(),
                             CountTurnover{frame(rules), cuts.box(context_.ranks.rank()),
                                           listings_.read(), store.grains.read()});
  context_.reduce_beside(
      [&](Reduction& reduction) {
        turnover_ = own_turnover_.value();
        unlisted_ = static_cast<Index>(store.size() - turnover_.staying - turnover_.newcomers);
        reduction.sum(turnover_.staying);
        reduction.sum(turnover_.newcomers);
        reduction.sum(turnover_.migrants);
      },
      [&] { refresh_ghosts(rules); });
  if (needs_rebuild(rules)) return Change::rebuild;
  return turnover_.newcomers > 0 ? Change::append : Change::none;
}

ListFrame NeighbourList::frame(const Rules& rules) const {
  if (state_.strain_allowed == 0) return {state_.drift};
  const Triangular3d back = product(state_.cell.edges, inverse(rules.periodicity.edges()));
  return {state_.drift,
          {state_.cell.centre, back - Triangular3d{{1, 1, 1}}, state_.strain_allowed}};
}

Rules NeighbourList::as_listed(Rules rules) const {
  if (rules.cell.is_on) rules.periodicity = Periodicity(state_.cell);
  return rules;
}

void NeighbourList::fix_cell(const Rules& rules) {
  if (!rules.cell.is_on) return;
  state_.cell = rules.periodicity.shape();
  // Limit the strain so that a slender cell's anchors stay within the periods that an Image can
  // encode.
  const Vec3d periods = state_.cell.edges.diagonal;
  const double for_images = 4 * min(periods.x, min(periods.y, periods.z)) / length(periods);
  state_.strain_allowed = max(min(0.05, for_images), 1.5 * strain_in_step(rules));
}

bool NeighbourList::needs_rebuild(const Rules& rules) const {
  // The strain is also exceeded when a tilt flips by a period, which renumbers the images.
  if (rules.cell.is_on &&
      norm_bound(frame(rules).cell.change) + strain_in_step(rules) >= state_.strain_allowed)
    return true;
  // Vacant rows waste work, and appended ones lie far from their neighbours in memory.
  const std::uint64_t vacant = state_.listed - turnover_.staying;
  const std::uint64_t appended = state_.listed - state_.first_listed + turnover_.newcomers;
  if (2 * (vacant + appended) > turnover_.staying + turnover_.newcomers) return true;
  // A few appended rows cost little in one step, but over many steps as much as a rebuild.
  if (state_.appended_row_steps > 2 * state_.listed) return true;
  // Each new grain must search the bins of every generation.
  constexpr std::size_t most_generations = 32;
  if (turnover_.newcomers > 0 && state_.frame_limits.size() >= most_generations) return true;
  // The ranks' boxes do not move with a drifting bed, and its grains migrate only at a rebuild.
  constexpr std::uint64_t least_age = 32;
  return state_.age >= least_age && length(state_.drift.offset) > 12 * model_.max_grain_radius;
}

void NeighbourList::apply(Change change, const Rules& rules, const Cuts& cuts, GrainStore& store) {
  if (change == Change::none) return;
  Device& device = context_.device;
  const bool rebuilds = change == Change::rebuild;
  if (rebuilds) {
    clear(store);
    state_ = {.drift = {state_.drift.velocity},
              .first_listed = turnover_.staying + turnover_.newcomers};
    fix_cell(rules);
  }
  state_.listed += turnover_.newcomers + (rebuilds ? turnover_.staying : 0);

  const auto generation = static_cast<Index>(state_.frame_limits.size());
  const Turnover own = own_turnover_.value();
  auto count = static_cast<Index>(own.newcomers + (rebuilds ? own.staying : 0));
  Array<Index> chosen = select_counted(device, listings_, count, Listing::new_row,
                                       rebuilds ? Listing::own_row : Listing::new_row);
  for_each(device, chosen.size(),
           AnchorGrains{skins(rules), generation, chosen.read(), store.grains.write()});
  if (!rebuilds && own.migrants == 0) chosen = {};
  if (rebuilds || turnover_.migrants > 0) count += migrate(cuts, chosen, store);
  chosen = {};
  // Vacated rows still refer to their grains, so the links must be made again.
  store.is_reordered = store.is_reordered || own.newcomers > 0 || unlisted_ > 0;
  link(store);
  list_generation(rules, generation, count, store);
  refresh_ghosts(rules);
  if (rebuilds) put_store_in_order(store);
}

void NeighbourList::rebuild(const Rules& rules, const Cuts& cuts, GrainStore& store) {
  clear(store);
  std::ignore = follow(rules, true, cuts, store);
  apply(Change::rebuild, rules, cuts, store);
}

void NeighbourList::restore(const Rules& rules, const Cuts& cuts, GrainStore& store) {
  Device& device = context_.device;
  clear(store);
  for (Index generation = 0; generation < state_.frame_limits.size(); ++generation) {
    Array<Index> chosen = selected(device, waiting_in(device, store, generation));
    const Index count = chosen.size() + migrate(cuts, chosen, store);
    chosen = {};
    link(store);
    list_generation(rules, generation, count, store);
  }
  refresh_ghosts(rules);
  put_store_in_order(store);
}

void NeighbourList::list_in_place(const Rules& rules, GrainStore& store) {
  Device& device = context_.device;
  listings_.reset(device, store.size());
  for_each(device, store.size(),
           FollowGrains{skins(rules), true, store.grains.write(), store.rows.write(), views(),
                        listings_.write()});
  const Array<Index> chosen = selected(device, listings_);
  for_each(device, chosen.size(),
           AnchorGrains{skins(rules), 0, chosen.read(), store.grains.write()});
  list_generation(rules, 0, chosen.size(), store);
  refresh_ghosts(rules);
}

std::vector<Box> NeighbourList::territories(double step) const {
  // A grain searches for named shapes in a ball as wide as its travel. That ball can pass its skin
  // by the skin's whole width, from one side to the other, plus the frame's travel in the step.
  const LevelScale scale{step, model_.min_radius, state_.level_shift};
  std::vector<Box> boxes(context_.ranks.size());
  for (int rank = 0; rank < context_.ranks.size(); ++rank) {
    const std::span<const Box> levels = ghosts_.demands().boxes_of(rank);
    for (Index level = 0; level < levels.size(); ++level) {
      if (is_empty(levels[level])) continue;
      const double beyond = 2 * scale.max_reach(level) + step * length(state_.drift.velocity);
      boxes[rank] = combine(boxes[rank], widened(levels[level] + state_.drift.offset, beyond));
    }
  }
  return boxes;
}

Index NeighbourList::migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store) {
  const Index before = store.size();
  context_.exchanging([&] { migration_.migrate(cuts, chosen, store); });
  return store.size() - before;
}

void NeighbourList::clear(GrainStore& store) {
  Device& device = context_.device;
  fill(device, store.rows.write(), no_index);
  rows_ = {};
  orientations_ = {};
  inverse_masses_ = {};
  bins_.clear();
  pairs_ = {};
  ghosts_.clear();
  halo_.clear();
  fits_ = true;
}

/// Updates each row's index into the grain store, if the store has been reordered.
void NeighbourList::link(GrainStore& store) {
  if (!std::exchange(store.is_reordered, false) || row_count() == 0) return;
  Device& device = context_.device;
  for_each(device, row_count(), UnlinkMembers{rows_.members.write()});
  for_each(device, store.size(), LinkMembers{store.rows.read(), rows_.members.write()});
  for_each(device, row_count(), VacateRows{rows_.members.read(), rows_.spheres.write()});
}

SphereRows NeighbourList::entrants_of(const Rules& rules, Index generation, Index count,
                                      const GrainStore& store) const {
  if (count == 0) return {};
  Device& device = context_.device;
  const Array<Index> chosen = select_counted(device, waiting_in(device, store, generation), count);
  SphereRows entrants{{device, chosen.size()}, {device, chosen.size()}};
  for_each(device, chosen.size(),
           MakeListedSpheres{skins(rules), chosen.read(), store.grains.read(),
                             entrants.spheres.write(), entrants.members.write()});
  return entrants;
}

void NeighbourList::list_generation(const Rules& rules, Index generation, Index count,
                                    GrainStore& store) {
  Device& device = context_.device;
  SphereRows entrants = entrants_of(rules, generation, count, store);
  const bool is_rebuild = state_.frame_limits.empty();
  std::vector<std::uint64_t> reaches;
  if (is_rebuild) {
    reaches = count_reaches(device, rules, entrants.spheres);
    context_.exchanging([&] { context_.ranks.sum(reaches); });
    state_.level_shift = choose_level_shift(rules, reaches);
  }
  const LevelScale scale{rules.step, rules.min_radius, state_.level_shift};
  const GhostExchange::Bounds published = ghosts_.publish(as_listed(rules), scale, entrants);
  const Levels levels = published.everywhere.levels(scale);
  const std::vector<Box> everywhere = published.everywhere.of(levels);
  if (is_rebuild && !everywhere.empty())
    state_.first_axis = longest_axis(everywhere[fullest_level(levels, reaches)]);
  if (generation == state_.frame_limits.size())
    state_.frame_limits.push_back(choose_frame(levels, everywhere, model_.origin).limit);

  const Index first_new = row_count();
  const ListedGrains older{skins(rules), store.grains.read(), store.rows.read()};
  SphereRows late_ghosts;
  ghosts_.exchange(as_listed(rules), first_new > 0 ? older : ListedGrains{}, entrants, late_ghosts);
  const bool has_ghosts = entrants.spheres.size() > count;
  late_bounds_.start(device, scale, late_ghosts.spheres);
  if (has_ghosts) bounds_.start(device, scale, entrants.spheres);
  const std::vector<Box> bounds = (has_ghosts ? bounds_.finish() : published.own).of(levels);
  append_late_ghosts(scale, late_ghosts, store);

  const Index first_row = row_count();
  if (!entrants.spheres.empty()) {
    const GridFrame frame{model_.origin, state_.frame_limits[generation], state_.first_axis};
    const Array<Index> places = append_rows(entrants, levels, frame, bounds);
    halo_.extend(ghosts_.of_entrants(), places, places);
    entrants = {};
    std::vector<Grid> grids(bins_.size());
    std::ranges::transform(bins_, grids.begin(), &Bins::grid);
    for (Grid& grid : grids) grid.scale.step = rules.step;  // which gives the newcomers their reach
    fits_ =
        fits_ && list_pairs(device, rules, {device, grids}, rows_, first_row, capacity_, pairs_);
    bins_.back().drop_spare_keys();
  }

  orientations_.resize(device, rules.parts.size > 0 ? row_count() : 0);
  inverse_masses_.resize(device, row_count());
  for_each(device, row_count() - first_new,
           OccupyRows{rules, first_new, rows_.members.read(), store.grains.read(),
                      store.rows.write(), views(), inverse_masses_.write()});
}

/// Appends ghosts of older generations, which new grains may reach from another rank or across a
/// periodic face.
void NeighbourList::append_late_ghosts(const LevelScale& scale, const SphereRows& late_ghosts,
                                       const GrainStore& store) {
  Array<Index> places;
  if (!late_ghosts.spheres.empty()) {
    const LevelBounds found = late_bounds_.finish();
    const Levels levels = found.levels(scale);
    const std::vector<Box> bounds = found.of(levels);
    places = append_rows(late_ghosts, levels, choose_frame(levels, bounds, model_.origin), bounds);
  }
  halo_.extend(ghosts_.of_late_ghosts(), store.rows, places);
}

Array<Index> NeighbourList::append_rows(const SphereRows& entrants, const Levels& levels,
                                        const GridFrame& frame, const std::vector<Box>& bounds) {
  Array<Index> places;
  bins_.push_back(sort_into_bins(context_.device, levels, frame, bounds, entrants, rows_, places));
  fits_ = fits_ && !bins_.back().crowded;
  return places;
}

void NeighbourList::refresh_ghosts(const Rules& rules) {
  if (halo_.empty()) return;
  context_.exchanging([&] {
    halo_.exchange(rows_.spheres);
    if (rules.parts.size > 0) halo_.exchange(orientations_);
  });
  for_each(context_.device, rules.periodicity.repeats() ? halo_.ghosts().size() : 0,
           ShiftImages{rules.periodicity, halo_.ghosts().read(), rows_.members.read(),
                       rows_.spheres.write()});
}

/// Sorts the store into the order of the rows. This improves locality, and changes no result.
void NeighbourList::put_store_in_order(GrainStore& store) {
  Device& device = context_.device;
  Flags flags(device, row_count() + store.size());
  Array<Index> grains(device, flags.size());
  for_each(device, flags.size(),
           ListInRowOrder{rows_.members.read(), store.rows.read(), flags.write(), grains.write()});
  store.reorder(device, gathered(device, grains, selected(device, flags)));
  link(store);
}

}  // namespace scree
