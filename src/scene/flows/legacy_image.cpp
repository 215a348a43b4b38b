// VTK's legacy format: lines of keywords, each followed by its numbers as text or big-endian bytes.
#include <sstream>

#include "src/scene/flows/vtk_image.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

/// Returns no words for a line that is too long to be one of keywords.
std::vector<std::string> words_of_line(std::string_view line) {
  std::istringstream stream(std::string(line.size() < 512 ? line : ""));
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

/// The name of the array of vectors that a line announces, alone or within a FIELD.
std::optional<std::string> vectors_announced(const std::vector<std::string>& words) {
  if (words.size() < 3 || (words.back() != "float" && words.back() != "double"))
    return std::nullopt;
  if (words.size() == 3 && lower_case(words[0]) == "vectors") return words[1];
  return words.size() == 4 && words[1] == "3" ? std::optional(words[0]) : std::nullopt;
}

/// `rest` is what follows the keyword in its line.
void read_grid_line(const std::string& keyword, std::string_view rest, VtkImage& image) {
  const std::vector<double> numbers = numbers_in_text(rest, 3);
  if (numbers.size() < 3) return;
  const Vec3d vector{numbers[0], numbers[1], numbers[2]};
  if (keyword == "dimensions") image.point_counts = vector;
  if (keyword == "origin") image.origin = vector;
  if (keyword == "spacing" || keyword == "aspect_ratio") image.spacing = vector;
}

}  // namespace

VtkImage parse_legacy_image(std::string_view bytes, const std::string& name) {
  VtkImage image;
  bool is_binary = false;
  std::optional<bool> is_of_cells;  // empty before the data
  for (int number = 1; !bytes.empty(); ++number) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    bytes.remove_prefix(min(line.size() + 1, bytes.size()));
    const std::vector<std::string> words = words_of_line(line);
    if (number < 3 || words.empty()) continue;
    const std::string keyword = lower_case(words[0]);
    if (keyword == "point_data" || keyword == "cell_data") is_of_cells = keyword == "cell_data";

    if (is_of_cells) {
      const std::optional<std::string> array = vectors_announced(words);
      if (!array) continue;
      const bool are_doubles = words.back() == "double";
      image.arrays.push_back({*array, *is_of_cells, [=](std::size_t count) {
                                return is_binary ? numbers_in_bytes(bytes, count, are_doubles, true)
                                                 : numbers_in_text(bytes, count);
                              }});
      continue;
    }
    is_binary = is_binary || keyword == "binary";
    if (keyword == "dataset" && lower_case(words.back()) != "structured_points")
      refuse_as_irregular(name, words.back());
    read_grid_line(keyword, line.substr(line.find(words[0]) + words[0].size()), image);
  }
  return image;
}

}  // namespace scree
