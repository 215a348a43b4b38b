// The Jacobian rows of a step's contacts and joints. Each is self-contained, so one rank can gather
// all.
#pragma once

#include <array>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/joints/rows.hpp"
#include "kernels/solve/contact_set.hpp"

namespace scree {

/// A body as a row refers to it: a key and its inverse mass matrix.
struct JacobianBody {
  /// The key of a named body, which differs from every grain's id.
  static BodyId key_of_named(Index body) { return ~BodyId{0} - no_index + body; }

  BodyId key = 0;  ///< a grain's id, or `key_of_named`
  Mobility mobility;
};

/// A contact point with its two bodies. End a has the lower key.
struct ContactJacobian : ContactPointRows {
  std::array<JacobianBody, 2> bodies;
};

/// One joint row. `on` is its Jacobian for each of the two bodies.
struct JointJacobian {
  Index joint = 0;
  std::array<JacobianBody, 2> bodies;
  std::array<Screw, 2> on;
  RowLaw law;
  double impulse = 0;
};

struct JacobianRows {
  std::vector<ContactJacobian> contacts;
  std::vector<JointJacobian> joints;
};

/// Collective. Gathers all ranks' rows on the root, in an order that depends on the scene alone.
JacobianRows gathered_on_root(const JacobianRows& own, const Communicator& ranks);

/// The Jacobian rows of a rank's contacts. A contact that has two copies counts once, on one rank.
class ContactJacobians {
 public:
  /// `described` has the points of each set. The next three are indexed by row; `named` is on the
  /// host.
  ContactJacobians(const std::vector<std::vector<ContactPointRows>>& described,
                   const std::vector<Member>& members, const std::vector<float>& inverse_masses,
                   const std::vector<Vec3<Vec3f>>& inverse_inertias, Span<const SharedBody> named);

  [[nodiscard]] const std::vector<ContactJacobian>& first_copies() const { return first_copies_; }
  /// Maps back, in a run on one rank: for each point of a set, its impulse among the `solved`.
  [[nodiscard]] std::vector<Wrench> impulses_of(std::size_t set,
                                                const std::vector<ContactJacobian>& solved) const;

 private:
  /// Where a point of the sets is among the first copies.
  struct Place {
    Index number = no_index;
    bool is_reversed = false;
    bool is_first_copy = false;
  };

  void match(const std::vector<ContactJacobian>& copies);

  std::vector<ContactJacobian> first_copies_;
  std::vector<Place> places_;
  std::vector<std::size_t> set_starts_{0};
};

}  // namespace scree
