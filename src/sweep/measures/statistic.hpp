// One number from a column of a series, such as mean.probe.core.pressure[2:4].
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "src/scene/scene.hpp"

namespace scree {

/// Errors are thrown as an InputError that names the `place` given to the constructor.
class ColumnStatistic {
 public:
  /// Whether `text` begins with a statistic, such as "mean.".
  static bool begins(std::string_view text);

  /// Parses a statistic, and removes it from the front of `text`.
  ColumnStatistic(std::string_view& text, std::string place);

  /// Refuses a column that a run of `scene` would not have.
  void require_in(const Scene& scene) const;

  /// The value for the finished run in `folder`.
  [[nodiscard]] double of(const std::filesystem::path& folder) const;

 private:
  void take_times(std::string_view& text);

  std::string place_;
  std::string kind_;    ///< "mean" and so on
  std::string family_;  ///< "body" and so on; empty for steps.csv and cell.csv
  bool is_of_cell_ = false;
  std::string name_;
  std::string column_;
  double from_ = 0;
  double to_ = infinity;
};

}  // namespace scree
