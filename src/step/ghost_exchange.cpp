#include "src/step/ghost_exchange.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "kernels/detect/ghosts.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

Box hull_of(std::span<const Box> boxes) {
  return std::accumulate(boxes.begin(), boxes.end(), Box{},
                         [](const Box& a, const Box& b) { return combine(a, b); });
}

bool is_same_box(const Box& a, const Box& b) { return a.low == b.low && a.high == b.high; }

}  // namespace

bool GhostExchange::Demand::has_grown() const {
  return !std::ranges::equal(boxes, earlier_boxes, is_same_box);
}

GhostExchange::GhostExchange(const RankContext& context) : context_(context) { clear(); }

void GhostExchange::clear() {
  boxes_.assign(std::size_t{LevelScale::level_count} * context_.ranks.size(), {});
  offsets_ = {};
  demands_.clear();
}

std::span<const Box> GhostExchange::boxes_of(int rank) const {
  return std::span(boxes_).subspan(std::size_t{LevelScale::level_count} * rank,
                                   LevelScale::level_count);
}

std::vector<Box> GhostExchange::publish(const Rules& rules, const Levels& levels,
                                        const std::vector<Box>& own, const Array<Sphere>& spheres) {
  std::vector<Box> sent = own;
  sent.push_back(reduce(context_.device, rules.periodicity.repeats() ? spheres.size() : 0,
                        BoundOffsets{rules.step, spheres.read()}));
  const std::vector<Box> all =
      context_.exchanging([&] { return context_.ranks.concatenate(sent); });

  const bool is_first = is_empty(hull_of(boxes_));
  has_grown_ = false;
  const auto widen = [&](Box& box, const Box& more, double room) {
    const Box before = std::exchange(box, combine(box, more));
    if (is_first || is_same_box(before, box)) return;
    // Each growth costs a search of all grains, so a side that has moved gets room to move again.
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] -= box.low[axis] < before.low[axis] ? room : 0;
      box.high[axis] += box.high[axis] > before.high[axis] ? room : 0;
    }
    has_grown_ = true;
  };
  std::vector<Box> everywhere(own.size());
  for (std::size_t rank = 0; rank * sent.size() < all.size(); ++rank) {
    const std::span<const Box> theirs = std::span(all).subspan(rank * sent.size(), sent.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      everywhere[i] = combine(everywhere[i], theirs[i]);
      widen(boxes_[rank * LevelScale::level_count + levels.used[i]], theirs[i],
            rules.min_radius / 4);
    }
    widen(offsets_, theirs.back(), 0);
  }

  std::vector<Demand> demands = find_demands(rules.periodicity);
  for (Demand& demand : demands) {
    const auto earlier = std::ranges::find_if(demands_, [&](const Demand& other) {
      return other.rank == demand.rank && other.shift == demand.shift;
    });
    if (earlier != demands_.end()) demand.earlier_boxes = std::move(earlier->boxes);
  }
  demands_ = std::move(demands);
  return everywhere;
}

/// The longest shift by which two spheres of the cell can meet. The boxes would overrate it: a
/// sphere's reach is round, so one that falls fast seems to reach across many periods.
Vec3d GhostExchange::longest_shift(const Periodicity& periodicity) const {
  if (is_empty(offsets_)) return {};
  const Vec3d longest = periodicity.period() + offsets_.high * 2.001;
  const Vec3d periods = periodicity.whole_periods_in(longest);
  if (max(periods.x, max(periods.y, periods.z)) < Periodicity::furthest_image) return longest;
  throw RunError(fmt::format("a grain moves {} or more periods in one step; shorten time.step",
                             Periodicity::furthest_image / 2 - 1));
}

std::vector<GhostExchange::Demand> GhostExchange::find_demands(
    const Periodicity& periodicity) const {
  const Communicator& ranks = context_.ranks;
  const Vec3d longest = longest_shift(periodicity);
  std::vector<Box> own;
  std::ranges::remove_copy_if(boxes_of(ranks.rank()), std::back_inserter(own),
                              [](const Box& box) { return is_empty(box); });
  const Box mine = hull_of(own);
  std::vector<Demand> demands;
  for (int rank = 0; rank < ranks.size() && !own.empty(); ++rank) {
    const Box theirs = hull_of(boxes_of(rank));
    if (is_empty(theirs)) continue;
    const Box shifts{highest(theirs.low - mine.high, -longest),
                     lowest(theirs.high - mine.low, longest)};
    periodicity.visit_shifts({Vec3d{}, Vec3d{}}, shifts, [&](const Vec3d& shift) {
      if (rank == ranks.rank() && shift == Vec3d{}) return;
      Demand demand{rank, shift};
      for (const Box& box : boxes_of(rank)) {
        const auto meets = [&](const Box& level) { return intersect(level, box + -shift); };
        if (std::ranges::any_of(own, meets)) demand.boxes.push_back(box + -shift);
      }
      if (!demand.boxes.empty()) demands.push_back(std::move(demand));
    });
  }
  return demands;
}

std::vector<Box> GhostExchange::newly_reached() const {
  std::vector<Box> boxes;
  for (const Demand& demand : demands_) {
    if (demand.has_grown()) boxes.push_back(hull_of(demand.boxes));
  }
  return boxes;
}

void GhostExchange::exchange(const Rules& rules, const SphereRows& entrants, bool listed_before,
                             SphereRows& arrivals, Halo& halo) const {
  // Most spheres are wanted by nobody, so those are weeded out once and not for every demand.
  Device& device = context_.device;
  std::vector<Box> hulls(demands_.size());
  std::ranges::transform(demands_, hulls.begin(),
                         [](const Demand& demand) { return hull_of(demand.boxes); });
  const Array<Index> outer = spheres_reaching(device, entrants.spheres, rules.step, hulls);
  const Array<Sphere> outer_spheres = gathered(device, entrants.spheres, outer);
  std::vector<Halo::SendList> wanted;
  wanted.reserve(demands_.size());
  for (const Demand& demand : demands_) {
    if (listed_before && !demand.has_grown()) {
      wanted.push_back({demand.rank, {}});
      continue;
    }
    const Array<Index> chosen =
        spheres_reaching(device, outer_spheres, rules.step, demand.boxes,
                         listed_before ? demand.earlier_boxes : std::vector<Box>{});
    wanted.push_back({demand.rank, gathered(device, outer, chosen)});
  }

  const auto phase = context_.clock.enter(Phase::exchange);
  halo.plan(wanted, arrivals.spheres.size());
  const Index size = arrivals.spheres.size() + halo.ghosts().size();
  arrivals.spheres.resize(device, size);
  arrivals.members.resize(device, size);
  halo.start(entrants.members, [&](Span<Member> packed) {
    Index first = 0;
    for (std::size_t i = 0; i < demands_.size(); ++i) {
      const Span<Member> part = packed.part(first, wanted[i].positions.size());
      for_each(device, part.size,
               MakeGhosts{Image::at(rules.periodicity, demands_[i].shift), part});
      first += part.size;
    }
  });
  halo.finish(arrivals.members);
  halo.start_packed(entrants.spheres);
  halo.finish(arrivals.spheres);
  for_each(device, halo.ghosts().size(),
           ShiftImages{rules.periodicity, halo.ghosts().read(), arrivals.members.read(),
                       arrivals.spheres.write()});
}

}  // namespace scree
