#include "src/results/ownership.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"
#include "src/results/lammps_dump.hpp"
#include "src/results/series.hpp"
#include "src/scene/as_run.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// Text that is near the start of every result file whose path ends with `path_end`.
struct Signature {
  std::string_view path_end;
  std::string_view text;
};

constexpr std::size_t signature_reach = 1024;  ///< bytes
constexpr std::string_view summary_opening = "{\n  \"status\": \"";
constexpr std::string_view vtk_time = R"(Name="TimeValue" NumberOfTuples="1" format="ascii">)";
constexpr std::array<Signature, 10> signatures{
    {{file_names::summary, summary_opening},
     {file_names::final_state, "id,group,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,r"},
     {file_names::steps, "t,bodies,contacts,iterations,residual,"},
     {file_names::cell, file_names::cell_opening},
     {file_names::catalogue, R"(,"gravity":[)"},
     {file_names::report, file_names::report_opening},
     {file_names::collection_suffix,
      "<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>"},
     {".vtp", vtk_time},
     {".vti", vtk_time},
     {file_names::problem_suffix, "\x89HDF"}}};

/// Returns "" for anything but a regular file, since reading a pipe might never end.
std::string first_bytes_of(const fs::path& file, std::uintmax_t most = ~std::uintmax_t{0}) {
  std::error_code is_no_file;
  const std::uintmax_t size = fs::file_size(file, is_no_file);
  if (is_no_file) return "";
  std::string bytes(std::min(size, most), '?');
  std::ifstream(file, std::ios::binary)
      .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

bool has_signature(const fs::path& file, std::string_view start) {
  const auto is_signed = [&](const Signature& signature) {
    return file.native().ends_with(signature.path_end) &&
           start.find(signature.text) != std::string_view::npos;
  };
  const auto is_series = [&](const SeriesKind& kind) {
    return file.parent_path().filename() == kind.folder && kind.is_header_of(file);
  };
  return std::ranges::any_of(signatures, is_signed) ||
         std::ranges::any_of(series_kinds(Scene{}), is_series);
}

}  // namespace

bool is_from_a_run(const fs::path& file) {
  // A checkpoint has checksums, which are verified when it is read.
  if (file.extension() == partial_suffix || file.native().ends_with(file_names::checkpoint))
    return true;
  std::error_code unknown;
  if (!fs::is_regular_file(file, unknown)) return false;
  const std::string start = first_bytes_of(file, signature_reach);
  if (start.find_first_not_of('\0') == std::string::npos) return true;
  if (file.filename() == file_names::scene) return is_generated_toml(file, "solver", "margin");
  if (file.extension() == ".dump") return DumpFormat::is_head(start);
  return has_signature(file, start);
}

bool is_generated_toml(const fs::path& file, std::string_view table, std::string_view key) {
  const std::string text = first_bytes_of(file);
  try {
    Value document = parse_as_run(text);
    Value* filled_in = document.find(table);
    return filled_in != nullptr && filled_in->find(key) != nullptr &&
           write_document(document) == text;
  } catch (const InputError&) {
    return false;
  }
}

std::optional<std::string> status_of_run_in(const fs::path& folder) {
  const std::string start = first_bytes_of(folder / file_names::summary, signature_reach);
  if (!start.starts_with(summary_opening)) return std::nullopt;
  const std::string rest = start.substr(summary_opening.size());
  return rest.substr(0, rest.find('"'));
}

bool has_text(const fs::path& file, std::string_view text) {
  return first_bytes_of(file, text.size() + 1) == text;
}

void refuse_to_replace(const fs::path& file) {
  if (first_bytes_of(file, 1).empty()) return;
  throw InputError(file.string(),
                   "the file is there already. Choose another with --out, or replace it with "
                   "--overwrite");
}

}  // namespace scree
