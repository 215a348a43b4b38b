// What VTK's two formats for a regular grid have in common.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/math/vec3.hpp"

namespace scree {

/// A parsed VTK grid. The functions in this file throw an InputError with the file's `name` as its
/// place.
struct VtkImage {
  /// An array of floating-point vectors with three components.
  struct Vectors {
    std::string name;
    bool is_of_cells = false;
    /// Reads the given count of numbers, or fewer if the array ends.
    std::function<std::vector<double>(std::size_t)> read;
  };

  Vec3d origin;
  Vec3d spacing{1, 1, 1};
  Vec3d point_counts;
  std::vector<Vectors> arrays;
};

// The bytes must outlive the result.
VtkImage parse_xml_image(std::string_view bytes, const std::string& name);
VtkImage parse_legacy_image(std::string_view bytes, const std::string& name);

/// Parses up to `most` numbers, separated by white space.
std::vector<double> numbers_in_text(std::string_view text, std::size_t most);
/// Decodes up to `most` binary floats or doubles.
std::vector<double> numbers_in_bytes(std::string_view bytes, std::size_t most, bool are_doubles,
                                     bool is_big_endian);

[[noreturn]] void refuse_as_irregular(const std::string& name, std::string_view kind);

}  // namespace scree
