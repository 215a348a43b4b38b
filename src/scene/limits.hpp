// The bounds on what a scene may hold. docs/reference/scene.md lists them for users.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scree::limits {

/// A closed interval, with the unit to print in error messages.
struct Range {
  double low;
  double high;
  const char* unit;

  [[nodiscard]] constexpr bool holds(double value) const { return value >= low && value <= high; }
};

// The sweeps work in floats, which must hold every mass and inertia, and their inverses.
inline constexpr Range radius{1e-6, 1e4, " m"};
inline constexpr Range density{1e-2, 1e6, " kg/m³"};
inline constexpr Range mass{1e-20, 1e24, " kg"};
inline constexpr Range inertia{1e-33, 1e36, " kg m²"};

/// For each component of a position, a velocity or gravity.
inline constexpr Range component{-1e9, 1e9, ""};
inline constexpr Range extent{1e-9, 1e9, " m"};
inline constexpr Range solid_length{1e-6, 1e5, " m"};
inline constexpr Range scale{1e-9, 1e9, ""};
/// The smallest ratio of a grain's volume to that of its bounding sphere.
inline constexpr double least_fullness = 1e-7;
inline constexpr Range step{1e-12, 1e6, " s"};
inline constexpr Range rate{1e-9, 1e18, " grains a second"};
inline constexpr Range mass_rate{1e-30, 1e18, " kg/s"};
inline constexpr Range viscosity{1e-9, 1e9, " Pa s"};
inline constexpr Range friction{0, 100, ""};
inline constexpr Range youngs_modulus{1e2, 1e13, " Pa"};
inline constexpr Range stress{-1e12, 1e12, " Pa"};
inline constexpr Range strength{1e-3, 1e12, " Pa"};
inline constexpr Range spring{0, 1e18, ""};  ///< stiffness and damping

inline constexpr std::size_t scene_bytes = 1 << 24;
inline constexpr int nesting = 16;
inline constexpr std::size_t formula_bytes = 2000;
inline constexpr std::size_t name_bytes = 64;
inline constexpr std::size_t parameters = 1024;
inline constexpr std::size_t materials = 256;
inline constexpr std::size_t shared_formulas = 4096;  ///< more are parsed for each key anew
inline constexpr std::size_t grains_tables = 1024;
inline constexpr std::size_t bodies = 1'000'000;
inline constexpr std::size_t joints = 1'000'000;
inline constexpr std::size_t assemblies = 1024;
inline constexpr std::size_t copies = 1'000'000;  ///< of assemblies, with the links of chains
inline constexpr std::size_t values_of_copies = 4'000'000;  ///< parameters and materials
inline constexpr std::size_t corners_of_copies = 20'000'000;
inline constexpr std::size_t parts_of_a_scene = 4'000'000;
inline constexpr std::int64_t links = 100'000;
inline constexpr std::size_t wheels = 256;
inline constexpr std::size_t regions = 1024;  ///< for each of sinks, meters, probes, fields, bonds
inline constexpr std::int64_t cells_of_a_field = 1 << 21;
inline constexpr std::size_t shapes_of_a_body = 256;
inline constexpr std::size_t parts_of_a_shape = 4096;  ///< each sphere of a clump counts
inline constexpr std::size_t corners_of_a_face = 1024;
inline constexpr std::size_t quick_hull_points = 1000;  ///< a larger hull gets a warning
inline constexpr std::size_t profile_points = 1024;
inline constexpr std::int64_t sweeps = 10'000'000;
inline constexpr std::int64_t grains_of_a_table = 100'000'000'000;
/// The limit for a table with a `solid_fraction`, since every rank packs all of its grains.
inline constexpr std::int64_t packed_grains = 4'000'000;
inline constexpr std::int64_t nodes_of_a_flow = 1 << 26;
inline constexpr double steps = 1e12;

inline constexpr std::size_t row_bytes = 1 << 16;
inline constexpr std::uint64_t lines_before_header = 1000;
/// Ids pass through doubles, here and in the programs that read the results.
inline constexpr double largest_id = 0x1p53 - 1;

}  // namespace scree::limits
