// The simulation box of a snapshot, which is needed to convert scaled coordinates.
#pragma once

#include <array>

#include "kernels/math/vec3.hpp"
#include "src/scene/lammps/snapshot.hpp"

namespace scree::lammps {

struct SimulationBox {
  Vec3d origin;
  std::array<Vec3d, 3> edges;

  [[nodiscard]] Vec3d point_at(const Vec3d& fractions) const {
    return origin + edges[0] * fractions.x + edges[1] * fractions.y + edges[2] * fractions.z;
  }
};

/// Reads an `ITEM: BOX BOUNDS` of any of its three forms, in the file's units. Throws InputError.
SimulationBox read_box(Lines& lines, const Item& item);

}  // namespace scree::lammps
