#include "src/step/joints/homes.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/detect/bvh.hpp"
#include "kernels/detect/pair.hpp"

namespace scree {
namespace {

/// Touching mechanisms that get the same home rank.
struct MechanismCluster {
  Vec3d place;
  std::uint64_t work;
  Index head;  ///< its first mechanism
};

/// A BVH over the mechanisms' boxes, widened by their skins.
class SkinBvh {
 public:
  SkinBvh(std::span<const MechanismBounds> all, const Periodicity& periodicity)
      : periodicity_(periodicity) {
    std::vector<BvhLeaf> leaves;
    for (Index i = 0; i < all.size(); ++i) {
      if (is_empty(all[i].box)) continue;
      leaves.push_back({all[i].with_skin(), i});
      numbers_.push_back(i);
    }
    bvh_ = build_bvh(leaves);
  }

  /// The pairs of mechanisms whose skins meet.
  [[nodiscard]] std::vector<Pair> pairs() const {
    std::vector<Pair> pairs;
    for (const BvhNode& node : bvh_) {
      if (node.leaf == no_index) continue;
      visit_leaves_near(periodicity_, host_span(bvh_), node.centre, node.half_size,
                        [&](Index other) {
                          if (node.leaf < other)
                            pairs.push_back({numbers_[node.leaf], numbers_[other]});
                        });
    }
    return pairs;
  }

  /// Pairs of a mechanism and a rank whose territory it meets. Sorted.
  [[nodiscard]] std::vector<std::pair<Index, int>> among(std::span<const Box> territories) const {
    std::vector<std::pair<Index, int>> found;
    for (int rank = 0; rank < std::ssize(territories); ++rank) {
      const Box& box = territories[rank];
      if (is_empty(box)) continue;
      visit_leaves_near(periodicity_, host_span(bvh_), (box.low + box.high) / 2.0,
                        (box.high - box.low) / 2.0,
                        [&](Index leaf) { found.emplace_back(numbers_[leaf], rank); });
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  Periodicity periodicity_;
  std::vector<Index> numbers_;  ///< the mechanism of each leaf
  std::vector<BvhNode> bvh_;
};

/// Union-find: for each mechanism, the first of its cluster. Mechanisms whose boxes meet are
/// joined, as long as the cluster's work stays within `most`.
std::vector<Index> heads_of(std::span<const MechanismInfo> infos,
                            std::span<const MechanismBounds> all, const std::vector<Pair>& pairs,
                            std::uint64_t most) {
  std::vector<Index> heads(all.size());
  std::iota(heads.begin(), heads.end(), 0);
  std::vector<std::uint64_t> works(all.size());
  std::ranges::transform(infos, works.begin(), &MechanismInfo::work);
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

/// Gives each cluster's head one of the ranks [first, end), by recursive bisection.
void bisect_clusters(std::span<MechanismCluster> clusters, int first, int end,
                     std::vector<int>& ranks) {
  if (end - first == 1 || clusters.size() <= 1) {
    for (const MechanismCluster& each : clusters) ranks[each.head] = first;
    return;
  }
  Box places;
  std::uint64_t total = 0;
  for (const MechanismCluster& each : clusters) {
    places = combine(places, {each.place, each.place});
    total += each.work;
  }
  const int axis = longest_axis(places);
  std::ranges::sort(clusters, {}, [&](const MechanismCluster& each) {
    return std::pair(each.place[axis], each.head);
  });
  const int middle = (first + end) / 2;
  const std::uint64_t wanted = total * (middle - first) / (end - first);
  std::size_t count = 0;
  for (std::uint64_t done = 0; count + 1 < clusters.size(); done += clusters[count++].work) {
    if (count > 0 && done + clusters[count].work / 2 >= wanted) break;
  }
  bisect_clusters(clusters.first(count), first, middle, ranks);
  bisect_clusters(clusters.subspan(count), middle, end, ranks);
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

Homes find_homes(std::span<const MechanismInfo> infos, std::span<const MechanismBounds> bounds,
                 std::span<const Box> territories, const Periodicity& periodicity) {
  constexpr std::uint64_t fewest_clusters_a_rank = 16;
  const auto rank_count = static_cast<int>(territories.size());
  const SkinBvh skins(bounds, periodicity);
  const std::vector<Pair> pairs = skins.pairs();
  std::uint64_t total = 0;
  for (const MechanismInfo& info : infos) total += info.work;
  const std::vector<Index> heads =
      heads_of(infos, bounds, pairs, total / (fewest_clusters_a_rank * rank_count));

  std::vector<MechanismCluster> clusters;
  for (Index i = 0; i < heads.size(); ++i)
    clusters.push_back({periodicity.wrapped(bounds[i].place), 0, i});
  for (Index i = 0; i < heads.size(); ++i) clusters[heads[i]].work += infos[i].work;
  std::erase_if(clusters,
                [&](const MechanismCluster& each) { return heads[each.head] != each.head; });

  Homes homes{std::vector<int>(heads.size()), skins.among(territories)};
  bisect_clusters(clusters, 0, rank_count, homes.ranks);
  for (Index i = 0; i < heads.size(); ++i) homes.ranks[i] = homes.ranks[heads[i]];

  // Among grains, the home must be one of their ranks. Any other would have to solve the mechanism
  // too, and exchange its impulses in every sweep.
  for (Index i = 0; i < heads.size(); ++i) {
    const auto hosts = homes.guests_of(i);
    if (!hosts.empty() && std::ranges::count(hosts, std::pair(i, homes.ranks[i])) == 0)
      homes.ranks[i] = hosts[i % hosts.size()].second;
  }
  std::erase_if(homes.guests,
                [&](const auto& each) { return homes.ranks[each.first] == each.second; });

  const auto invite = [&](Index host, Index guest) {
    if (homes.ranks[host] != homes.ranks[guest] &&
        infos[host].lowest_body < infos[guest].highest_body)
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
