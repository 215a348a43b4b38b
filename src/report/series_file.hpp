// Reads a series of a run, a row at a time: steps.csv, body/NAME.csv and the like.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "src/scene/csv/numbers.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/wording.hpp"

namespace scree {

/// Also reads a file that a spreadsheet has saved again. All members throw InputError.
class SeriesFile {
 public:
  /// Finds `t` and the `columns` in the header. `is_whole` says that the run has finished.
  /// Otherwise a last row without a line ending is incomplete, and is left out.
  SeriesFile(const std::filesystem::path& path, const Words& columns, bool is_whole);

  /// Adds a column to those that are read, if the header has it exactly once. Call it before
  /// `next`.
  bool add_column_if_there(std::string_view column);

  /// Moves to the next row. False at the end of the file.
  bool next();

  [[nodiscard]] double time() const { return time_; }
  /// The row's value for each column. Those of a run that failed may not be finite.
  [[nodiscard]] std::span<const double> values() const { return values_; }

 private:
  void find_header();
  std::size_t cell_of(std::string_view column) const;
  void read_row(std::string_view line);
  double number(std::size_t cell);
  [[noreturn]] void refuse(const std::string& cause) const;

  TextFile file_;
  bool is_whole_;
  char separator_ = ',';
  csv::Numbers numbers_{','};
  std::vector<std::string> titles_;
  std::size_t time_cell_ = 0;
  std::vector<std::size_t> value_cells_;
  Words cells_;
  double time_ = 0;
  std::vector<double> values_;
};

}  // namespace scree
