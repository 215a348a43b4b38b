// The angle of repose: the slope of a heap's free surface.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "kernels/bodies/grain.hpp"

namespace scree {

/// The angle in degrees, with z upwards. The heap may be a cone or a crater, a ridge or a valley
/// along x or y, or one flat slope. Empty if there are too few grains to tell.
std::optional<double> angle_of_repose(std::span<const Grain> grains);

/// The angle of repose at the end of the run in `folder`. Throws InputError.
double final_angle_of_repose(const std::filesystem::path& folder);

}  // namespace scree
