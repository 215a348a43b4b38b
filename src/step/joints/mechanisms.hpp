// Which free bodies are linked by joints, and which rank looks after them. It never changes.
#pragma once

#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// A free body without joints is a mechanism too. Bodies that cannot move link nothing.
struct Linkage {
  std::vector<Index> bodies;  ///< the free ones
  std::vector<Index> bases;   ///< the others that its joints are on
  std::vector<Index> joints;
  bool has_loops = false;  ///< through the ground too, or through a body's `motion`
  /// Whether this rank finds its contacts with other named bodies, and speaks for it.
  bool is_at_home = false;
};

/// Who solves which mechanism in one step. A rank solves those that are at home there, and those on
/// which it has contacts.
struct Duties {
  std::vector<Index> mechanisms;  ///< this rank's
  /// The bodies of all that more than one rank solves. Only their impulses travel in a sweep.
  std::vector<Index> shared_bodies;
};

class Mechanisms {
 public:
  Mechanisms(const Scene& scene, const Communicator& ranks);

  [[nodiscard]] const std::vector<Linkage>& all() const { return linkages_; }
  [[nodiscard]] bool is_at_home(Index body) const { return is_at_home_[body]; }

  /// For each mechanism, 1 if this rank has to solve it, given each body's contacts here.
  [[nodiscard]] std::vector<std::uint64_t> claims(const std::vector<Index>& degrees) const;
  /// `all_claims` are summed over the ranks.
  [[nodiscard]] Duties duties(const std::vector<std::uint64_t>& own_claims,
                              std::span<const std::uint64_t> all_claims) const;

 private:
  std::vector<Linkage> linkages_;
  std::vector<bool> is_at_home_;
};

}  // namespace scree
