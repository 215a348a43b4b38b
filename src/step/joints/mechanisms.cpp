#include "src/step/joints/mechanisms.hpp"

#include <algorithm>
#include <utility>

#include "kernels/failure.hpp"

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
  // For each body and joint, the number of the last search that visited it.
  std::vector<Index> body_visits_;
  std::vector<Index> joint_visits_;
  Index walks_ = 0;
};

MechanismInfo mechanism_info_of(const Scene& scene, const Linkage& linkage) {
  MechanismInfo info{linkage.joints.size(), std::ranges::min(linkage.bodies),
                     std::ranges::max(linkage.bodies)};
  for (const Index body : linkage.bodies) info.work += 1 + scene.bodies[body].shapes.size();
  return info;
}

/// Whether every rank may need the body: it has a `motion`, or a shape that is a wall.
bool is_needed_everywhere(const BodyTable& body) {
  return body.motion || !std::ranges::all_of(body.shapes, [](const BodyShape& part) {
           return is_compact(part.shape);
         });
}

/// Assigns homes in the scene's order, so neighbours such as a truck and its load mostly share one.
std::vector<int> homes_in_order(const std::vector<MechanismInfo>& infos, int rank_count) {
  std::uint64_t total = 0;
  for (const MechanismInfo& info : infos) total += info.work;
  std::vector<int> homes;
  std::uint64_t done = 0;
  for (const MechanismInfo& info : infos) {
    homes.push_back(static_cast<int>(done * rank_count / total));
    done += info.work;
  }
  return homes;
}

bool holds_box(const Box& outer, const Box& inner) {
  const Box both = combine(outer, inner);
  return both.low == outer.low && both.high == outer.high;
}

}  // namespace

std::vector<Linkage> find_linkages(const Scene& scene) { return LinkageFinder(scene).find_all(); }

Mechanisms::Mechanisms(const Scene& scene, const RankContext& context)
    : scene_(scene),
      context_(context),
      in_scene_(find_linkages(scene)),
      territories_(context.ranks.size()) {
  const int rank_count = context.ranks.size();
  // Migrating mechanisms takes reductions in every step, which does not pay for just a few.
  constexpr std::size_t few = 8;
  const bool may_roam = rank_count > 1 && (scene.grains.empty() || in_scene_.size() > few);
  std::vector<MechanismBounds> at_start;
  for (Linkage& linkage : in_scene_) {
    linkage.number = static_cast<Index>(infos_.size());
    linkage.is_everywhere = !may_roam || std::ranges::any_of(linkage.bodies, [&](Index i) {
      return is_needed_everywhere(scene.bodies[i]);
    });
    is_spread_ = is_spread_ || !linkage.is_everywhere;
    infos_.push_back(mechanism_info_of(scene, linkage));
    at_start.push_back({.place = scene.bodies[linkage.bodies[0]].pose.position});
  }
  // The skins start empty, so the first `follow` finds the guests.
  skins_.resize(is_spread_ ? in_scene_.size() : 0);
  homes_ = is_spread_ ? find_homes(infos_, at_start, territories_, scene.periodicity)
                      : Homes{homes_in_order(infos_, rank_count)};
  settle(homes_);
}

void Mechanisms::together(const std::function<void()>& work) const {
  if (!is_spread_) return work();
  try {
    context_.ranks.together(work);
  } catch (const Failure& failure) {
    throw RunError(failure.what());
  }
}

bool Mechanisms::follow(const std::function<MechanismBounds(const Linkage&)>& mechanism_bounds_of,
                        std::span<const Box> territories, double territory_skin) {
  if (!is_spread_) return false;
  struct NumberedBounds {
    Index mechanism;
    MechanismBounds bounds;
  };
  std::vector<NumberedBounds> own;
  bool has_left = false;
  for (const Linkage& linkage : here_) {
    if (!linkage.is_at_home) continue;
    own.push_back({linkage.number, mechanism_bounds_of(linkage)});
    has_left = has_left || !holds_box(skins_[linkage.number], own.back().bounds.box);
  }
  const Communicator& ranks = context_.ranks;
  if (std::ranges::equal(territories_, territories, holds_box) && largest(has_left ? 1 : 0) == 0)
    return false;

  std::vector<MechanismBounds> all(in_scene_.size());
  for (const auto& [number, bounds] : context_.exchanging([&] { return ranks.concatenate(own); })) {
    all[number] = bounds;
    skins_[number] = bounds.with_skin();
  }
  std::ranges::transform(territories, territories_.begin(),
                         [&](const Box& box) { return widened(box, territory_skin); });
  const Homes before =
      std::exchange(homes_, find_homes(infos_, all, territories_, scene_.periodicity));
  if (homes_.ranks == before.ranks && homes_.guests == before.guests) return false;
  ++moves_;
  settle(before);
  return true;
}

