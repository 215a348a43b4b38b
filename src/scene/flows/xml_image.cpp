// VTK's XML format for ImageData. An array is text, or bytes: in base64 or raw, in its element or
// appended to the file, and perhaps in blocks that zlib has compressed.
#include <tinyxml2.h>
#include <zlib.h>

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cctype>
#include <memory>

#include "src/scene/flows/vtk_image.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

using tinyxml2::XMLElement;

std::string_view xml_attribute(const XMLElement& element, const char* key) {
  const char* value = element.Attribute(key);
  return value != nullptr ? value : "";
}

/// Decodes four letters at a time, since VTK concatenates pieces that each have their own padding.
std::string from_base64(std::string_view text) {
  using namespace boost::archive::iterators;
  using Bytes = transform_width<binary_from_base64<std::string::const_iterator>, 8, 6>;
  std::string letters(text.substr(0, text.find('<')));
  std::erase_if(letters, [](unsigned char each) {
    return std::isalnum(each) == 0 && each != '+' && each != '/' && each != '=';
  });
  letters.resize(letters.size() / 4 * 4);
  std::string bytes;
  for (std::size_t at = 0; at < letters.size(); at += 4) {
    const auto group = letters.cbegin() + static_cast<std::ptrdiff_t>(at);
    bytes.append(Bytes(group), Bytes(group + 4));
    bytes.resize(bytes.size() - min<std::size_t>(std::count(group, group + 4, '='), 3));
  }
  return bytes;
}

/// How binary arrays are stored. Each begins with header words that give its length, or the lengths
/// of its compressed blocks.
struct BinaryLayout {
  std::size_t word_size;
  bool is_big_endian;
  bool is_compressed;

  /// The header word with this number; 0 if it is past the end.
  [[nodiscard]] std::uint64_t word(std::string_view bytes, std::uint64_t number) const {
    std::uint64_t value = 0;
    for (std::size_t k = 0; k < word_size && number < bytes.size() / word_size; ++k) {
      const std::size_t at = number * word_size + (is_big_endian ? k : word_size - 1 - k);
      value = value << 8U | static_cast<std::uint8_t>(bytes[at]);
    }
    return value;
  }

  /// The array's data, decompressed: at most `most` bytes, and fewer if the file is damaged.
  [[nodiscard]] std::string payload(std::string_view bytes, std::size_t most) const {
    const std::uint64_t blocks = is_compressed ? word(bytes, 0) : 0;
    const std::uint64_t words = is_compressed ? 3 + min<std::uint64_t>(blocks, bytes.size()) : 1;
    std::string_view rest = bytes.substr(min<std::size_t>(words * word_size, bytes.size()));
    if (!is_compressed) return std::string(rest.substr(0, min<std::size_t>(word(bytes, 0), most)));

    std::string whole(most, '\0');
    std::size_t filled = 0;
    for (std::uint64_t block = 0; block < blocks && !rest.empty(); ++block) {
      const std::string_view packed = rest.substr(0, word(bytes, 3 + block));
      rest.remove_prefix(packed.size());
      uLongf size = most - filled;
      if (uncompress(reinterpret_cast<Bytef*>(whole.data() + filled), &size,
                     reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK)
        break;
      filled += size;
    }
    whole.resize(filled);
    return whole;
  }
};

class XmlImage {
 public:
  XmlImage(std::string_view bytes, const std::string& name) {
    // Appended raw bytes are not valid XML, so only the text before them is parsed.
    const std::size_t appendix = bytes.find("<AppendedData");
    std::string head(bytes.substr(0, appendix));
    if (appendix != std::string_view::npos) {
      head += "</VTKFile>";
      bytes.remove_prefix(appendix);
      is_appended_raw_ = bytes.substr(0, bytes.find('>')).find("raw") != std::string_view::npos;
      appended_ = bytes.substr(min(bytes.find('_'), bytes.size() - 1) + 1);
    }
    document_.Parse(head.data(), head.size());
    const XMLElement* file = document_.FirstChildElement("VTKFile");
    if (file == nullptr) throw InputError(name, "this is no VTK file, or it is cut short");
    grid_ = file->FirstChildElement("ImageData");
    if (grid_ == nullptr) refuse_as_irregular(name, xml_attribute(*file, "type"));

    const std::string_view compressor = xml_attribute(*file, "compressor");
    if (!compressor.empty() && compressor != "vtkZLibDataCompressor")
      throw InputError(name,
                       "it is packed by " + cite(compressor) + "; save it with ZLib, or none");
    layout_ = {xml_attribute(*file, "header_type") == "UInt64" ? 8U : 4U,
               xml_attribute(*file, "byte_order") == "BigEndian", !compressor.empty()};
  }

