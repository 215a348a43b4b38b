#include "src/results/vtk_reader.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <sstream>

#include "kernels/failure.hpp"
#include "src/scene/text_file.hpp"

namespace scree::vtk {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The value of the first attribute of that name; empty if there is none.
std::string_view attribute_in(std::string_view text, std::string_view name) {
  const std::string opening = fmt::format(" {}=\"", name);
  const std::size_t at = text.find(opening);
  if (at == nowhere) return {};
  text.remove_prefix(at + opening.size());
  return text.substr(0, text.find('"'));
}

template <class Number>
std::optional<Number> number_in(std::string_view text, std::string_view attribute) {
  const std::string_view digits = attribute_in(text, attribute);
  const char* end = digits.data() + digits.size();
  Number number{};
  const std::from_chars_result result = std::from_chars(digits.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace

StoredDataSet::StoredDataSet(std::filesystem::path path) : path_(std::move(path)), file_(path_) {
  constexpr std::string_view opening = "<AppendedData encoding=\"raw\">\n_";
  const std::string_view all = file_.bytes();
  if (all.empty()) refuse("it is empty");
  const std::size_t head_size = all.starts_with("<?xml") ? all.find(opening) : nowhere;
  if (head_size == nowhere) refuse("it does not begin as a frame that scree wrote");
  if (!all.ends_with("</VTKFile>\n")) refuse("it is cut short");
  head_ = all.substr(0, head_size);
  data_ = all.substr(head_size + opening.size());
  if (head_.find("<ImageData ") != nowhere) return;
  const auto points = number_in<std::size_t>(head_, "NumberOfPoints");
  if (!points || *points > data_.size()) refuse("its NumberOfPoints is wrong");
  points_ = *points;
}

std::size_t StoredDataSet::cells() const {
  std::size_t count = number_in<std::size_t>(head_, "NumberOfPolys").value_or(1);
  std::istringstream extent{std::string(attribute_in(head_, "WholeExtent"))};
  for (std::size_t first = 0, last = 0; extent >> first >> last;) count *= last - first;
  if (count > data_.size()) refuse("its number of cells is wrong");
  return count;
}

bool StoredDataSet::has_array(std::string_view name) const {
  return head_.find(fmt::format("Name=\"{}\"", name)) != nowhere;
}

std::string_view StoredDataSet::block(std::string_view name, std::size_t size) const {
  const std::size_t declared = head_.find(fmt::format("Name=\"{}\"", name));
  if (declared == nowhere) refuse(fmt::format("it has no array \"{}\"", name));
  const auto offset = number_in<std::size_t>(head_.substr(declared), "offset");
  constexpr std::size_t size_bytes = sizeof(std::uint64_t);
  if (!offset || *offset > data_.size() || data_.size() - *offset < size_bytes + size ||
      StoredArray<std::uint64_t>(data_.substr(*offset))[0] != size) {
    refuse(fmt::format("its array \"{}\" has the wrong length", name));
  }
  return data_.substr(*offset + size_bytes, size);
}

void StoredDataSet::refuse(std::string_view damage) const {
  throw InputError(path_.string(), fmt::format("the file is damaged: {}", damage));
}

std::vector<CollectionEntry> read_collection(const std::filesystem::path& path) {
  refuse_pipe(path, path.string());
  TextFile text(path, path.string());
  std::vector<CollectionEntry> entries;
  bool has_begun = false;
  while (const auto line = text.read_line()) {
    has_begun = has_begun || line->find("<Collection>") != nowhere;
    if (line->find("<DataSet ") == nowhere || line->find("/>") == nowhere) continue;
    const auto time = number_in<double>(*line, "timestep");
    const std::string_view file = attribute_in(*line, "file");
    if (!time || !std::isfinite(*time) || file.empty()) {
      throw InputError(text.place(text.line()),
                       "the file is damaged: this entry lacks its time or its file");
    }
    entries.push_back({*time, std::string(file)});
  }
  if (!has_begun) throw InputError(path.string(), "the file is damaged: it is no list of frames");
  return entries;
}

}  // namespace scree::vtk
