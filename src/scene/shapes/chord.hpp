// Where a straight line runs through a solid.
#pragma once

#include "kernels/shapes/shape.hpp"

namespace scree {

/// Multiples of a line's direction. Empty by default.
struct Chord {
  double enter = infinity;
  double leave = -infinity;

  [[nodiscard]] bool is_empty() const { return !(enter < leave); }
};

/// Of a closed free mesh, in its own axes. Chords overlap where its shells do.
std::vector<Chord> chords_through_mesh(const Shape& mesh, const HostGeometry& geometry,
                                       const Vec3d& start, const Vec3d& direction);

/// The line is in the solid's own axes.
Chord chord_through(const Shape& solid, const HostGeometry& geometry, const Vec3d& start,
                    const Vec3d& direction);

}  // namespace scree
