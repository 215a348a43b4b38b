// A text file in UTF-8, or in UTF-16 with a byte order mark, read a piece at a time as UTF-8.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace scree {

/// Input files are read more than once, and a pipe would keep the second reader waiting for ever.
void refuse_pipe(const std::filesystem::path& path, const std::string& place);

inline bool has_utf16_mark(std::string_view head) {
  return head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
}

class TextFile {
 public:
  /// A place between two lines.
  struct Mark {
    std::uint64_t offset = 0;  ///< in bytes; 0 if the lines must be counted from the top
    std::uint64_t line = 0;
  };

  /// Throws an InputError with `place` if the file cannot be opened.
  TextFile(const std::filesystem::path& path, const std::string& place);

  /// Appends the next piece to `text`. False at the end of the file.
  bool read_more(std::string& text);

  /// The next line without its LF, CRLF or CR. It is valid until the next call.
  std::optional<std::string_view> read_line();

  /// The number of the line that was read last, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  [[nodiscard]] std::string place(std::uint64_t line) const;

  /// The place after the line that was read last.
  [[nodiscard]] Mark mark() const;
  /// The mark may come from another TextFile of the same file.
  void go_to(const Mark& mark);

 private:
  std::string decoded(std::string_view piece);

  std::string name_;
  std::ifstream stream_;
  std::unique_ptr<void, int (*)(iconv_t)> from_utf16_{nullptr, iconv_close};
  std::uint64_t bytes_read_ = 0;
  std::string undecoded_;  ///< the end of a piece, if that is in the middle of a character

  std::string lines_;
  std::size_t line_start_ = 0;
  std::uint64_t line_ = 0;
};

}  // namespace scree
