// A number that sums up a finished run: a column of a sweep, or a target of a calibration.
#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include "src/sweep/measures/statistic.hpp"

namespace scree {

/// A formula of the statistics of columns and of `repose_degrees`; or else FILE.py:FUNCTION.
/// All members throw a Failure.
class RunMeasure {
 public:
  /// `option` is the one that gave the `text`.
  RunMeasure(std::string_view text, std::string_view option);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Refuses what no run of `scene` could give.
  void require_in(const Scene& scene) const;

  /// Whether its Python file may have changed since `file` was written.
  [[nodiscard]] bool is_newer_than(const std::filesystem::path& file) const;

  /// Of the finished run in `folder`. It is finite.
  [[nodiscard]] double of(const std::filesystem::path& folder) const;

 private:
  struct Repose {};
  struct PythonFunction {
    std::string file;
    std::string name;
  };
  /// A string is the arithmetic between the others.
  using Term = std::variant<std::string, ColumnStatistic, Repose, PythonFunction>;

  void split_formula();
  /// With no `folder` the function is only looked for.
  double call(const PythonFunction& function, const std::filesystem::path& folder = {}) const;
  [[nodiscard]] double value_of(const Term& term, const std::filesystem::path& folder) const;
  /// The formula, with `write(term)` for each term that is read from a run.
  template <class Write>
  std::string written_with(const Write& write) const;

  std::string text_;
  std::string place_;
  std::vector<Term> terms_;
};

}  // namespace scree
