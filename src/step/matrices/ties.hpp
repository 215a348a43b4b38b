// A step's contacts and joint rows, each complete in itself, so that one rank can gather them all.
#pragma once

#include <array>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/general/sweeps.hpp"
#include "kernels/joints/rows.hpp"
#include "kernels/solve/problem.hpp"

namespace scree {

struct TiedBody {
  /// Any number will do that no grain has.
  static BodyId key_of_named(Index body) { return ~BodyId{0} - no_index + body; }

  BodyId key = 0;  ///< a grain's id
  Mobility mobility;
};

struct ContactTie {
  std::array<TiedBody, 2> bodies;
  Levers<float> levers;
  Turning<float> turning;
  Wrench impulse;
};

struct JointTie {
  Index joint = 0;
  std::array<TiedBody, 2> bodies;
  std::array<Screw, 2> on;
  RowLaw law;
  double impulse = 0;
};

struct Ties {
  std::vector<ContactTie> contacts;
  std::vector<JointTie> joints;
};

/// Collective. The root gets those of all ranks, in an order that depends on the scene alone.
Ties gathered_on_root(const Ties& own, const Communicator& ranks);

/// A rank's contacts as ties. A contact that has two copies is one tie, on one rank.
class ContactTies {
 public:
  /// `general` is null in a scene without such contacts. `bodies` is on the host.
  ContactTies(Device& device, const Problem& plain, const Array<float>& inverse_masses,
              const GeneralSweeps* general, const Contacts& contacts,
              Span<const SharedBody> bodies);

  [[nodiscard]] std::vector<ContactTie> with(const Impulses& impulses) const;
  /// The other way, on a lone rank.
  void give(const std::vector<ContactTie>& solved, Impulses& impulses) const;

 private:
  /// Where a contact of the kernels, plain and then general, is among the ties.
  struct Seat {
    Index tie = no_index;
    bool is_reversed = false;
    bool is_first_copy = false;
  };

  void seat(const std::vector<ContactTie>& copies);

  std::vector<ContactTie> ties_;
  std::vector<Seat> seats_;
};

}  // namespace scree
