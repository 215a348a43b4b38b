// Finds the contacts that are beyond the fast path.
#pragma once

#include <vector>

#include "kernels/detect/contacts.hpp"
#include "kernels/narrow/narrow_phase.hpp"

namespace scree {

/// Those of the sorted spheres. The caller fills in the ghosts'.
Array<Quaternion> list_orientations(Device& device, const Array<Member>& members,
                                    const Array<Grain>& grains);

/// Adds the grains' general contacts, and then `among_named`, to those of the fast path, which were
/// found in `grid`. Returns false if there would be more than `most`.
bool add_general_contacts(Device& device, NarrowPhase& narrow_phase, const Rules& rules,
                          const Grid& grid, const SharedBodies& shared,
                          const std::vector<GeneralContact>& among_named, std::uint64_t most,
                          Contacts& contacts);

/// What `among_named` adds to each named body's number of constraints.
void count_degrees(const Rules& rules, const SharedBodies& shared,
                   const std::vector<GeneralContact>& among_named, Contacts& contacts);

}  // namespace scree
