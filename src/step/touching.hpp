// Lists contacts for people to read. Each rank lists a share: over all ranks each comes up once.
#pragma once

#include <vector>

#include "kernels/contacts/contacts.hpp"
#include "kernels/impact/impact.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Those whose gap is not positive.
std::vector<TouchingPair> touching_pairs(Device& device, const Model& model,
                                         const NamedBodies& named, const SphereRows& rows,
                                         const ContactView& contacts);

/// Those with an impulse, and the impacts.
std::vector<ForceLink> force_links(Device& device, const Model& model, const Rules& rules,
                                   const NamedBodies& named, const SphereRows& rows,
                                   const ContactView& contacts, const Array<Impact>& impacts,
                                   double to_newtons);

/// Those of either kind.
std::vector<LoadedPair> loaded_pairs(Device& device, const Model& model, const NamedBodies& named,
                                     const SphereRows& rows, const ContactView& contacts,
                                     const Array<Impact>& impacts, double to_newtons);

// Collective. Of each rank's pairs, the one with the largest force, or with the deepest overlap for
// its size.
LoadedPair most_loaded(const std::vector<LoadedPair>& own, const Communicator& ranks);
TouchingPair deepest(const std::vector<TouchingPair>& own, const Communicator& ranks);

}  // namespace scree
