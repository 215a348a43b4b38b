// Finds bodies that are too deep in a mesh to have a contact with it, and so will never separate.
#pragma once

#include <span>

#include "src/step/named_bodies.hpp"
#include "src/step/report.hpp"

namespace scree {

struct MeshPenetrations {
  std::uint64_t count = 0;
  // The groups of one such pair, which is the same on any number of ranks.
  Index mesh = no_index;
  Index other = no_index;
};

MeshPenetrations combine(const MeshPenetrations& a, const MeshPenetrations& b);

/// Counts, on this rank, grains and solids whose centre is inside a named body's mesh, and meshes
/// that intersect. Pairs of named bodies that overlap in `touching` are left out.
MeshPenetrations find_mesh_penetrations(const Model& model, const Interactions& interactions,
                                        const NamedBodies& named, std::span<const Grain> grains,
                                        std::span<const TouchingPair> touching);

}  // namespace scree
