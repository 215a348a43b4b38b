// Triangles that show a named body or a grain in a picture.
#pragma once

#include "src/scene/scene.hpp"
#include "src/scene/shapes/shape_surface.hpp"

namespace scree {

/// The box around `grain_bounds` and the bodies in their starting poses. Planes do not count.
Box scene_bounds(const Scene& scene, const Box& grain_bounds);

/// The triangles of one of a body's shapes, in the body's axes. A plane is a square that reaches
/// past `view`, and is left out if that is empty.
Surface part_surface(const Scene& scene, const BodyTable& body, const BodyShape& part,
                     const Box& view);

/// Adds the triangles of a part that has this pose.
void append(Surface& whole, const Surface& part, const Pose& pose = {});

/// A surface for each of the scene's bodies, in the body's axes. A plane is drawn as a square that
/// reaches past `grain_bounds` and past the other bodies in their starting poses.
std::vector<Surface> surfaces_of(const Scene& scene, const Box& grain_bounds);

/// The surface of a grain of radius 1, about its centre of mass.
Surface unit_surface_of(const GrainShape& grain, const HostGeometry& geometry);

/// The names of the groups by number: the grains tables, then the bodies.
std::vector<std::string> group_names_of(const Scene& scene);

}  // namespace scree
