// Which free bodies are linked by joints, and which ranks hold them.
//
// A mechanism lives on its *home* rank, and as a *guest* copy on ranks where something may touch
// it. All of these integrate it alike. Kinematic bodies live on all ranks, and so do mechanisms
// with a `motion` or a wall among their bodies.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/step/joints/homes.hpp"
#include "src/step/joints/local_index_map.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// One mechanism: a connected set of free bodies and their joints. A free body without joints is
/// one too. Kinematic bodies do not connect mechanisms.
struct Linkage {
  Index number = 0;           ///< its index in the scene
  std::vector<Index> bodies;  ///< its free bodies
  std::vector<Index> bases;   ///< the kinematic bodies to which its joints attach
  std::vector<Index> joints;
  bool has_loops = false;  ///< through the ground too, or through a body's `motion`
  bool is_everywhere = false;
  /// Whether this rank is its home, which finds its contacts with named bodies and reports it.
  bool is_at_home = false;
};

/// All mechanisms of the scene, with the scene indices of their bodies and joints.
std::vector<Linkage> find_linkages(const Scene& scene);

/// Which mechanisms a rank solves in one step: those that are at home there, and those on which it
/// has contacts.
struct MechanismAssignment {
  std::vector<Index> mechanisms;  ///< those that this rank solves
  /// The bodies of the mechanisms that more than one rank solves, with `no_index` for those absent
  /// here. Only their impulses are exchanged in a sweep.
  std::vector<Index> shared_bodies;
};

/// The local indices of all that lives on more than one rank. All ranks list the same items in the
/// same order, with `no_index` for those that they do not hold.
struct SharedPlaces {
  std::vector<Index> mechanisms;
  std::vector<Index> free_bodies;
  std::vector<Index> bodies;  ///< the free bodies, and then all kinematic ones
  std::vector<Index> joints;
};

/// The scene's mechanisms, and their distribution over the ranks.
class Mechanisms {
 public:
  /// The scene must outlive it.
  Mechanisms(const Scene& scene, const RankContext& context);
  Mechanisms(const Mechanisms&) = delete;
  Mechanisms& operator=(const Mechanisms&) = delete;

  /// The mechanisms on this rank, with the local indices of their bodies and joints.
  [[nodiscard]] const std::vector<Linkage>& all() const { return here_; }
  /// As `find_linkages`.
  [[nodiscard]] const std::vector<Linkage>& in_scene() const { return in_scene_; }
  [[nodiscard]] const LocalIndexMap& bodies() const { return bodies_; }
  [[nodiscard]] const LocalIndexMap& joints() const { return joints_; }
  [[nodiscard]] const SharedPlaces& shared() const { return shared_; }
  [[nodiscard]] bool is_at_home(Index body) const { return is_at_home_[body]; }

  /// Collective. As `Communicator::reduce`, but skipped if every rank holds all mechanisms.
  template <class T>
  [[nodiscard]] T reduce(const T& own) const {
    return is_spread_ ? context_.exchanging([&] { return context_.ranks.reduce(own); }) : own;
  }
  [[nodiscard]] std::uint64_t largest(std::uint64_t own) const {
    return is_spread_ ? context_.exchanging([&] { return context_.ranks.max(own); }) : own;
  }
  /// The minimum over the ranks. `own` must not be negative, so that its bits sort as it does.
  [[nodiscard]] double least(double own) const {
    return bits_as<double>(~largest(~bits_as<std::uint64_t>(own)));
  }
  /// Counts how often any mechanism has changed its home or its guests.
  [[nodiscard]] std::uint64_t moves() const { return moves_; }

  /// Collective. Runs `work`, which must not communicate. Its RunError is thrown on all ranks.
  void together(const std::function<void()>& work) const;
  /// Collective. Assigns homes again if any mechanism, or any rank's territory, has left its skin:
  /// see `find_homes`. Returns whether anything has changed. Bodies and joints must then migrate,
  /// by `LocalIndexMap::migrate`.
  bool follow(const std::function<MechanismBounds(const Linkage&)>& mechanism_bounds_of,
              std::span<const Box> territories, double territory_skin);

  /// For each shared mechanism, 1 if this rank must solve it. `degrees` counts each body's contacts
  /// here.
  [[nodiscard]] std::vector<std::uint64_t> claims(const std::vector<Index>& degrees) const;
  /// The mechanisms that this rank solves. `all_claims` is the sum of `claims` over the ranks.
  [[nodiscard]] MechanismAssignment assignment(const std::vector<std::uint64_t>& own_claims,
                                               std::span<const std::uint64_t> all_claims) const;

 private:
  /// Lists what lives on this rank, and what it must send because the homes differ from `before`.
  void settle(const Homes& before);
  [[nodiscard]] LocalIndexMap index_map_of(std::vector<Index> Linkage::*members, std::size_t count,
                                           const Homes& before) const;
  void list_shared(const std::vector<Index>& places);

  const Scene& scene_;
  RankContext context_;
  std::vector<Linkage> in_scene_;
  std::vector<MechanismInfo> infos_;
  bool is_spread_ = false;  ///< whether any mechanism may be absent from a rank
  Homes homes_;
  std::vector<Box> skins_;        ///< each mechanism's box and skin when homes were last assigned
  std::vector<Box> territories_;  ///< each rank's territory and skin at that time
  std::uint64_t moves_ = 0;

  LocalIndexMap bodies_;
  LocalIndexMap joints_;
  std::vector<Linkage> here_;
  std::vector<bool> is_at_home_;
  SharedPlaces shared_;
  std::vector<Index> shared_numbers_;  ///< of the shared mechanisms
};

}  // namespace scree
