#include "src/step/joints/mechanisms.hpp"

#include <algorithm>
#include <utility>

namespace scree {
namespace {

class LinkageFinder {
 public:
  explicit LinkageFinder(const Scene& scene)
      : scene_(scene),
        joints_on_(scene.bodies.size()),
        body_visits_(scene.bodies.size()),
        joint_visits_(scene.joints.size()) {
    for (Index joint = 0; joint < scene.joints.size(); ++joint) {
      for (const Index body : scene.joints[joint].bodies) {
        if (can_move(body)) joints_on_[body].push_back(joint);
      }
    }
  }

  std::vector<Linkage> find_all() {
    std::vector<Linkage> linkages;
    for (Index body = 0; body < scene_.bodies.size(); ++body) {
      if (!can_move(body) || body_visits_[body] > 0) continue;
      linkages.push_back(walk_from(body));
    }
    return linkages;
  }

 private:
  [[nodiscard]] bool can_move(Index body) const {
    return body != no_index && is_free(scene_.bodies[body]);
  }

  Linkage walk_from(Index start) {
    const Index visit = ++walks_;
    const auto is_new = [&](Index& last) { return std::exchange(last, visit) != visit; };
    Linkage linkage{.bodies = {start}};
    body_visits_[start] = visit;
    bool is_grounded = false;
    for (std::size_t next = 0; next < linkage.bodies.size(); ++next) {
      for (const Index joint : joints_on_[linkage.bodies[next]]) {
        if (!is_new(joint_visits_[joint])) continue;
        linkage.joints.push_back(joint);
        for (const Index body : scene_.joints[joint].bodies) {
          is_grounded = is_grounded || !can_move(body);
          if (body != no_index && is_new(body_visits_[body]))
            (can_move(body) ? linkage.bodies : linkage.bases).push_back(body);
        }
      }
    }
    const auto is_guided = [&](Index body) { return scene_.bodies[body].motion.has_value(); };
    linkage.has_loops = std::ranges::any_of(linkage.bodies, is_guided) ||
                        linkage.joints.size() >= linkage.bodies.size() + (is_grounded ? 1 : 0);
    return linkage;
  }

  const Scene& scene_;
  std::vector<std::vector<Index>> joints_on_;
  // The number of the last walk that came by.
  std::vector<Index> body_visits_;
  std::vector<Index> joint_visits_;
  Index walks_ = 0;
};

std::uint64_t work_of(const Scene& scene, const Linkage& linkage) {
  std::uint64_t work = linkage.joints.size();
  for (const Index body : linkage.bodies) work += 1 + scene.bodies[body].shapes.size();
  return work;
}

}  // namespace

Mechanisms::Mechanisms(const Scene& scene, const Communicator& ranks)
    : linkages_(LinkageFinder(scene).find_all()), is_at_home_(scene.bodies.size()) {
  // Neighbours in the scene, such as a truck and its load, mostly get the same home.
  std::uint64_t total = 0;
  for (const Linkage& linkage : linkages_) total += work_of(scene, linkage);
  std::uint64_t done = 0;
  for (Linkage& linkage : linkages_) {
    linkage.is_at_home = static_cast<int>(done * ranks.size() / total) == ranks.rank();
    for (const Index body : linkage.bodies) is_at_home_[body] = linkage.is_at_home;
    done += work_of(scene, linkage);
  }
}

std::vector<std::uint64_t> Mechanisms::claims(const std::vector<Index>& degrees) const {
  std::vector<std::uint64_t> claims;
  claims.reserve(linkages_.size());
  for (const Linkage& linkage : linkages_) {
    const auto is_touched = [&](Index body) { return degrees[body] > 0; };
    claims.push_back(linkage.is_at_home || std::ranges::any_of(linkage.bodies, is_touched) ? 1 : 0);
  }
  return claims;
}

Duties Mechanisms::duties(const std::vector<std::uint64_t>& own_claims,
                          std::span<const std::uint64_t> all_claims) const {
  Duties duties;
  for (Index i = 0; i < linkages_.size(); ++i) {
    const std::vector<Index>& bodies = linkages_[i].bodies;
    if (own_claims[i] > 0) duties.mechanisms.push_back(i);
    if (all_claims[i] > 1)
      duties.shared_bodies.insert(duties.shared_bodies.end(), bodies.begin(), bodies.end());
  }
  return duties;
}

}  // namespace scree
