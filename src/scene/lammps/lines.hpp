// Reads the non-empty lines of a LAMMPS file, without their comments.
#pragma once

#include "src/scene/csv/numbers.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/wording.hpp"

namespace scree::lammps {

/// The views that it returns are valid until it moves to another line.
class Lines {
 public:
  Lines(const std::filesystem::path& path, const std::string& place) : file_(path, place) {}

  /// False at the end of the file.
  bool next();
  /// As `next`, where an earlier pass has shown that the line exists.
  void next_known();
  void go_to(const TextFile::Mark& mark) { file_.go_to(mark); }

  /// The current line without its comment. It is never empty.
  [[nodiscard]] std::string_view text() const { return text_; }
  /// What follows the `#`.
  [[nodiscard]] std::string_view comment() const { return comment_; }
  /// The words of the line. It is split on demand, so a pass that only counts rows is cheap.
  const Words& words();
  /// The words in lower case, with one space between them.
  std::string phrase();

  /// These throw InputError. `name` says what the word stands for.
  double number(std::string_view word, std::string_view name);
  std::uint64_t whole(std::string_view word, std::string_view name);
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] const TextFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t line() const { return file_.line(); }

 private:
  TextFile file_;
  csv::Numbers numbers_{' '};
  std::string_view text_;
  std::string_view comment_;
  Words words_;
};

/// The first word of `text`, which ends at a space or a tab.
std::string_view first_word(std::string_view text);

}  // namespace scree::lammps
