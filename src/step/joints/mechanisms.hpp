// Which free bodies are linked by joints, and on which ranks they live.
//
// A mechanism lives on its *home* rank, and as a *guest* on those where something may touch it. All
// of these follow it alike. Bodies that are not free live on all ranks, and so do mechanisms with a
// `motion` or a wall among their bodies.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/step/joints/homes.hpp"
#include "src/step/joints/roster.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// A free body without joints is a mechanism too. Bodies that cannot move link nothing.
struct Linkage {
  Index number = 0;           ///< among the scene's
  std::vector<Index> bodies;  ///< the free ones
  std::vector<Index> bases;   ///< the others that its joints are on
  std::vector<Index> joints;
  bool has_loops = false;  ///< through the ground too, or through a body's `motion`
  bool is_everywhere = false;
  /// Whether this rank finds its contacts with other named bodies, and speaks for it.
  bool is_at_home = false;
};

/// With the numbers of their bodies and joints.
std::vector<Linkage> find_linkages(const Scene& scene);

/// Who solves which mechanism in one step. A rank solves those that are at home there, and those on
/// which it has contacts.
struct Duties {
  std::vector<Index> mechanisms;  ///< this rank's
  /// The bodies of all that more than one rank solves, with `no_index` for those that are absent
  /// here. Only their impulses travel in a sweep.
  std::vector<Index> shared_bodies;
};

/// What lives on more than one rank. All ranks list the same, each by its own places, with
/// `no_index` for what is absent there.
struct SharedPlaces {
  std::vector<Index> mechanisms;
  std::vector<Index> free_bodies;
  std::vector<Index> bodies;  ///< those, and all that are not free
  std::vector<Index> joints;
};

class Mechanisms {
 public:
  /// The scene must outlive it.
  Mechanisms(const Scene& scene, const RankContext& context);
  Mechanisms(const Mechanisms&) = delete;
  Mechanisms& operator=(const Mechanisms&) = delete;

  /// Those that live here, with the places of their bodies and joints.
  [[nodiscard]] const std::vector<Linkage>& all() const { return here_; }
  /// As `find_linkages`.
  [[nodiscard]] const std::vector<Linkage>& in_scene() const { return in_scene_; }
  [[nodiscard]] const Roster& bodies() const { return bodies_; }
  [[nodiscard]] const Roster& joints() const { return joints_; }
  [[nodiscard]] const SharedPlaces& shared() const { return shared_; }
  [[nodiscard]] bool is_at_home(Index body) const { return is_at_home_[body]; }

  /// Collective. Folds what each rank has found among its mechanisms, as `Communicator::reduce`.
  template <class T>
  [[nodiscard]] T reduce(const T& own) const {
    return is_spread_ ? context_.exchanging([&] { return context_.ranks.reduce(own); }) : own;
  }
  [[nodiscard]] std::uint64_t largest(std::uint64_t own) const {
    return is_spread_ ? context_.exchanging([&] { return context_.ranks.max(own); }) : own;
  }
  /// Of numbers that are not negative, which are in the order of their bits.
  [[nodiscard]] double least(double own) const {
    return bits_as<double>(~largest(~bits_as<std::uint64_t>(own)));
  }
  /// Counts how often any mechanism has changed its home or its guests.
  [[nodiscard]] std::uint64_t moves() const { return moves_; }

  /// Collective. Runs `work`, which must not communicate. Its RunError is thrown on all ranks.
  void together(const std::function<void()>& work) const;
  /// Collective. Finds new homes if any mechanism has left its skin, or any rank's grains theirs:
  /// see `find_homes`. Returns whether that has changed anything: bodies and joints must then
  /// migrate by their rosters.
  bool follow(const std::function<Whereabouts(const Linkage&)>& whereabouts_of,
              std::span<const Box> territories, double territory_skin);

  /// For each shared mechanism, 1 if this rank has to solve it, given each body's contacts here.
  [[nodiscard]] std::vector<std::uint64_t> claims(const std::vector<Index>& degrees) const;
  /// `all_claims` are summed over the ranks.
  [[nodiscard]] Duties duties(const std::vector<std::uint64_t>& own_claims,
                              std::span<const std::uint64_t> all_claims) const;

 private:
  /// Lists what lives here now, and what this rank has to send since the homes were those `before`.
  void settle(const Homes& before);
  [[nodiscard]] Roster roster_of(std::vector<Index> Linkage::*members, std::size_t count,
                                 const Homes& before) const;
  void list_shared(const std::vector<Index>& places);

  const Scene& scene_;
  RankContext context_;
  std::vector<Linkage> in_scene_;
  std::vector<Tenant> tenants_;
  bool is_spread_ = false;  ///< whether any mechanism may be absent from a rank
  Homes homes_;
  std::vector<Box> skins_;        ///< of the scene's mechanisms, as their homes were found
  std::vector<Box> territories_;  ///< of the ranks, with their skins, likewise
  std::uint64_t moves_ = 0;

  Roster bodies_;
  Roster joints_;
  std::vector<Linkage> here_;
  std::vector<bool> is_at_home_;
  SharedPlaces shared_;
  std::vector<Index> shared_numbers_;  ///< of the shared mechanisms
};

}  // namespace scree
