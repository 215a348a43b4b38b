// Lists contacts for output. Each rank lists a share, and each contact appears on exactly one.
#pragma once

#include <vector>

#include "kernels/contacts/contacts.hpp"
#include "kernels/impact/impact.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/report.hpp"

namespace scree {

/// The contacts whose gap is not positive.
std::vector<TouchingPair> touching_pairs(Device& device, const Model& model,
                                         const NamedBodies& named, const SphereRows& rows,
                                         const ContactView& contacts);

/// The contacts that have an impulse, and the impacts.
std::vector<ForceLink> force_links(Device& device, const Model& model, const Rules& rules,
                                   const NamedBodies& named, const SphereRows& rows,
                                   const ContactView& contacts, const Array<Impact>& impacts,
                                   double to_newtons);

/// The contacts that touch or have an impulse, and the impacts.
std::vector<LoadedPair> loaded_pairs(Device& device, const Model& model, const NamedBodies& named,
                                     const SphereRows& rows, const ContactView& contacts,
                                     const Array<Impact>& impacts, double to_newtons);

// Collective. Among the pairs of all ranks, the one with the largest force, and the one with the
// deepest overlap for its size.
LoadedPair most_loaded(const std::vector<LoadedPair>& own, const Communicator& ranks);
TouchingPair deepest(const std::vector<TouchingPair>& own, const Communicator& ranks);

}  // namespace scree
