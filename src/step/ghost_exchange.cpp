#include "src/step/ghost_exchange.hpp"

#include <algorithm>
#include <map>

#include "comm/sparse.hpp"

namespace scree {
namespace {

Entrants as_candidates(const SphereRows& entrants) {
  return {entrants.spheres.read(), entrants.members.read()};
}

bool has_any_grown(const GhostDemands& demands) {
  return demands.have_changed() && std::ranges::any_of(demands.all(), &GhostDemand::has_grown);
}

}  // namespace

template <class Candidates>
GhostDelivery<Candidates>::GhostDelivery(const RankContext& context)
    : device_(context.device), halo_(context.device, context.ranks, context.transport) {}

template <class Candidates>
void GhostDelivery<Candidates>::count(const Rules& rules, const std::vector<GhostDemand>& demands,
                                      const Candidates& candidates, bool listed_before) {
  candidates_ = candidates;
  step_ = rules.step;
  ranks_.clear();
  std::vector<GhostRequest> requests;
  std::vector<Box> boxes;
  const auto add = [&](const std::vector<Box>& more) {
    boxes.insert(boxes.end(), more.begin(), more.end());
    return static_cast<Index>(boxes.size());
  };
  for (const GhostDemand& demand : demands) {
    if (candidates.size() == 0 || (listed_before && !demand.has_grown())) continue;
    GhostRequest request{.image = Image::at(rules.periodicity, demand.shift),
                         .first = static_cast<Index>(boxes.size())};
    for (const Box& box : demand.boxes) request.hull = combine(request.hull, box);
    request.middle = add(demand.boxes);
    request.last = listed_before ? add(demand.earlier_boxes) : request.middle;
    requests.push_back(request);
    ranks_.push_back(demand.rank);
  }
  requests_.assign(device_, requests);
  boxes_.assign(device_, boxes);
  counts_.reset_to_zeros(device_, requests_.size());
  flags_ = Flags(device_, requests.empty() ? 0 : candidates.size());
  for_each(
      device_, flags_.size(),
      CountGhosts<Candidates>{
          candidates, {step_, requests_.read(), boxes_.read()}, counts_.write(), flags_.write()});
  counts_on_host_.start(device_, counts_.read());
}

template <class Candidates>
std::vector<Halo::PeerCount> GhostDelivery<Candidates>::shares() const {
  const std::span<const Index> counts = counts_on_host_.all();
  std::vector<Halo::PeerCount> shares(counts.size());
  for (std::size_t k = 0; k < counts.size(); ++k) shares[k] = {ranks_[k], counts[k]};
  return shares;
}

template <class Candidates>
void GhostDelivery<Candidates>::send(const std::vector<Halo::PeerCount>& arriving,
                                     Index first_ghost) {
  const std::vector<Halo::PeerCount> going = shares();
  std::vector<Index> cursors(going.size());
  Index total = 0;
  for (std::size_t k = 0; k < going.size(); ++k)
    cursors[k] = std::exchange(total, total + going[k].count);
  if (total > 0) counts_.upload(0, cursors);

  Array<Index> positions(device_, total);
  const Span<Index> to_fill = positions.write();
  halo_.plan(going, std::move(positions), arriving, first_ghost);
  halo_.send<NewGhost>([&](Span<NewGhost> packed) {
    for_each(device_, total > 0 ? flags_.size() : 0,
             PackGhosts<Candidates>{candidates_,
                                    {step_, requests_.read(), boxes_.read()},
                                    flags_.read(),
                                    counts_.write(),
                                    to_fill,
                                    packed});
  });
  flags_ = {};
}

template <class Candidates>
void GhostDelivery<Candidates>::receive(const Rules& rules, SphereRows& arrivals) {
  const Span<const NewGhost> arrived = halo_.receive<NewGhost>();
  const Index first = arrivals.spheres.size();
  arrivals.spheres.resize(device_, first + arrived.size);
  arrivals.members.resize(device_, first + arrived.size);
  for_each(
      device_, arrived.size,
      UnpackGhosts{rules.periodicity, arrived, arrivals.spheres.write().part(first, arrived.size),
                   arrivals.members.write().part(first, arrived.size)});
}

GhostExchange::GhostExchange(const RankContext& context)
    : context_(context), demands_(context.ranks), of_entrants_(context), of_older_(context) {}

GhostExchange::Bounds GhostExchange::publish(const Rules& rules, const LevelScale& scale,
                                             const SphereRows& entrants) {
  // Count early: the demands seldom change, and then one wait brings both the counts and the
  // bounds.
  of_entrants_.count(rules, demands_.all(), as_candidates(entrants), false);
  bounds_.start(context_.device, scale, entrants.spheres, rules.periodicity.repeats());
  const LevelBounds own = bounds_.finish();
  return {own, context_.exchanging([&] { return demands_.publish(rules, own); })};
}

void GhostExchange::exchange(const Rules& rules, const ListedGrains& older, SphereRows& entrants,
                             SphereRows& late_ghosts) {
  const bool has_grown = has_any_grown(demands_);
  if (has_grown) of_entrants_.count(rules, demands_.all(), as_candidates(entrants), false);
  of_older_.count(rules, demands_.all(), has_grown ? older : ListedGrains{}, true);

  constexpr std::size_t late = 0;
  constexpr std::size_t fresh = 1;
  std::map<int, CountMessage> by_rank;
  for (const GhostDemand& demand : demands_.all()) by_rank[demand.rank].rank = demand.rank;
  for (const auto& [rank, count] : of_older_.shares()) by_rank[rank].counts[late] += count;
  for (const auto& [rank, count] : of_entrants_.shares()) by_rank[rank].counts[fresh] += count;
  std::vector<CountMessage> count_messages;
  count_messages.reserve(by_rank.size());
  for (const auto& [rank, message] : by_rank) count_messages.push_back(message);

  const auto phase = context_.clock.enter(Phase::exchange);
  std::array<std::vector<Halo::PeerCount>, 2> arriving;
  for (const CountMessage& message :
       exchange_counts(context_.ranks, count_messages, demands_.suppliers())) {
    for (const std::size_t kind : {late, fresh})
      arriving[kind].push_back({message.rank, message.counts[kind]});
  }
  of_older_.send(arriving[late], late_ghosts.spheres.size());
  of_entrants_.send(arriving[fresh], entrants.spheres.size());
  of_older_.receive(rules, late_ghosts);
  of_entrants_.receive(rules, entrants);
}

}  // namespace scree
