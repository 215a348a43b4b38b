// Lists contacts for people to read. Each rank lists a share: over all ranks each comes up once.
#pragma once

#include <vector>

#include "kernels/detect/contacts.hpp"
#include "kernels/solve/impulses.hpp"
#include "src/results/report.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// Those whose gap is not positive.
std::vector<TouchingPair> touching_pairs(const Device& device, const Model& model,
                                         const NamedBodies& named, const Contacts& contacts);

/// Those with an impulse.
std::vector<ForceLink> force_links(const Device& device, const Model& model,
                                   const NamedBodies& named, const Contacts& contacts,
                                   const Impulses& impulses);

/// Those of either kind.
std::vector<LoadedPair> loaded_pairs(const Device& device, const Model& model,
                                     const NamedBodies& named, const Contacts& contacts,
                                     const Impulses& impulses);

}  // namespace scree
