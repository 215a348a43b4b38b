// The columns of the Atoms section of a data file, which depend on its `atom_style`.
#pragma once

#include "src/scene/lammps/outline.hpp"

namespace scree::lammps {

/// The column titles, without the three image flags that may follow. Throws InputError unless the
/// atoms are spheres.
Words titles_of_atoms(const Outline& outline, const TextFile& file);

}  // namespace scree::lammps
