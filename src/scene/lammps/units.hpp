// The styles of LAMMPS's `units` command in which a grain can be described.
#pragma once

#include <optional>
#include <string>

#include "src/scene/wording.hpp"

namespace scree::lammps {

/// Conversion factors: a value in the file ÷ its factor is in SI units.
struct Units {
  double length = 1;
  double speed = 1;
  double spin = 1;
};

/// What a file says of its own units.
struct StatedUnits {
  std::string style = "si";
  std::string place;
};

Words unit_styles();

/// The units that the scene chooses, or else those that the file states. Throws InputError for a
/// style that cannot be converted.
Units units_of(const std::optional<std::string>& chosen, const StatedUnits& stated);

}  // namespace scree::lammps
