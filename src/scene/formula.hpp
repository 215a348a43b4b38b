// Numbers that a scene gives as functions of time and of the last step's results.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scree {

/// The columns of steps.csv that formulas can read.
inline constexpr std::array<std::string_view, 7> step_columns{
    "t", "bodies", "contacts", "iterations", "residual", "max_overlap", "kinetic_energy"};
/// The last column of steps.csv. Formulas cannot read it, so a parameter may have this name.
inline constexpr std::string_view step_length_column = "step";

/// The columns of body/NAME.csv after `t`. A formula calls them `body.NAME.x` and so on.
inline constexpr std::array<std::string_view, 19> body_columns{
    "x",  "y",  "z",  "qw", "qx", "qy", "qz", "vx", "vy", "vz",
    "wx", "wy", "wz", "fx", "fy", "fz", "tx", "ty", "tz"};

/// A further column of body/NAME.csv, for a body that wears.
inline constexpr std::string_view wear_column = "wear_volume";

/// The columns of joint/NAME.csv, sink/NAME.csv, meter/NAME.csv and probe/NAME.csv after `t`.
inline constexpr std::array<std::string_view, 10> joint_columns{
    "fx", "fy", "fz", "tx", "ty", "tz", "error", "position", "speed", "effort"};
inline constexpr std::array<std::string_view, 2> sink_columns{"count", "mass"};
inline constexpr std::array<std::string_view, 2> meter_columns = sink_columns;
inline constexpr std::array<std::string_view, 13> probe_columns{
    "grains",   "solid_fraction", "coordination_number", "vx",        "vy",        "vz",
    "pressure", "stress_xx",      "stress_yy",           "stress_zz", "stress_xy", "stress_xz",
    "stress_yz"};

/// The columns of bond/NAME.csv, and of cell.csv, which a formula calls `cell.lx` and so on.
inline constexpr std::array<std::string_view, 2> bond_columns{"intact", "broken"};
inline constexpr std::array<std::string_view, 11> cell_columns{
    "lx",        "ly",        "lz",        "solid_fraction", "coordination_number",
    "stress_xx", "stress_yy", "stress_zz", "stress_xy",      "stress_xz",
    "stress_yz"};
inline constexpr std::string_view cell_prefix = "cell.";

/// The further columns of a sink or a probe: count_NAME and mass_NAME for each grains table.
inline std::vector<std::string> table_columns(std::span<const std::string_view> tables) {
  std::vector<std::string> columns;
  for (const std::string_view table : tables) {
    for (const char* prefix : {"count_", "mass_"}) columns.push_back(prefix + std::string(table));
  }
  return columns;
}

/// The inputs of formulas, as one flat array: the values of `step_columns`; then the columns of
/// each named body, sink, probe, joint, meter and bond table, in the scene's order; then those of
/// the cell, if it deforms.
using Readings = std::span<const double>;

/// A constant, or a compiled expression of the Readings.
class Formula {
 public:
  struct Compiled;

  Formula() = default;
  explicit Formula(double constant) : constant_(constant) {}
  explicit Formula(std::shared_ptr<Compiled> compiled) : compiled_(std::move(compiled)) {}

  /// Throws a RunError that names the formula's place and the time if the value is not finite.
  /// Formulas of one scene share their workspace, so only one thread at a time may call them.
  double operator()(Readings readings) const;

  /// Empty if it may change during the run.
  [[nodiscard]] std::optional<double> constant() const {
    return compiled_ ? std::nullopt : std::optional(constant_);
  }

 private:
  double constant_ = 0;
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace scree
