#include "src/step/joints/elimination.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>

#include "src/step/joints/joint.hpp"

namespace scree {
namespace {

/// Builds the elimination tree. Internally, bodies and joints are numbered within the mechanism.
class EliminationPlanner {
 public:
  EliminationPlanner(const Scene& scene, const Linkage& linkage)
      : scene_(scene),
        linkage_(linkage),
        bodies_(linkage.bodies),
        clusters_(bodies_.size()),
        cluster_of_(bodies_.size()),
        joints_left_(bodies_.size()),
        is_eliminated_(linkage.joints.size()) {
    std::ranges::sort(bodies_);
    for (Index body = 0; body < bodies_.size(); ++body) {
      cluster_of_[body] = body;
      clusters_[body].handles = {body};
    }
    for (Index joint = 0; joint < linkage.joints.size(); ++joint) {
      const auto [a, b] = scene.joints[linkage.joints[joint]].bodies;
      ends_.push_back({own_number(a), own_number(b)});
      for (const Index body : ends_.back()) {
        if (body == no_index) continue;
        clusters_[body].joints.push_back(joint);
        ++joints_left_[body];
      }
    }
  }

  std::vector<Subassembly> plan() && {
    for (Index body = 0; body < bodies_.size(); ++body)
      eliminate(joints_between(body, no_index), body, no_index);

    // A lazy priority queue: a candidate's cost is updated only when it reaches the top.
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
    std::set<std::pair<Index, Index>> pairs;
    for (Index joint = 0; joint < ends_.size(); ++joint) {
      if (!is_eliminated_[joint] && pairs.emplace(ends_[joint][0], ends_[joint][1]).second)
        candidates.push(candidate_of(joint));
    }
    while (!candidates.empty() && entry_count_ <= most_front_entries) {
      const Candidate listed = candidates.top();
      candidates.pop();
      const Index joint = std::get<3>(listed);
      if (is_eliminated_[joint]) continue;
      if (const Candidate now = candidate_of(joint); now > listed) {
        candidates.push(now);
      } else {
        const auto [small, large] = clusters_at(joint);
        eliminate(joints_between(small, large), large, small);
      }
    }
    return by_level();
  }

 private:
  /// Bodies that are connected by the joints eliminated so far.
  struct Cluster {
    std::vector<Index> handles;
    std::vector<Index> joints;  ///< the remaining joints; eliminated ones are removed lazily
    Index top = no_index;       ///< the subassembly, unless it is a lone body
  };

  /// The cost of eliminating a joint, lowest first: max(handles, 2), level, handles, and the joint.
  using Candidate = std::tuple<std::size_t, Index, std::size_t, Index>;

  [[nodiscard]] Index own_number(Index body) const {
    const auto found = std::ranges::lower_bound(bodies_, body);
    return found != bodies_.end() && *found == body ? static_cast<Index>(found - bodies_.begin())
                                                    : no_index;
  }

  [[nodiscard]] Index cluster_of(Index body) const {
    return body == no_index ? no_index : cluster_of_[body];
  }

  /// The clusters at the two ends of a joint, the one with fewer joints first.
  [[nodiscard]] std::pair<Index, Index> clusters_at(Index joint) const {
    const Index a = cluster_of(ends_[joint][0]);
    const Index b = cluster_of(ends_[joint][1]);
    return clusters_[a].joints.size() < clusters_[b].joints.size() ? std::pair(a, b)
                                                                   : std::pair(b, a);
  }

  /// The remaining joints between two clusters. `other` is `no_index` for the ground.
  std::vector<Index> joints_between(Index cluster, Index other) {
    std::erase_if(clusters_[cluster].joints, [&](Index joint) { return is_eliminated_[joint]; });
    std::vector<Index> between;
    for (const Index joint : clusters_[cluster].joints) {
      if (cluster_of(ends_[joint][0]) == other || cluster_of(ends_[joint][1]) == other)
        between.push_back(joint);
    }
    return between;
  }

