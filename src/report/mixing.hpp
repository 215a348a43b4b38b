// How well the grains tables are mixed over the cells of a field.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/report/curve.hpp"

namespace scree {

/// Lacey's index, from "Developments in the Theory of Particle Mixing": (σ₀² − σ²) ÷ (σ₀² − σᵣ²).
/// σ² is the variance of a table's share of the grains in a cell, summed over the tables, with each
/// cell weighed by its grains. σ₀² is that of tables which are wholly apart, and σᵣ² that of a
/// random mixture. `counts` has a list of cells for each table. Not a number unless several tables
/// have grains, and some cell has more than one.
double lacey_index(const std::vector<std::vector<double>>& counts);

/// Lacey's index over time, from up to 200 snapshots of a field of the run in `folder`. Empty if no
/// snapshot has counts by table. Throws InputError.
Curve mixing_curve(const std::filesystem::path& folder, const std::string& field,
                   const std::vector<std::string>& tables);

}  // namespace scree
