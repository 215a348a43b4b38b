// STL, binary and text. Its normals are not read: the corners say the same, and more reliably.
#include <fmt/format.h>

#include <bit>
#include <fstream>

#include "kernels/failure.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/meshes/formats.hpp"

namespace scree::meshes {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t head_bytes = title_bytes + 4;
constexpr std::size_t normal_bytes = 12;
constexpr std::size_t triangle_bytes = 50;

std::string read_bytes(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  stream.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

std::uint32_t little_endian(std::string_view bytes, std::size_t at) {
  std::uint32_t word = 0;
  for (std::size_t i = 4; i-- > 0;) word = word << 8U | static_cast<unsigned char>(bytes[at + i]);
  return word;
}

std::uint64_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

void expect(Statements& text, std::string_view keyword) {
  if (!text.next()) text.refuse("the file ends inside a facet; it has been cut short");
  if (text.keyword() != keyword) {
    text.refuse(fmt::format("found {} where a facet of three vertices has \"{}\"",
                            cite(text.keyword()), keyword));
  }
}

TriangleSoup::value_type read_facet(Statements& text) {
  TriangleSoup::value_type corners;
  expect(text, "outer");
  for (Vec3d& corner : corners) {
    expect(text, "vertex");
    corner = text.point();
    if (text.arguments().size() > 3) text.refuse("a vertex has three coordinates, and no more");
  }
  expect(text, "endloop");
  expect(text, "endfacet");
  return corners;
}

}  // namespace

bool is_binary_stl(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  const std::string head = read_bytes(stream, head_bytes);
  if (head.size() == head_bytes &&
      size_of(path) == head_bytes + triangle_bytes * little_endian(head, title_bytes)) {
    return true;
  }
  // It may still be a damaged binary file. Its triangle count then has a zero byte, which text has
  // only in UTF-16.
  const bool is_compressed = head.starts_with("\x1F\x8B");
  return lower_case(path.extension().string()) == ".stl" && !has_utf16_mark(head) &&
         !is_compressed && head.find('\0') != std::string::npos;
}

TriangleSoup read_binary_stl(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  const std::string head = read_bytes(stream, head_bytes);
  if (head.size() < head_bytes) {
    throw InputError(path.string(), fmt::format("the file ends at byte {}, inside the header of a "
                                                "binary STL file; it has been cut short",
                                                head.size()));
  }
  const std::uint64_t count = little_endian(head, title_bytes);
  const std::uint64_t size = size_of(path);
  // Some programs pad the end by a few bytes.
  if (const std::uint64_t held = (size - head_bytes) / triangle_bytes; held != count) {
    throw InputError(
        path.string(),
        fmt::format("the header promises {} triangles, but the file ends at byte {}, after {}; {}",
                    count, size, held,
                    held < count ? "it has been cut short, or is no STL file" : "it is damaged"));
  }
  TriangleSoup triangles(count);
  for (std::uint64_t number = 0; number < count; ++number) {
    const std::string bytes = read_bytes(stream, triangle_bytes);
    if (bytes.size() < triangle_bytes) {
      throw InputError(path.string(), "reading failed before the end of the file");
    }
    for (std::size_t i = 0; i < 9; ++i) {
      const std::size_t at = normal_bytes + 4 * i;
      const double value = std::bit_cast<float>(little_endian(bytes, at));
      if (!limits::component.holds(value)) {
        throw InputError(
            path.string(),
            fmt::format("triangle {} has the coordinate {:g}, at byte {}; it must be finite, from "
                        "{:g} to {:g}",
                        number + 1, value, head_bytes + number * triangle_bytes + at,
                        limits::component.low, limits::component.high));
      }
      triangles[number][i / 3][static_cast<int>(i % 3)] = value;
    }
  }
  return triangles;
}

TriangleSoup read_text_stl(Statements& text) {
  TriangleSoup triangles;
  bool is_open = true;
  do {
    const std::string& keyword = text.keyword();
    // Some programs write "end solid".
    is_open = !keyword.starts_with("endsolid") && (keyword != "end" || text.arguments().empty());
    if (keyword == "facet") {
      triangles.push_back(read_facet(text));
    } else if (is_open && !keyword.starts_with("solid") && keyword != "color") {
      text.refuse(fmt::format(R"(found {} where STL has "facet" or "endsolid")", cite(keyword)));
    }
  } while (text.next());
  if (is_open) text.refuse("the file ends without \"endsolid\"; it has been cut short");
  return triangles;
}

}  // namespace scree::meshes
