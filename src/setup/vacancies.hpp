// Finds a lattice with enough free slots for a mixture.
#pragma once

#include "src/setup/mixture.hpp"
#include "src/setup/obstacles.hpp"

namespace scree {

struct Vacancies {
  Lattice lattice;
  /// The slots at whose centres the largest grain is inside the region and clear of obstacles.
  SlotSet slots;
};

/// Collective. The lattice is as loose as it can be, so that the grains spread over the whole
/// region. Throws InputError if they do not fit even when the slots touch.
Vacancies find_vacancies(const Scene& scene, const Mixture& mixture, const Obstacles& obstacles,
                         const Communicator& ranks);

}  // namespace scree
