#include "src/step/joints/homes.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/detect/pair.hpp"
#include "kernels/detect/shape_bvh.hpp"

namespace scree {
namespace {

/// Mechanisms that get one home.
struct Household {
  Vec3d place;
  std::uint64_t work;
  Index head;  ///< its first mechanism
};

std::vector<Pair> pairs_within_skins(std::span<const Whereabouts> all,
                                     const Periodicity& periodicity) {
  std::vector<BvhLeaf> leaves;
  std::vector<Index> numbers;
  for (Index i = 0; i < all.size(); ++i) {
    if (is_empty(all[i].box)) continue;
    leaves.push_back({all[i].with_skin(), i});
    numbers.push_back(i);
  }
  const std::vector<ShapeNode> tree = build_bvh(leaves);
  std::vector<Pair> pairs;
  for (const ShapeNode& node : tree) {
    if (node.shape == no_index) continue;
    visit_shapes_near(periodicity, host_span(tree), node.centre, node.half_size, [&](Index other) {
      if (node.shape < other) pairs.push_back({numbers[node.shape], numbers[other]});
    });
  }
  return pairs;
}

/// For each mechanism, the first of its household. Those whose boxes meet are joined, up to a
/// household of the `most` work.
std::vector<Index> heads_of(std::span<const Tenant> tenants, std::span<const Whereabouts> all,
                            const std::vector<Pair>& pairs, std::uint64_t most) {
  std::vector<Index> heads(all.size());
  std::iota(heads.begin(), heads.end(), 0);
  std::vector<std::uint64_t> works(all.size());
  std::ranges::transform(tenants, works.begin(), &Tenant::work);
  const auto head_of = [&](Index i) {
    while (heads[i] != i) i = heads[i] = heads[heads[i]];
    return i;
  };
  for (const Pair pair : pairs) {
    const Index a = head_of(pair.a);
    const Index b = head_of(pair.b);
    if (a == b || works[a] + works[b] > most || !intersect(all[pair.a].box, all[pair.b].box))
      continue;
    heads[max(a, b)] = min(a, b);
    works[min(a, b)] = works[a] + works[b];
  }
  for (Index i = 0; i < heads.size(); ++i) heads[i] = head_of(i);
  return heads;
}

/// Gives each head one of the ranks [first, end).
void bisect_households(std::span<Household> households, int first, int end,
                       std::vector<int>& ranks) {
  if (end - first == 1 || households.size() <= 1) {
    for (const Household& each : households) ranks[each.head] = first;
    return;
  }
  Box places;
  std::uint64_t total = 0;
  for (const Household& each : households) {
    places = combine(places, {each.place, each.place});
    total += each.work;
  }
  const int axis = longest_axis(places);
  std::ranges::sort(households, {},
                    [&](const Household& each) { return std::pair(each.place[axis], each.head); });
  const int middle = (first + end) / 2;
  const std::uint64_t wanted = total * (middle - first) / (end - first);
  std::size_t count = 0;
  for (std::uint64_t done = 0; count + 1 < households.size(); done += households[count++].work) {
    if (count > 0 && done + households[count].work / 2 >= wanted) break;
  }
  bisect_households(households.first(count), first, middle, ranks);
  bisect_households(households.subspan(count), middle, end, ranks);
}

}  // namespace

std::span<const std::pair<Index, int>> Homes::guests_of(Index mechanism) const {
  const auto first_of = [&](Index number) {
    return std::ranges::lower_bound(guests, std::pair(number, 0));
  };
  return {first_of(mechanism), first_of(mechanism + 1)};
}

bool Homes::is_on(Index mechanism, int rank) const {
  return ranks[mechanism] == rank || std::ranges::binary_search(guests, std::pair(mechanism, rank));
}

Homes find_homes(std::span<const Tenant> tenants, std::span<const Whereabouts> whereabouts,
                 const Periodicity& periodicity, int rank_count) {
  constexpr std::uint64_t fewest_households_a_rank = 16;
  const std::vector<Pair> pairs = pairs_within_skins(whereabouts, periodicity);
  std::uint64_t total = 0;
  for (const Tenant& tenant : tenants) total += tenant.work;
  const std::vector<Index> heads =
      heads_of(tenants, whereabouts, pairs, total / (fewest_households_a_rank * rank_count));

  std::vector<Household> households;
  for (Index i = 0; i < heads.size(); ++i)
    households.push_back({periodicity.wrapped(whereabouts[i].place), 0, i});
  for (Index i = 0; i < heads.size(); ++i) households[heads[i]].work += tenants[i].work;
  std::erase_if(households, [&](const Household& each) { return heads[each.head] != each.head; });

  Homes homes{.ranks = std::vector<int>(heads.size())};
  bisect_households(households, 0, rank_count, homes.ranks);
  for (Index i = 0; i < heads.size(); ++i) homes.ranks[i] = homes.ranks[heads[i]];

  const auto invite = [&](Index host, Index guest) {
    if (homes.ranks[host] != homes.ranks[guest] &&
        tenants[host].lowest_body < tenants[guest].highest_body)
      homes.guests.emplace_back(guest, homes.ranks[host]);
  };
  for (const Pair pair : pairs) {
    invite(pair.a, pair.b);
    invite(pair.b, pair.a);
  }
  std::ranges::sort(homes.guests);
  homes.guests.erase(std::unique(homes.guests.begin(), homes.guests.end()), homes.guests.end());
  return homes;
}

}  // namespace scree
