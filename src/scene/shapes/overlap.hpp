// Integrates over solids that overlap.
#pragma once

#include <optional>
#include <span>

#include "src/scene/scene.hpp"
#include "src/scene/shapes/moments.hpp"

namespace scree {

struct Overlap {
  VolumeProperties whole;   ///< the union of the solids
  VolumeProperties excess;  ///< the sum of the solids, less their union
};

/// Empty if they do not overlap, or only touch.
std::optional<Overlap> measure_overlap(std::span<const BodyShape> solids,
                                       const HostGeometry& geometry);

}  // namespace scree