  [[nodiscard]] Index level_above(Index subassembly) const {
    return subassembly == no_index ? 0 : tree_[subassembly].level + 1;
  }

  Candidate candidate_of(Index joint) {
    // Cap the level, or each joint added to a hub would make all of the hub's candidates stale.
    constexpr Index highest_that_counts = 16;
    const auto [small, large] = clusters_at(joint);
    const std::vector<Index> between = joints_between(small, large);
    std::size_t handles = clusters_[small].handles.size() + clusters_[large].handles.size();
    for (const Index each : between) {
      for (const Index body : ends_[each]) handles -= --joints_left_[body] == 0 ? 1 : 0;
    }
    for (const Index each : between) {
      for (const Index body : ends_[each]) ++joints_left_[body];
    }
    const Index level = max(level_above(clusters_[small].top), level_above(clusters_[large].top));
    return {std::max<std::size_t>(handles, 2), min(level, highest_that_counts), handles, joint};
  }

  /// Eliminates `joints`, which merges the cluster `joining`, or the ground, into `kept`.
  void eliminate(const std::vector<Index>& joints, Index kept, Index joining) {
    Cluster& cluster = clusters_[kept];
    Index other_top = no_index;
    if (joining != no_index) {
      const Cluster other = std::exchange(clusters_[joining], {});
      for (const Index body : other.handles) cluster_of_[body] = kept;
      cluster.handles.insert(cluster.handles.end(), other.handles.begin(), other.handles.end());
      cluster.joints.insert(cluster.joints.end(), other.joints.begin(), other.joints.end());
      other_top = other.top;
    }
    // A front is dense, so very many joints between the same bodies are split over several fronts.
    const std::size_t most_rows = std::max<std::size_t>(12, 3 * cluster.handles.size());
    for (auto next = joints.begin(); next != joints.end() && entry_count_ <= most_front_entries;) {
      Subassembly made{.children = {cluster.top, std::exchange(other_top, no_index)}};
      std::size_t size = 0;
      for (; next != joints.end() && size < most_rows; ++next) {
        made.joints.push_back(linkage_.joints[*next]);
        size += roles_of(scene_.joints[made.joints.back()]).size();
        is_eliminated_[*next] = true;
        for (const Index body : ends_[*next]) {
          if (body != no_index) --joints_left_[body];
        }
      }
      std::erase_if(cluster.handles, [&](Index body) { return joints_left_[body] == 0; });
      for (const Index body : cluster.handles) made.handles.push_back(bodies_[body]);
      size += 6 * made.handles.size();
      made.level = max(level_above(made.children[0]), level_above(made.children[1]));
      entry_count_ += made.entry_count = size * size;
      cluster.top = static_cast<Index>(tree_.size());
      tree_.push_back(std::move(made));
    }
  }

  std::vector<Subassembly> by_level() {
    std::vector<Index> order(tree_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Index i) { return tree_[i].level; });
    std::vector<Index> places(tree_.size());
    std::vector<Subassembly> sorted;
    for (const Index i : order) {
      places[i] = static_cast<Index>(sorted.size());
      for (Index& child : sorted.emplace_back(std::move(tree_[i])).children) {
        if (child != no_index) child = places[child];
      }
    }
    return sorted;
  }

  const Scene& scene_;
  const Linkage& linkage_;
  std::vector<Index> bodies_;
  std::vector<std::array<Index, 2>> ends_;  ///< of each joint
  std::vector<Cluster> clusters_;
  std::vector<Index> cluster_of_;   ///< of each body, while it is a handle
  std::vector<Index> joints_left_;  ///< on each body
  std::vector<bool> is_eliminated_;
  std::vector<Subassembly> tree_;
  std::uint64_t entry_count_ = 0;
};

}  // namespace

std::vector<Subassembly> elimination_tree(const Scene& scene, const Linkage& linkage) {
  return EliminationPlanner(scene, linkage).plan();
}

}  // namespace scree
