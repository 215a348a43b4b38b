#include "src/step/ghost_demands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "comm/reduction.hpp"
#include "comm/sparse.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

bool is_same_box(const Box& a, const Box& b) { return a.low == b.low && a.high == b.high; }

}  // namespace

bool GhostDemand::has_grown() const {
  return !std::ranges::equal(boxes, earlier_boxes, is_same_box);
}

GhostDemands::GhostDemands(const Communicator& ranks) : ranks_(ranks) { clear(); }

void GhostDemands::clear() {
  boxes_.assign(std::size_t{LevelScale::level_count} * ranks_.size(), {});
  hulls_.assign(ranks_.size(), {});
  offsets_ = {};
  has_boxes_ = false;
  demands_.clear();
  suppliers_.clear();
}

std::span<const Box> GhostDemands::boxes_of(int rank) const {
  return std::span(boxes_).subspan(std::size_t{LevelScale::level_count} * rank,
                                   LevelScale::level_count);
}

/// Returns this rank's boxes that must grow. A side that moves is padded by `room`.
std::vector<GhostDemands::LevelBox> GhostDemands::widened_by(const LevelBounds& own,
                                                             double room) const {
  std::vector<LevelBox> changed;
  for (Index level = 0; level < LevelScale::level_count; ++level) {
    const Box& before = boxes_of(ranks_.rank())[level];
    Box box = combine(before, own.of_level(level));
    if (is_same_box(before, box)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] -= box.low[axis] < before.low[axis] ? room : 0;
      box.high[axis] += box.high[axis] > before.high[axis] ? room : 0;
    }
    changed.push_back({ranks_.rank(), level, box});
  }
  return changed;
}

LevelBounds GhostDemands::publish(const Rules& rules, const LevelBounds& own) {
  // Each growth costs a search of all grains, so pad the boxes to keep it from recurring every
  // step.
  const std::vector<LevelBox> changed = widened_by(own, has_boxes_ ? rules.min_radius / 4 : 0);
  std::uint64_t changes = changed.size();
  LevelBounds everywhere = own;
  Reduction reduction(ranks_);
  reduction.sum(changes);
  for (std::uint64_t& word : everywhere.words) reduction.max(word);
  reduction.run();

  for (const auto& [rank, level, box] : gather_few(ranks_, changed, changes)) {
    boxes_[std::size_t{LevelScale::level_count} * rank + level] = box;
    hulls_[rank] = combine(hulls_[rank], box);
    has_boxes_ = true;
  }
  const Box before = std::exchange(offsets_, combine(offsets_, everywhere.offsets()));
  have_changed_ = changes > 0 || !is_same_box(before, offsets_);
  if (have_changed_) find_demands(rules);
  return everywhere;
}

/// The longest periodic shift at which two spheres can meet. The boxes would overestimate it: a
/// sphere's reach is the same in all directions, so a fast fall seems to span many periods.
Vec3d GhostDemands::longest_shift(const Rules& rules) const {
  if (is_empty(offsets_)) return {};
  const Periodicity& periodicity = rules.periodicity;
  const Vec3d longest = periodicity.period() + offsets_.high * 2.001;
  const Vec3d periods = periodicity.whole_periods_in(longest);
  if (max(periods.x, max(periods.y, periods.z)) < Periodicity::furthest_image) {
    // Once the cell has deformed, anchors may lie outside it.
    return rules.cell.is_on ? periodicity.period() * Periodicity::furthest_image : longest;
  }
  throw RunError(fmt::format("a grain moves {} or more periods in one step; shorten time.step",
                             Periodicity::furthest_image / 2 - 1));
}

/// What `rank` demands of `supplier`. Both ranks compute it from the same data, and so agree.
std::vector<GhostDemand> GhostDemands::between(int supplier, int rank,
                                               const Periodicity& periodicity,
                                               const Vec3d& longest) const {
  const Box& source = hulls_[supplier];
  const Box& target = hulls_[rank];
  if (is_empty(source) || is_empty(target)) return {};
  const Box shifts{highest(target.low - source.high, -longest),
                   lowest(target.high - source.low, longest)};
  std::vector<GhostDemand> demands;
  periodicity.visit_shifts({Vec3d{}, Vec3d{}}, shifts, [&](const Vec3d& shift) {
    if ((rank == supplier && shift == Vec3d{}) || !intersect(source, target + -shift)) return;
    GhostDemand demand{rank, shift};
    for (const Box& box : boxes_of(rank)) {
      const auto meets = [&](const Box& level) { return intersect(level, box + -shift); };
      if (!is_empty(box) && std::ranges::any_of(boxes_of(supplier), meets))
        demand.boxes.push_back(box + -shift);
    }
    if (!demand.boxes.empty()) demands.push_back(std::move(demand));
  });
  return demands;
}

void GhostDemands::find_demands(const Rules& rules) {
  const Periodicity& periodicity = rules.periodicity;
  const Vec3d longest = longest_shift(rules);
  std::vector<GhostDemand> earlier = std::exchange(demands_, {});
  suppliers_.clear();
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    if (!between(rank, ranks_.rank(), periodicity, longest).empty()) suppliers_.push_back(rank);
    for (GhostDemand& demand : between(ranks_.rank(), rank, periodicity, longest)) {
      const auto same = std::ranges::find_if(earlier, [&](const GhostDemand& other) {
        return other.rank == demand.rank && other.shift == demand.shift;
      });
      if (same != earlier.end()) demand.earlier_boxes = std::move(same->boxes);
      demands_.push_back(std::move(demand));
    }
  }
}

}  // namespace scree
