#include "src/results/vtk.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <stdexcept>

namespace scree::vtk {
namespace {

constexpr std::string_view byte_order =
    std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian";

constexpr std::string_view poly_data_head = R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="{order}" header_type="UInt64">
  <PolyData>
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{time}</DataArray>
      <Array type="String" Name="group_name" NumberOfTuples="{groups}" format="ascii">{names}</Array>
{fields}    </FieldData>
{piece}  </PolyData>
  <AppendedData encoding="raw">
_)";
constexpr std::string_view image_head = R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="{order}" header_type="UInt64">
  <ImageData WholeExtent="{extent}" Origin="{origin}" Spacing="{spacing}">
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{time}</DataArray>
    </FieldData>
    <Piece Extent="{extent}">
{cell_data}    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)";

constexpr std::string_view tail = "\n  </AppendedData>\n</VTKFile>\n";

/// VTK spells strings as the codes of their characters, each string ended by a 0.
std::string character_codes(const std::vector<std::string>& strings) {
  std::string codes;
  for (const std::string& string : strings) {
    for (const unsigned char character : string) codes += std::to_string(character) + ' ';
    codes += "0 ";
  }
  return codes;
}

std::string element(std::string_view tag, const std::string& children) {
  return fmt::format("      <{0}>\n{1}      </{0}>\n", tag, children);
}

}  // namespace

DataSet::DataSet(SharedFile& file, const Contents& contents, const Communicator& ranks)
    : file_(file) {
  const std::string fields = declare_fields(contents);
  write_outline(
      fmt::format(poly_data_head, fmt::arg("order", byte_order), fmt::arg("time", contents.time),
                  fmt::arg("groups", contents.group_names.size()),
                  fmt::arg("names", character_codes(contents.group_names)),
                  fmt::arg("fields", fields), fmt::arg("piece", declare_piece(contents))),
      ranks);
}

DataSet::DataSet(SharedFile& file, const Image& image, const Communicator& ranks) : file_(file) {
  const auto triple = [](const Vec3d& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
  const Vec3<int>& cells = image.cells;
  const Vec3d size = image.box.high - image.box.low;
  const auto count = static_cast<std::uint64_t>(cells.x) * cells.y * cells.z;
  write_outline(
      fmt::format(
          image_head, fmt::arg("order", byte_order), fmt::arg("time", image.time),
          fmt::arg("extent", fmt::format("0 {} 0 {} 0 {}", cells.x, cells.y, cells.z)),
          fmt::arg("origin", triple(image.box.low)),
          fmt::arg("spacing", triple({size.x / cells.x, size.y / cells.y, size.z / cells.z})),
          fmt::arg("cell_data", element("CellData", declare_all(image.cell_data, count)))),
      ranks);
}

void DataSet::write_outline(const std::string& head, const Communicator& ranks) {
  data_start_ = head.size();
  if (!ranks.is_root()) return;

  file_.write_at(0, head);
  for (const Block& block : blocks_) {
    const std::uint64_t bytes = block.values * block.value_bytes;
    file_.write_at(data_start_ + block.offset,
                   {reinterpret_cast<const char*>(&bytes), sizeof bytes});
  }
  file_.write_at(data_start_ + data_bytes_, tail);
}

std::string DataSet::declare(const Array& array, std::uint64_t values, std::size_t tuples_per_value,
                             const std::string& attributes) {
  const Block block{array.name, data_bytes_, array.type.bytes * array.components * tuples_per_value,
                    values};
  blocks_.push_back(block);
  data_bytes_ += sizeof(std::uint64_t) + block.values * block.value_bytes;
  return fmt::format(
      R"(        <DataArray type="{}" Name="{}" NumberOfComponents="{}"{} format="appended" offset="{}"/>)"
      "\n",
      array.type.name, array.name, array.components, attributes, block.offset);
}

std::string DataSet::declare_all(const std::vector<Array>& arrays, std::uint64_t values) {
  std::string declarations;
  for (const Array& array : arrays) declarations += declare(array, values);
  return declarations;
}

std::string DataSet::declare_fields(const Contents& contents) {
  const std::string tuples = fmt::format(R"( NumberOfTuples="{}")", contents.field_values);
  std::string declarations;
  for (const Array& array : contents.field_data)
    declarations += declare(array, contents.field_values, 1, tuples);
  return declarations;
}

std::string DataSet::declare_piece(const Contents& contents) {
  const char* cell_kind = std::array{"Verts", "Lines", "Polys"}.at(contents.points_per_cell - 1);
  std::string data = element("PointData", declare_all(contents.point_data, contents.points));
  data += element("CellData", declare_all(contents.cell_data, contents.cells));
  const std::string points = declare({"points", float64, 3}, contents.points);
  std::string cells = declare({"connectivity", int64}, contents.cells, contents.points_per_cell);
  cells += declare({"offsets", int64}, contents.cells);
  return fmt::format("    <Piece NumberOfPoints=\"{}\" NumberOf{}=\"{}\">\n{}{}{}    </Piece>\n",
                     contents.points, cell_kind, contents.cells, data, element("Points", points),
                     element(cell_kind, cells));
}

const DataSet::Block& DataSet::find(std::string_view name) const {
  for (const Block& block : blocks_) {
    if (block.name == name) return block;
  }
  throw std::logic_error("a VTK array was written but not declared: " + std::string(name));
}

std::vector<std::uint64_t> multiples(std::uint64_t first, std::size_t count, std::uint64_t stride) {
  std::vector<std::uint64_t> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = (first + i) * stride;
  return values;
}

}  // namespace scree::vtk
