// The keys that a calibration fits, and its targets. Its trials are the cases of a sweep that grows
// with each round.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/sweep/calibration/search.hpp"
#include "src/sweep/grid.hpp"

namespace scree {

struct FittedKey {
  std::string key;
  double low = 0;
  double high = 0;

  bool operator==(const FittedKey&) const = default;
};

struct MeasuredTarget {
  std::string measure;
  double value = 0;

  bool operator==(const MeasuredTarget&) const = default;
};

/// These parse "KEY=LOW:HIGH" and "MEASURE=VALUE". Both throw InputError.
FittedKey parse_fitted_key(std::string_view option);
MeasuredTarget parse_target(std::string_view option);

/// A case's value for each measure; NaN where it has none.
using MeasuredValues = std::vector<double>;

struct Calibration {
  std::vector<FittedKey> fitted;
  std::vector<MeasuredTarget> targets;
  int round_size = 0;

  bool operator==(const Calibration&) const = default;

  [[nodiscard]] std::string as_options() const;

  // Below, `values` is a flat list: each key's value in the first trial, then in the second, and so
  // on.
  [[nodiscard]] CaseGrid grid_of(std::span<const double> values) const;
  /// The inverse of `grid_of`. Throws InputError.
  [[nodiscard]] std::vector<double> values_in(const CaseGrid& grid) const;
  /// `values`, followed by those of one more round.
  [[nodiscard]] std::vector<double> with_next_round(
      std::vector<double> values, const std::vector<MeasuredValues>& measured) const;

  /// The root mean square of the relative errors (measured − target) ÷ |target|. NaN for a trial
  /// that lacks a measure.
  [[nodiscard]] double miss_of(const MeasuredValues& measured) const;
  /// The number, from 1, of the trial that misses least. Empty if all have failed.
  [[nodiscard]] std::optional<int> best_of(const std::vector<MeasuredValues>& measured) const;
};

}  // namespace scree
