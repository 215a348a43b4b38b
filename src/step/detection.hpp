// Collision detection over all ranks: spheres to boxes as ghosts, then to bins, then to contacts.
#pragma once

#include "comm/halo.hpp"
#include "kernels/bodies/grain_store.hpp"
#include "kernels/detect/contacts.hpp"
#include "kernels/narrow/narrow_phase.hpp"
#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/workplace.hpp"

namespace scree {

struct Detection {
  Contacts contacts;        ///< this rank's
  std::uint64_t total = 0;  ///< the number of contacts on all ranks
  double max_overlap = 0;   ///< likewise
  Duties duties;
  /// A rank's work is the number of its grains and contacts.
  double most_work = 0;
  double mean_work = 0;
};

class Detector {
 public:
  Detector(const Workplace& workplace, const Model& model);

  /// Collective. It plans the halo for the sorted spheres. Throws a RunError if a rank has more
  /// contacts than it could hold.
  [[nodiscard]] Detection detect(const Interactions& interactions, const GrainStore& store,
                                 const NamedBodies& named, Halo& halo) const;

 private:
  [[nodiscard]] Bins bin_with_ghosts(const Rules& rules, const GrainStore& store, Halo& halo) const;
  /// Returns whether they fit.
  bool add_general(const Interactions& interactions, const NamedBodies& named,
                   const std::vector<Pair>& named_pairs, const Grid& grid,
                   Contacts& contacts) const;
  /// Also sums each named body's number of contacts over the ranks.
  [[nodiscard]] Duties share_out(const Mechanisms& mechanisms, Contacts& contacts) const;
  [[nodiscard]] Detection agree(std::optional<Contacts> contacts, Index grain_count) const;

  Workplace workplace_;
  const Model& model_;
  std::uint64_t most_contacts_;
  mutable NarrowPhase narrow_phase_;
};

}  // namespace scree