LocalIndexMap Mechanisms::index_map_of(std::vector<Index> Linkage::*members, std::size_t count,
                                       const Homes& before) const {
  using enum LocalIndexMap::Residence;
  const int rank = context_.ranks.rank();
  std::vector<LocalIndexMap::Residence> residences(count, everywhere);
  std::vector<LocalIndexMap::Departure> departures;
  for (const Linkage& linkage : in_scene_) {
    if (linkage.is_everywhere) continue;
    const Index number = linkage.number;
    const LocalIndexMap::Residence residence =
        homes_.ranks[number] == rank ? at_home : (homes_.is_on(number, rank) ? guest : absent);
    for (const Index member : linkage.*members) residences[member] = residence;
    if (before.ranks[number] != rank) continue;
    const auto send_to = [&](int other) {
      if (before.is_on(number, other)) return;
      for (const Index member : linkage.*members) departures.push_back({other, member});
    };
    send_to(homes_.ranks[number]);
    for (const auto& visit : homes_.guests_of(number)) send_to(visit.second);
  }
  return {context_, std::move(residences), std::move(departures)};
}

void Mechanisms::settle(const Homes& before) {
  bodies_ = index_map_of(&Linkage::bodies, scene_.bodies.size(), before);
  joints_ = index_map_of(&Linkage::joints, scene_.joints.size(), before);
  here_.clear();
  is_at_home_.assign(bodies_.numbers().size(), false);
  std::vector<Index> places(in_scene_.size(), no_index);
  for (const Linkage& linkage : in_scene_) {
    if (bodies_.place_of(linkage.bodies[0]) == no_index) continue;
    places[linkage.number] = static_cast<Index>(here_.size());
    Linkage& own = here_.emplace_back(linkage);
    own.is_at_home = homes_.ranks[own.number] == context_.ranks.rank();
    for (Index& body : own.bodies) is_at_home_[body = bodies_.place_of(body)] = own.is_at_home;
    for (Index& base : own.bases) base = bodies_.place_of(base);
    for (Index& joint : own.joints) joint = joints_.place_of(joint);
  }
  if (context_.ranks.size() > 1) list_shared(places);
}

void Mechanisms::list_shared(const std::vector<Index>& places) {
  shared_ = {};
  shared_numbers_.clear();
  for (const Linkage& linkage : in_scene_) {
    if (!linkage.is_everywhere && homes_.guests_of(linkage.number).empty()) continue;
    shared_numbers_.push_back(linkage.number);
    shared_.mechanisms.push_back(places[linkage.number]);
    for (const Index body : linkage.bodies) shared_.free_bodies.push_back(bodies_.place_of(body));
    for (const Index joint : linkage.joints) shared_.joints.push_back(joints_.place_of(joint));
  }
  shared_.bodies = shared_.free_bodies;
  for (Index place = 0; place < bodies_.numbers().size(); ++place) {
    if (!is_free(scene_.bodies[bodies_.numbers()[place]])) shared_.bodies.push_back(place);
  }
}

std::vector<std::uint64_t> Mechanisms::claims(const std::vector<Index>& degrees) const {
  const auto is_touched = [&](Index body) { return degrees[body] > 0; };
  std::vector<std::uint64_t> claims;
  claims.reserve(shared_.mechanisms.size());
  for (const Index place : shared_.mechanisms) {
    const bool is_claimed =
        place != no_index &&
        (here_[place].is_at_home || std::ranges::any_of(here_[place].bodies, is_touched));
    claims.push_back(is_claimed ? 1 : 0);
  }
  return claims;
}

MechanismAssignment Mechanisms::assignment(const std::vector<std::uint64_t>& own_claims,
                                           std::span<const std::uint64_t> all_claims) const {
  MechanismAssignment assignment;
  std::vector<bool> is_claimed(here_.size());
  for (Index i = 0; i < shared_numbers_.size(); ++i) {
    if (own_claims[i] > 0) is_claimed[shared_.mechanisms[i]] = true;
    if (all_claims[i] <= 1) continue;
    for (const Index body : in_scene_[shared_numbers_[i]].bodies)
      assignment.shared_bodies.push_back(bodies_.place_of(body));
  }
  for (Index place = 0; place < here_.size(); ++place) {
    if (here_[place].is_at_home || is_claimed[place]) assignment.mechanisms.push_back(place);
  }
  return assignment;
}

}  // namespace scree
