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

/// It also takes a file that a spreadsheet has saved again. All members throw InputError.
class SeriesFile {
 public:
  /// Finds `t` and the `columns` in the header. Unless the run `is_whole`, a last row without the
  /// end of its line is still being written, or never will be, and is left out.
  SeriesFile(const std::filesystem::path& path, const Words& columns, bool is_whole);

  /// Before the first row. Adds one more to the columns, if the header has it just once.
  bool add_column_if_there(std::string_view column);

  /// Moves to the next row. False at the end of the file.
  bool next();

  [[nodiscard]] double time() const { return time_; }
  /// One for each of the columns. Those of a run that failed may not be finite.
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
