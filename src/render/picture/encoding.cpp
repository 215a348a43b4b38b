#include "src/render/picture/encoding.hpp"

#include <fmt/format.h>
#include <png.h>
#include <turbojpeg.h>

#include <boost/crc.hpp>
#include <charconv>
#include <memory>

#include "src/results/mapped_file.hpp"

namespace scree::render {
namespace {

using namespace std::string_view_literals;

// https://www.w3.org/TR/png-3/#5DataRep
constexpr std::size_t png_head_bytes = 33;  // the signature and IHDR
constexpr std::string_view stamp_opening = "tEXtComment\0scree "sv;
constexpr std::string_view png_tail = "IEND\xAE\x42\x60\x82";

std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const unsigned shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift & 0xFFU);
  return bytes;
}

}  // namespace

std::string stamp_text(std::uint64_t stamp) { return fmt::format("{:016x}", stamp); }

std::string png_of(const Canvas& canvas, std::uint64_t stamp) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(canvas.width),
                  .height = static_cast<png_uint_32>(canvas.height),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (png_image_write_to_memory(&image, file.data(), &size, 0, canvas.pixels.data(), 0, nullptr) ==
      0)
    throw std::bad_alloc();
  file.resize(size);
  const std::string chunk = std::string(stamp_opening) + stamp_text(stamp);
  boost::crc_32_type check;
  check.process_bytes(chunk.data(), chunk.size());
  return file.insert(png_head_bytes,
                     big_endian(chunk.size() - 4) + chunk + big_endian(check.checksum()));
}

std::string jpeg_of(const Canvas& canvas) {
  const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(canvas.width, canvas.height, TJSAMP_444);
  std::string file(size, '\0');
  auto* bytes = reinterpret_cast<unsigned char*>(file.data());
  if (tjCompress2(encoder.get(), canvas.pixels[0].data(), canvas.width, 0, canvas.height, TJPF_RGB,
                  &bytes, &size, TJSAMP_444, 91, TJFLAG_NOREALLOC) != 0)
    throw std::bad_alloc();
  file.resize(size);
  return file;
}

bool is_own_picture(const std::filesystem::path& png) {
  const MappedFile file(png);
  return file.bytes().substr(0, 2 * png_head_bytes).find(stamp_opening) != std::string_view::npos;
}

std::optional<std::uint64_t> stamp_of(const std::filesystem::path& png) {
  try {
    const MappedFile file(png);
    std::string_view bytes = file.bytes();
    if (!bytes.ends_with(png_tail) || bytes.size() < png_head_bytes + 4) return std::nullopt;
    bytes.remove_prefix(png_head_bytes + 4);
    if (!bytes.starts_with(stamp_opening)) return std::nullopt;
    const std::string_view digits = bytes.substr(stamp_opening.size(), 16);
    std::uint64_t stamp = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), stamp, 16);
    return stamp;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace scree::render
