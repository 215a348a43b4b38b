// Frames in the text format of LAMMPS's `dump custom`, which OVITO reads.
#pragma once

#include <span>
#include <string>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The box is the period along an axis that repeats, and otherwise `bounds`.
std::string dump_head(const Scene& scene, std::uint64_t step, std::uint64_t count, Box bounds);
std::string dump_rows(const Scene& scene, std::span<const Grain> grains);

}  // namespace scree