  [[nodiscard]] const XMLElement& grid() const { return *grid_; }

  [[nodiscard]] std::vector<double> read(const XMLElement& array, std::size_t count) const {
    const std::string_view format = xml_attribute(array, "format");
    std::string stored;
    for (const auto* node = array.FirstChild(); node != nullptr; node = node->NextSibling())
      stored += node->ToText() != nullptr ? node->Value() : "";
    if (format == "ascii") return numbers_in_text(stored, count);
    const bool is_appended = format == "appended";
    if (is_appended)
      stored =
          appended_.substr(min<std::size_t>(array.Unsigned64Attribute("offset"), appended_.size()));
    if (!is_appended || !is_appended_raw_) stored = from_base64(stored);
    const bool are_doubles = xml_attribute(array, "type") == "Float64";
    const std::size_t bytes = count * (are_doubles ? sizeof(double) : sizeof(float));
    return numbers_in_bytes(layout_.payload(stored, bytes), count, are_doubles,
                            layout_.is_big_endian);
  }

 private:
  tinyxml2::XMLDocument document_;
  const XMLElement* grid_ = nullptr;
  BinaryLayout layout_{};
  std::string_view appended_;
  bool is_appended_raw_ = false;
};

}  // namespace

VtkImage parse_xml_image(std::string_view bytes, const std::string& name) {
  const auto file = std::make_shared<const XmlImage>(bytes, name);
  const auto numbers = [&](const XMLElement& element, const char* key, std::size_t count) {
    std::vector<double> found = numbers_in_text(xml_attribute(element, key), count);
    if (found.size() < count) throw InputError(name, std::string("its grid has no ") + key);
    return found;
  };
  const XMLElement& grid = file->grid();
  const XMLElement* piece = grid.FirstChildElement("Piece");
  if (piece == nullptr || piece->NextSiblingElement("Piece") != nullptr)
    throw InputError(name, "its grid must be in one piece");
  if (grid.Attribute("Direction") != nullptr &&
      numbers(grid, "Direction", 9) != std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1})
    refuse_as_irregular(name, "a turned grid");

  VtkImage image;
  const std::vector<double> extent = numbers(*piece, "Extent", 6);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto i = static_cast<int>(axis);
    image.spacing[i] = numbers(grid, "Spacing", 3)[axis];
    image.origin[i] = numbers(grid, "Origin", 3)[axis] + extent[2 * axis] * image.spacing[i];
    image.point_counts[i] = extent[2 * axis + 1] - extent[2 * axis] + 1;
  }
  for (const bool is_of_cells : {false, true}) {
    const XMLElement* data = piece->FirstChildElement(is_of_cells ? "CellData" : "PointData");
    for (const XMLElement* array = data != nullptr ? data->FirstChildElement() : nullptr;
         array != nullptr; array = array->NextSiblingElement()) {
      if (array->IntAttribute("NumberOfComponents") != 3 ||
          !xml_attribute(*array, "type").starts_with("Float"))
        continue;
      image.arrays.push_back({std::string(xml_attribute(*array, "Name")), is_of_cells,
                              [=](std::size_t count) { return file->read(*array, count); }});
    }
  }
  return image;
}

}  // namespace scree
