// Intersects a straight line with a solid.
#pragma once

#include "kernels/shapes/shape.hpp"

namespace scree {

/// The interval of t in which the line start + t × direction is inside a solid. Empty by default.
struct Chord {
  double enter = infinity;
  double leave = -infinity;

  [[nodiscard]] bool is_empty() const { return !(enter < leave); }
};

/// The chords through a closed free mesh, with the line in the mesh's axes. They overlap where its
/// shells do.
std::vector<Chord> chords_through_mesh(const Shape& mesh, const HostGeometry& geometry,
                                       const Vec3d& start, const Vec3d& direction);

/// The line is in the solid's own axes.
Chord chord_through(const Shape& solid, const HostGeometry& geometry, const Vec3d& start,
                    const Vec3d& direction);

}  // namespace scree
