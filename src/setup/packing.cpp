#include "src/setup/packing.hpp"

#include <algorithm>
#include <utility>

namespace scree {
namespace {

/// Spheres push as if they were this much larger, so that their true overlaps end in a finite time.
constexpr double swelling = 1.001;
/// Of a radius: how far a sphere may move before its neighbours are listed again. It moves no
/// further in one iteration, and so passes through no wall.
constexpr double packing_skin = 0.3;

class Descent {
 public:
  Descent(std::vector<PackingSphere>& balls, const Periodicity& periodicity)
      : balls_(balls), periodicity_(periodicity), states_(balls.size()) {
    list_neighbours();
  }

  /// Finds the forces. Returns the energy, or 0 if nothing truly overlaps.
  double measure() {
    for (State& state : states_) {
      state.force = {};
      state.contacts = 0;
    }
    double energy = 0;
    bool overlaps = false;
    for (const auto& [a, b] : pairs_) {
      const Vec3d offset = periodicity_.shortest(balls_[a].ball.centre - balls_[b].ball.centre);
      const double touching = balls_[a].ball.radius + balls_[b].ball.radius;
      if (dot(offset, offset) >= square(swelling * touching)) continue;
      const Proximity apart = proximity_at(offset, {0, 0, 1}, 0);
      const double depth = swelling * touching - apart.distance;
      states_[a].push(apart.normal * depth);
      states_[b].push(apart.normal * -depth);
      energy += square(depth);
      overlaps = overlaps || apart.distance < touching;
    }
    return overlaps || !are_all_held() ? max(energy, 1e-300) : 0;
  }

  void move() {
    double power = 0;
    for (const State& state : states_) power += dot(state.force, state.velocity);
    run_ = power > 0 ? run_ + 1 : 0;
    const double momentum = run_ / (run_ + 3);
    bool is_stale = false;
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      auto& [ball, room] = balls_[i];
      if (room == nullptr) continue;
      State& state = states_[i];
      const double most = packing_skin * ball.radius;
      const Vec3d way = state.velocity * momentum + state.force / (1 + 0.75 * state.contacts);
      Vec3d centre = ball.centre + way * min(most / length(way), 1.0);
      if (state.is_near_wall) centre = room->pushed_in({centre, swelling * ball.radius});
      state.velocity = centre - std::exchange(ball.centre, centre);
      is_stale = is_stale || length(centre - state.listed_at) > most;
    }
    if (is_stale) list_neighbours();
  }

 private:
  struct State {
    Vec3d listed_at;
    Vec3d velocity;
    Vec3d force;
    float contacts = 0;
    bool is_near_wall = false;

    void push(const Vec3d& more) {
      force += more;
      ++contacts;
    }
  };

  [[nodiscard]] bool are_all_held() const {
    for (std::size_t i = 0; i < balls_.size(); ++i) {
      if (states_[i].is_near_wall && !balls_[i].room->holds(balls_[i].ball)) return false;
    }
    return true;
  }

  void list_neighbours() {
    std::vector<Ball> reaches;
    reaches.reserve(balls_.size());
    for (const auto& [ball, room] : balls_)
      reaches.push_back({ball.centre, ball.radius * (swelling + packing_skin)});
    const SphereBvh bvh(reaches, periodicity_);
    pairs_.clear();
    for (Index a = 0; a < balls_.size(); ++a) {
      const auto& [ball, room] = balls_[a];
      if (room == nullptr) continue;
      states_[a].listed_at = ball.centre;
      states_[a].is_near_wall =
          !room->holds({ball.centre, ball.radius * (swelling + 2 * packing_skin)});
      const std::size_t first = pairs_.size();
      static_cast<void>(bvh.any_near(reaches[a], [&](Index b) {
        const Vec3d offset = periodicity_.shortest(reaches[a].centre - reaches[b].centre);
        if ((b > a || balls_[b].room == nullptr) &&
            length(offset) < reaches[a].radius + reaches[b].radius)
          pairs_.emplace_back(a, b);
        return false;
      }));
      std::sort(pairs_.begin() + static_cast<std::ptrdiff_t>(first), pairs_.end());
    }
  }

  std::vector<PackingSphere>& balls_;
  Periodicity periodicity_;
  std::vector<State> states_;
  std::vector<std::pair<Index, Index>> pairs_;
  double run_ = 0;  ///< iterations since the momentum last led uphill
};

}  // namespace

bool pack(std::vector<PackingSphere>& balls, const Periodicity& periodicity) {
  constexpr int patience = 500;
  Descent descent(balls, periodicity);
  double earlier = infinity;
  for (int done = 1;; ++done) {
    const double energy = descent.measure();
    if (energy == 0) return true;
    if (done % patience == 0 && !(energy < 0.8 * std::exchange(earlier, energy))) return false;
    descent.move();
  }
}

}  // namespace scree
