#include "src/scene/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "kernels/failure.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/wording.hpp"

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

std::optional<std::uint64_t> first_line_not_in_utf8(const std::filesystem::path& path) {
  try {
    TextFile file(path, path.string());
    while (const std::optional<std::string_view> text = file.read_line()) {
      if (bytes_in_utf8(*text) < text->size()) return file.line();
    }
  } catch (const InputError&) {
    // It is no text at all, which its reader has said.
  }
  return std::nullopt;
}

}  // namespace

void blame_encoding(const std::filesystem::path& path, const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    const std::optional<std::uint64_t> line = first_line_not_in_utf8(path);
    if (!line) throw;
    throw with_more(error, fmt::format(". The file is not UTF-8, as line {} shows, which may be "
                                       "the cause: save it as UTF-8",
                                       *line));
  }
}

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
  const std::size_t kept = undecoded_.size();
  undecoded_.resize(kept + piece_bytes);
  stream_.read(&undecoded_[kept], piece_bytes);
  undecoded_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
  if (stream_.bad()) throw InputError(name_, "reading failed before the end of the file");
  if (stream_.gcount() == 0) {
    if (kept > 0) throw InputError(name_, "the file ends in the middle of a UTF-16 character");
    return false;
  }
  if (bytes_read_ == 0) {
    refuse_known_binaries();
    take_byte_order_mark();
  }
  bytes_read_ += static_cast<std::uint64_t>(stream_.gcount());
  const std::size_t start = text.size();
  decode_into(text);
  if (text.find('\0', start) != std::string::npos) {
    throw InputError(name_, "this is not a text file in UTF-8; save it as plain text in UTF-8");
  }
  return true;
}

void TextFile::refuse_known_binaries() const {
  for (const auto& [offset, bytes, refusal] : binaries) {
    if (undecoded_.size() > offset && undecoded_.compare(offset, bytes.size(), bytes) == 0) {
      throw InputError(name_, std::string(refusal));
    }
  }
}

void TextFile::take_byte_order_mark() {
  if (undecoded_.starts_with("\xEF\xBB\xBF")) {
    undecoded_.erase(0, 3);
  } else if (undecoded_.starts_with("\xFF\xFE") || undecoded_.starts_with("\xFE\xFF")) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      throw InputError(name_, "this system cannot read UTF-16; save the file as UTF-8");
    }
    from_utf16_.reset(converter);
  }
}

void TextFile::decode_into(std::string& text) {
  if (!from_utf16_) {
    text += undecoded_;
    undecoded_.clear();
    return;
  }
  char* input = undecoded_.data();
  std::size_t input_left = undecoded_.size();
  std::size_t room = 2 * input_left;
  text.resize(text.size() + room);
  char* output = text.data() + text.size() - room;
  const std::size_t result = iconv(from_utf16_.get(), &input, &input_left, &output, &room);
  // EINVAL is a character that the next piece completes.
  if (result == static_cast<std::size_t>(-1) && errno != EINVAL) {
    throw InputError(name_, "the file is not valid UTF-16; save it as UTF-8");
  }
  text.resize(text.size() - room);
  undecoded_.erase(0, undecoded_.size() - input_left);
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
