// VTK's XML formats with raw appended arrays: PolyData (.vtp) and ImageData (.vti).
// https://docs.vtk.org/en/latest/vtk_file_formats/vtkxml_file_format.html
#pragma once

#include <cassert>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "comm/shared_file.hpp"
#include "kernels/math/box.hpp"

namespace scree::vtk {

struct Type {
  std::string_view name;
  std::size_t bytes;
};

inline constexpr Type float32{"Float32", 4};
inline constexpr Type float64{"Float64", 8};
inline constexpr Type uint32{"UInt32", 4};
inline constexpr Type uint64{"UInt64", 8};
inline constexpr Type int64{"Int64", 8};

struct Array {
  std::string_view name;
  Type type;
  std::size_t components = 1;
};

/// What a file will hold. Besides those listed, it has the arrays "points" (three doubles a point),
/// "connectivity" (a cell's points) and "offsets" (where in that each cell ends), both of Int64.
struct Contents {
  double time = 0;
  std::vector<std::string> group_names;
  std::uint64_t points = 0;
  std::uint64_t cells = 0;
  std::size_t points_per_cell = 1;  ///< 1 for vertices, 2 for lines, 3 for triangles
  std::vector<Array> point_data;
  std::vector<Array> cell_data;
  std::vector<Array> field_data;
  std::uint64_t field_values = 0;  ///< in each array of `field_data`
};

/// A uniform grid of cells that fills a box, with x running fastest.
struct Image {
  double time = 0;
  Box box;
  Vec3<int> cells;
  std::vector<Array> cell_data;
};

/// Writes one VTK file. The offset of every array is fixed at the start, so that ranks can fill the
/// arrays in any order.
class DataSet {
 public:
  // Both constructors are collective. The file must be empty, and outlive this object.
  DataSet(SharedFile& file, const Contents& contents, const Communicator& ranks);
  DataSet(SharedFile& file, const Image& image, const Communicator& ranks);

  /// Writes the values of some points or cells, from the `first` of them on.
  template <class Value>
  void write(std::string_view array, std::uint64_t first, const std::vector<Value>& values) {
    const Block& block = find(array);
    assert(sizeof(Value) == block.value_bytes && first + values.size() <= block.values);
    file_.write_at(data_start_ + block.offset + sizeof(std::uint64_t) + first * sizeof(Value),
                   {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
  }

 private:
  /// An array in the appended data: its size in bytes, then its values.
  struct Block {
    std::string_view name;
    std::uint64_t offset;
    std::size_t value_bytes;
    std::uint64_t values;
  };

  std::string declare(const Array& array, std::uint64_t values, std::size_t tuples_per_value = 1,
                      const std::string& attributes = "");
  std::string declare_fields(const Contents& contents);
  std::string declare_piece(const Contents& contents);
  std::string declare_all(const std::vector<Array>& arrays, std::uint64_t values);
  void write_outline(const std::string& head, const Communicator& ranks);
  [[nodiscard]] const Block& find(std::string_view name) const;

  SharedFile& file_;
  std::vector<Block> blocks_;
  std::uint64_t data_start_ = 0;
  std::uint64_t data_bytes_ = 0;
};

template <class Items, class ValueOf>
auto column(const Items& items, ValueOf value_of) {
  std::vector<decltype(value_of(items[0]))> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(value_of(item));
  return values;
}

/// first × stride, (first + 1) × stride, and so on.
std::vector<std::uint64_t> multiples(std::uint64_t first, std::size_t count, std::uint64_t stride);

}  // namespace scree::vtk
