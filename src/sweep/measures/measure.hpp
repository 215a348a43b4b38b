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
  /// `option` is the command-line option that gave `text`, for error messages.
  RunMeasure(std::string_view text, std::string_view option);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// Throws if no run of `scene` could give this measure.
  void require_in(const Scene& scene) const;

  /// Whether its Python file may have changed since `file` was written.
  [[nodiscard]] bool is_newer_than(const std::filesystem::path& file) const;

  /// The value for the finished run in `folder`. It is always finite.
  [[nodiscard]] double of(const std::filesystem::path& folder) const;

 private:
  struct Repose {};
  struct PythonFunction {
    std::string file;
    std::string name;
  };
  /// A piece of the formula. A string holds the arithmetic between the other kinds of term.
  using Term = std::variant<std::string, ColumnStatistic, Repose, PythonFunction>;

  void split_formula();
  /// Calls the Python function. Without a `folder`, it only checks that the function exists.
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
