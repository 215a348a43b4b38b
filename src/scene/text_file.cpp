#include "src/scene/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "kernels/failure.hpp"
#include "src/scene/limits.hpp"

namespace scree {
namespace {

constexpr std::size_t piece_bytes = 1 << 16;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view refusal;
};

constexpr std::string_view binary_dump =
    "this is a binary LAMMPS dump; convert it with LAMMPS's binary2txt, or dump to a name that "
    "does not end in .bin";

constexpr std::array binaries{
    Signature{0, "\x1F\x8B", "the file is compressed; unpack it with gunzip"},
    Signature{0, "\x28\xB5\x2F\xFD", "the file is compressed; unpack it with unzstd"},
    Signature{0, "\xFD\x37zXZ", "the file is compressed; unpack it with unxz"},
    Signature{4, "1AY&SY", "the file is compressed; unpack it with bunzip2"},
    Signature{8, "DUMPCUSTOM", binary_dump},
    Signature{8, "DUMPATOM", binary_dump},
    Signature{0, "LammpS RestartT",
              "this is a binary LAMMPS restart file; make a data file of it with write_data"}};

void refuse_known_binaries(std::string_view head, const std::string& name) {
  for (const auto& [offset, bytes, refusal] : binaries) {
    if (head.size() > offset && head.substr(offset).starts_with(bytes))
      throw InputError(name, std::string(refusal));
  }
}

/// The first LF or CR from `from` on, or else the end. It looks in short stretches, lest a file
/// with only one of the two be searched far for the other.
std::size_t end_of_line(std::string_view text, std::size_t from) {
  constexpr std::size_t stretch_bytes = 256;
  for (; from < text.size(); from += stretch_bytes) {
    const std::string_view stretch = text.substr(from, stretch_bytes);
    const std::size_t feed = stretch.find('\n');
    const std::size_t end = std::min(feed, stretch.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

}  // namespace

void refuse_pipe(const std::filesystem::path& path, const std::string& place) {
  std::error_code ignored;
  if (!std::filesystem::is_other(path, ignored)) return;
  throw InputError(place, fmt::format("cannot read \"{}\": it is a pipe or a device, not a file",
                                      path.string()));
}

TextFile::TextFile(const std::filesystem::path& path, const std::string& place)
    : name_(path.string()) {
  const std::string subject = place == name_ ? "it" : fmt::format("\"{}\"", name_);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError(place, fmt::format("cannot read {}: it is a directory, not a file", subject));
  }
  stream_.open(path, std::ios::binary);
  if (!stream_) {
    const std::string reason = std::generic_category().message(errno);
    throw InputError(place, fmt::format("cannot read {}: {}", subject, reason));
  }
}

std::string TextFile::place(std::uint64_t line) const { return fmt::format("{}:{}", name_, line); }

bool TextFile::read_more(std::string& text) {
  std::string piece(piece_bytes, '\0');
  stream_.read(piece.data(), piece_bytes);
  piece.resize(static_cast<std::size_t>(stream_.gcount()));
  if (stream_.bad()) throw InputError(name_, "reading failed before the end of the file");
  if (piece.empty() && undecoded_.empty()) return false;
  if (std::exchange(bytes_read_, bytes_read_ + piece.size()) == 0) {
    refuse_known_binaries(piece, name_);
    if (piece.starts_with("\xEF\xBB\xBF")) piece.erase(0, 3);
    if (has_utf16_mark(piece)) from_utf16_.reset(iconv_open("UTF-8", "UTF-16"));
  }
  if (from_utf16_) piece = decoded(piece);
  if (piece.find('\0') != std::string::npos) {
    throw InputError(name_, "this is not a text file in UTF-8; save it as plain text in UTF-8");
  }
  text += piece;
  return true;
}

std::string TextFile::decoded(std::string_view piece) {
  undecoded_ += piece;
  std::string text(2 * undecoded_.size(), '\0');
  char* input = undecoded_.data();
  char* output = text.data();
  std::size_t left = undecoded_.size();
  std::size_t room = text.size();
  iconv(from_utf16_.get(), &input, &left, &output, &room);
  if (left == undecoded_.size())
    throw InputError(name_, "the file cannot be read as UTF-16; save it as UTF-8");
  undecoded_.erase(0, undecoded_.size() - left);
  text.resize(text.size() - room);
  return text;
}

std::optional<std::string_view> TextFile::read_line() {
  std::size_t end = line_start_;
  while (true) {
    end = end_of_line(lines_, end);
    if (end - line_start_ > limits::row_bytes) {
      throw InputError(place(line_ + 1),
                       fmt::format("the line is longer than {} bytes", limits::row_bytes));
    }
    // One byte more tells a CR from a CRLF.
    if (end + 1 < lines_.size()) break;
    lines_.erase(0, line_start_);
    end -= line_start_;
    line_start_ = 0;
    if (!read_more(lines_)) break;
  }
  if (lines_.empty()) return std::nullopt;

  const std::string_view all = lines_;
  const std::string_view found = all.substr(line_start_, end - line_start_);
  line_start_ = std::min(all.size(), end + (all.substr(end).starts_with("\r\n") ? 2 : 1));
  ++line_;
  return found;
}

TextFile::Mark TextFile::mark() const {
  // Decoded text does not tell how many bytes of UTF-16 it came from.
  return {from_utf16_ ? 0 : bytes_read_ - (lines_.size() - line_start_), line_};
}

void TextFile::go_to(const Mark& mark) {
  stream_.clear();
  stream_.seekg(static_cast<std::streamoff>(mark.offset));
  bytes_read_ = mark.offset;
  undecoded_.clear();
  lines_.clear();
  line_start_ = 0;
  line_ = mark.offset == 0 ? 0 : mark.line;
  while (line_ < mark.line && read_line()) continue;
}

}  // namespace scree
