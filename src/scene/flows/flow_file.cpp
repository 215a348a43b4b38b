#include "src/scene/flows/flow_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <fstream>
#include <sstream>

#include "src/scene/flows/vtk_image.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

/// Picks the velocity array: the one called "U" or "velocity", or else the only one. ParaView often
/// writes an array for both points and cells; that of the points is preferred.
const VtkImage::Vectors& velocities_among(std::vector<VtkImage::Vectors>& arrays,
                                          const std::string& name) {
  if (arrays.empty()) throw InputError(name, "it has no array of vectors to take as the velocity");
  std::ranges::stable_sort(arrays, {}, &VtkImage::Vectors::is_of_cells);
  std::set<std::string> names;
  for (const VtkImage::Vectors& array : arrays) {
    const std::string lower = lower_case(array.name);
    if (lower == "u" || lower == "velocity") return array;
    names.insert(cite(array.name));
  }
  if (names.size() == 1) return arrays.front();
  throw InputError(name,
                   fmt::format("any of its arrays {} could be the velocity; keep one, or call "
                               "it \"velocity\" or \"U\"",
                               fmt::join(names, ", ")));
}

/// The grid of the flow field, with no velocities yet.
FlowField grid_of(const VtkImage& image, bool is_of_cells, const std::string& name) {
  FlowField field{image.origin, image.spacing};
  double nodes = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double points = image.point_counts[axis];
    // An axis with a single point needs no spacing.
    if (points == 1) field.spacing[axis] = 1;
    const double count = is_of_cells ? max(points - 1, 1.0) : points;
    nodes *= count;
    if (!(points >= 1 && field.spacing[axis] > 0 && is_finite(field.origin + field.spacing)))
      throw InputError(name, "its grid has no extent, or no positive spacing");
    if (nodes > limits::nodes_of_a_flow)
      throw InputError(name, fmt::format("its grid has over {} nodes", limits::nodes_of_a_flow));
    field.counts[axis] = static_cast<int>(count);
    field.origin[axis] += is_of_cells ? field.spacing[axis] / 2 : 0;
  }
  return field;
}

}  // namespace

std::vector<double> numbers_in_text(std::string_view text, std::size_t most) {
  std::vector<double> numbers;
  while (numbers.size() < most) {
    text.remove_prefix(min(text.find_first_not_of(" \t\r\n+"), text.size()));
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{}) break;
    numbers.push_back(number);
    text.remove_prefix(end - text.data());
  }
  return numbers;
}

std::vector<double> numbers_in_bytes(std::string_view bytes, std::size_t most, bool are_doubles,
                                     bool is_big_endian) {
  const std::size_t size = are_doubles ? sizeof(double) : sizeof(float);
  std::vector<double> numbers(min(most, bytes.size() / size));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < size; ++k)
      bits = bits << 8U |
             static_cast<std::uint8_t>(bytes[i * size + (is_big_endian ? k : size - 1 - k)]);
    numbers[i] = are_doubles ? std::bit_cast<double>(bits)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  return numbers;
}

void refuse_as_irregular(const std::string& name, std::string_view kind) {
  throw InputError(name, fmt::format("it holds {}, but a flow needs a regular grid. In ParaView, "
                                     "apply Resample To Image, and save that as .vti",
                                     cite(kind)));
}

FlowField read_flow_file(const std::filesystem::path& path, const std::string& place) {
  refuse_pipe(path, place);
  std::ifstream file(path, std::ios::binary);
  std::ostringstream contents;
  if (!(contents << file.rdbuf()))
    throw InputError(place, path.string() + " cannot be read, or is empty");
  const std::string bytes = std::move(contents).str();
  const std::string name = path.string();
  const bool is_legacy = bytes.find("# vtk DataFile") < 8;
  VtkImage image = is_legacy ? parse_legacy_image(bytes, name) : parse_xml_image(bytes, name);

  const VtkImage::Vectors& array = velocities_among(image.arrays, name);
  FlowField field = grid_of(image, array.is_of_cells, name);
  const auto count = static_cast<std::size_t>(field.counts.x) * field.counts.y * field.counts.z;
  const std::vector<double> numbers = array.read(3 * count);
  if (numbers.size() < 3 * count) {
    throw InputError(name, fmt::format("its array {} has {} numbers, but its grid needs {}",
                                       cite(array.name), numbers.size(), 3 * count));
  }
  for (std::size_t i = 0; i < count; ++i) {
    field.velocities.push_back({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
    if (is_finite(field.velocities.back())) continue;
    throw InputError(name,
                     fmt::format("vector {} of its array {} is not finite", i, cite(array.name)));
  }
  return field;
}

}  // namespace scree
