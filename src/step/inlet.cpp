#include "src/step/inlet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/device/loops.hpp"
#include "kernels/failure.hpp"
#include "kernels/flow/flow_kernels.hpp"

namespace scree {
namespace {

/// The spacing of sites, in diameters. The spare room is for jitter, so grains do not fall in
/// columns.
constexpr double pitch = 1.1;
constexpr double most_slots = 0x1p40;
constexpr std::uint64_t most_tries = 1U << 20U;

GrainBatch sizes_of(const GrainsTable& table, Index group) {
  const auto* fill = std::get_if<GrainFill>(&table.source);
  return fill != nullptr ? batch_of(*fill, group) : GrainBatch{};
}

}  // namespace

Inlet::Inlet(const RankContext& context, const Model& model, Index group, InletState state)
    : context_(context),
      model_(model),
      table_(model.scene.grains[group]),
      group_(group),
      sizes_(sizes_of(table_, group)),
      radius_(model.census.groups[group].max_radius),
      state_(std::move(state)) {
  if (const GrainFill* fill = table_.pour()) total_ = find_total(*fill);
  const std::vector<SinkTable>& sinks = model.scene.sinks;
  const bool is_used = table_.pour() != nullptr || !state_.recycled.empty() ||
                       std::ranges::any_of(sinks, &SinkTable::recycles);
  if (!is_used || !table_.inlet || radius_ == 0) return;
  const Volume volume(*table_.inlet);
  const Vec3d& size = volume.size();
  const auto* ring = std::get_if<CylinderRegion>(&*table_.inlet);
  const double across =
      ring != nullptr && ring->inner_radius > 0 ? ring->radius - ring->inner_radius : size.x;
  if (min(across, min(size.y, size.z)) + volume.rounding() < 2 * radius_) {
    throw InputError(
        table_.place,
        fmt::format("grains.{} is poured into a region that is narrower than its largest "
                    "grain, whose diameter is {:g} m",
                    table_.name, 2 * radius_));
  }
  lattice_ = Lattice::loosest(volume, most_slots, pitch * 2 * radius_);
}

double Inlet::mass_of(std::uint64_t number) const {
  return model_.scene.materials[table_.material].density * table_.fullness() *
         sphere_volume(poured_radius(sizes_, number));
}

double Inlet::find_total(const GrainFill& fill) const {
  if (fill.feed->is_endless) return infinity;
  // Beyond this count, random sizes change the total mass by under 0.1%. With a sieve curve they do
  // not change it at all.
  constexpr std::uint64_t many = 10'000'000;
  if (fill.mass == 0 || sizes_.sieve || fill.count > many) return static_cast<double>(fill.count);
  std::uint64_t count = 0;
  for (double left = fill.mass; left > mass_of(count) / 2; ++count) left -= mass_of(count);
  return static_cast<double>(count);
}

void Inlet::plan(Readings now, Readings next) {
  is_pouring_ = table_.active(now) != 0;
  const GrainFill* fill = table_.pour();
  if (fill == nullptr || !is_pouring_) return;
  // Sample at the middle of the step, so a rate that switches at a round time is followed exactly.
  std::vector<double> middle(now.begin(), now.end());
  middle[0] = (now[0] + next[0]) / 2;
  rate_ = max(fill->feed->rate(middle), 0.0);
}

// The fractional part of `owed` is a fraction of the next grain's mass.
double Inlet::owed_with(double mass, double most) const {
  double owed = state_.owed;
  while (owed < most) {
    const double whole = std::floor(max(owed, 0.0));
    const double next = mass_of(state_.poured + static_cast<std::uint64_t>(whole));
    if (mass < (whole + 1 - owed) * next) return owed + mass / next;
    mass -= (whole + 1 - owed) * next;
    owed = whole + 1;
  }
  return most;
}

void Inlet::accrue(double time) {
  const GrainFill* fill = table_.pour();
  if (fill == nullptr) return;
  const double left = clamp(total_ - static_cast<double>(state_.poured), 0.0, most_slots);
  if (!is_pouring_) {
    state_.owed = std::fmod(state_.owed + 1e-9, 1.0) - 1e-9;
  } else if (fill->feed->is_by_mass) {
    state_.owed = owed_with(rate_ * time, min(left, state_.owed + most_tries));
  } else {
    state_.owed = min(state_.owed + rate_ * time, left);
  }
  if (due() == 0) state_.short_steps = 0;
}

std::uint64_t Inlet::due() const {
  // The 1e-9 makes ten steps of a tenth of a grain add up to one, despite rounding.
  return state_.recycled.size() + static_cast<std::uint64_t>(state_.owed + 1e-9);
}

bool Inlet::is_blocked() const {
  // The tries double with each failure, so by then they cover the whole inlet.
  constexpr std::uint64_t patience = 20;
  return state_.short_steps >= patience;
}

// With a sieve curve, new grains go first. Otherwise recycled fine grains could keep a coarse one
// from ever finding room.
std::uint64_t Inlet::new_at_head() const {
  return sizes_.sieve ? due() - state_.recycled.size() : 0;
}

double Inlet::radius_of(std::uint64_t number) const {
  if (number >= new_at_head()) {
    const std::uint64_t again = number - new_at_head();
    if (again < state_.recycled.size()) return state_.recycled[again];
    number -= state_.recycled.size();
  }
  return poured_radius(sizes_, state_.poured + number);
}

// The largest grain of a sieve curve is rare, and sites of its size would slow the whole pour.
std::uint64_t Inlet::fit_places() {
  if (!sizes_.sieve || due() == 0) return due();
  const Volume volume = lattice_->volume();
  radius_ = radius_of(0);
  std::uint64_t count = 1;
  for (; count < min(due(), most_tries); ++count) {
    const double radius = max(radius_, radius_of(count));
    const double side = pitch * 2 * radius;
    const double occupancy = static_cast<double>(count) * side * side * side / volume.capacity();
    // A grain so large that it would leave few sites for those ahead of it waits for a later step.
    if (occupancy > (radius > radius_ ? 0.125 : 2)) break;
    radius_ = radius;
  }
  lattice_ = Lattice::loosest(volume, most_slots, pitch * 2 * radius_);
  return count;
}

std::vector<Grain> Inlet::pour(std::uint64_t step, const Obstacles& obstacles,
                               const GrainStore& store) {
  if (!lattice_) return {};
  const std::uint64_t wanted = fit_places();
  const std::uint64_t tries = min(
      min(4 * wanted + 16, most_tries) << min<std::uint64_t>(state_.short_steps, 20), most_tries);
  // A large, blocked inlet is searched in full only every 33 steps, or if a sample finds room.
  constexpr std::uint64_t sample = 1024;
  const bool is_hopeless = is_blocked() && min(tries, lattice_->end()) > 4 * sample &&
                           step % 33 != 0 && find_room(step, sample, obstacles, store).empty();
  if (is_hopeless) return {};
  const std::vector<Vec3d> places = find_room(step, tries, obstacles, store);

  const bool is_short = places.size() < wanted;
  state_.short_steps = is_short ? state_.short_steps + 1 : 0;

  std::vector<Grain> grains(min<std::uint64_t>(places.size(), wanted));
  const std::size_t again =
      min(grains.size() - min<std::size_t>(grains.size(), new_at_head()), state_.recycled.size());
  for (std::size_t i = 0; i < grains.size(); ++i) {
    grains[i] = {.position = places[i],
                 .orientation = table_.orientation
                                    ? *table_.orientation
                                    : poured_orientation(sizes_.seed, group_, step, i),
                 .velocity = table_.velocity.value_or(Vec3d{}),
                 .radius = radius_of(i),
                 .group = group_};
  }
  state_.recycled.erase(state_.recycled.begin(),
                        state_.recycled.begin() + static_cast<std::ptrdiff_t>(again));
  state_.poured += grains.size() - again;
  state_.owed -= static_cast<double>(grains.size() - again);
  return grains;
}

std::vector<Vec3d> Inlet::find_room(std::uint64_t step, std::uint64_t tries,
                                    const Obstacles& obstacles, const GrainStore& store) const {
  std::vector<Vec3d> places = draw_sites(*lattice_, radius_, sizes_.seed, group_, step, tries);
  const double rounding = lattice_->volume().rounding();
  std::vector<std::uint64_t> taken;
  for (Vec3d& place : places) {
    taken.push_back(obstacles.overlap({place, radius_ - rounding}) ? 1 : 0);
    place = model_.scene.periodicity.wrapped(place);
  }
  if (places.empty()) return {};
  note_grains(places, store, taken);
  context_.exchanging([&] { context_.ranks.sum(taken); });

  std::vector<Vec3d> clear;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (taken[i] == 0) clear.push_back(places[i]);
  }
  return clear;
}

void Inlet::note_grains(const std::vector<Vec3d>& places, const GrainStore& store,
                        std::vector<std::uint64_t>& taken) const {
  const Periodicity& periodicity = model_.scene.periodicity;
  std::vector<InsertionSite> sites;
  Box bounds;
  for (Index number = 0; number < places.size(); ++number) {
    const Box reach = box_around(places[number], radius_ + model_.max_grain_radius);
    periodicity.visit_shifts(reach, periodicity.cell(), [&](const Vec3d& shift) {
      sites.push_back({places[number] + shift, number});
      bounds = combine(bounds, box_around(sites.back().centre, radius_));
    });
  }
  const int axis = longest_axis(bounds);
  std::ranges::sort(sites, {}, [axis](const InsertionSite& site) { return site.centre[axis]; });

  Device& device = context_.device;
  const Array<InsertionSite> sorted(device, sites);
  Array<Index> flags = Array<Index>::zeros(device, static_cast<Index>(places.size()));
  for_each(
      device, store.size(),
      FlagTakenSites{sorted.read(), axis, radius_, bounds, store.grains.read(), flags.write()});
  std::ranges::transform(taken, flags.download(), taken.begin(), std::plus{});
}

}  // namespace scree
