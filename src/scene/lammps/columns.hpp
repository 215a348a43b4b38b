// Finds what a grain needs among columns that have the names of LAMMPS's `dump custom`.
#pragma once

#include "src/scene/csv/header.hpp"
#include "src/scene/lammps/units.hpp"

namespace scree::lammps {

struct Columns {
  csv::Header header;       ///< its `group` is the atom type
  bool are_scaled = false;  ///< whether x, y and z are fractions of the edges of the box
};

/// `wants_labels` takes the atom type from a column `typelabel`, if there is one.
Columns find_columns(const Words& titles, const Units& units, bool wants_labels = false);

/// The advice that ends the error message about a radius of 0.
inline constexpr std::string_view point_particles =
    "; to leave out point particles, choose an atom type with \"group\"";

}  // namespace scree::lammps
