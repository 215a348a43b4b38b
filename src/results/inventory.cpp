#include "src/results/inventory.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <set>

#include "comm/shared_file.hpp"
#include "src/results/file_names.hpp"
#include "src/results/grain_shapes.hpp"
#include "src/results/series.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

void add_if_there(Paths& paths, const fs::path& file) {
  std::error_code missing;
  if (fs::exists(fs::symlink_status(file, missing))) paths.push_back(file);
}

std::optional<std::uint64_t> frame_number(const fs::path& name) {
  const std::string stem = name.stem();
  const std::string_view prefix = file_names::body_frame_prefix;
  const std::string digits = stem.substr(stem.starts_with(prefix) ? prefix.size() : 0);
  std::uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const bool is_frame =
      std::ranges::count(file_names::frame_suffixes, name.extension().string()) > 0 &&
      digits.size() >= file_names::frame_digits &&
      std::from_chars(digits.data(), end, number).ptr == end;
  return is_frame ? std::optional(number) : std::nullopt;
}

std::set<std::string> named_sequences_of(const Scene& scene) {
  std::set<std::string> sequences;
  for (const FieldTable& field : scene.fields)
    sequences.insert(std::string(file_names::field_sequences) + '/' + field.name);
  for (const BodyTable& body : scene.bodies) {
    if (scene.wall_interval > 0 && scene.is_mapped(body))
      sequences.insert(std::string(file_names::wall_sequences) + '/' + body.name);
  }
  return sequences;
}

}  // namespace

Paths files_in(const fs::path& folder) {
  Paths files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    files.push_back(entry->path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool begins_with(const fs::path& file, std::string_view text) {
  std::string start(text.size(), '\0');
  std::ifstream(file).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == text;
}

Inventory::Inventory(const fs::path& folder, const Scene& scene, const Bookmark& bookmark) {
  add_all_but_named_sequences(folder, scene, false);
  std::set<std::string> sequences = named_sequences_of(scene);
  for (const LengthMark& sequence : bookmark.sequences) {
    const std::string kind = fs::path(sequence.name).parent_path();
    if (std::ranges::count(file_names::named_sequences, kind) > 0) sequences.insert(sequence.name);
  }
  for (const std::string& sequence : sequences) add_sequence(folder, sequence);
}

Inventory Inventory::of_any_run(const fs::path& folder, const Scene& scene) {
  Inventory inventory;
  inventory.add_all_but_named_sequences(folder, scene, true);
  std::set<std::string> sequences = named_sequences_of(scene);
  const auto is_frame = [](const fs::path& file) { return frame_number(file).has_value(); };
  for (const char* kind : file_names::named_sequences) {
    for (const fs::path& sequence : files_in(folder / kind)) {
      if (std::ranges::any_of(files_in(sequence), is_frame))
        sequences.insert(kind / sequence.filename());
    }
  }
  for (const std::string& sequence : sequences) inventory.add_sequence(folder, sequence);
  return inventory;
}

void Inventory::add_all_but_named_sequences(const fs::path& folder, const Scene& scene,
                                            bool of_any_run) {
  using namespace file_names;
  for (const char* name : {checkpoint, file_names::scene, summary, final_state, catalogue}) {
    add_if_there(single_files, folder / name);
    add_if_there(partial, (folder / name) += partial_suffix);
  }
  if (begins_with(folder / report, report_opening)) single_files.push_back(folder / report);
  add_grain_shapes(folder / grain_shapes, scene, of_any_run);
  add_if_there(series, folder / steps);
  if (scene.cell || (of_any_run && begins_with(folder / cell, cell_opening)))
    add_if_there(series, folder / cell);
  for (const SeriesKind& kind : series_kinds(scene)) {
    std::set<std::string> names;
    for (const SeriesKind::Source& source : kind.sources) names.insert(source.name);
    for (const fs::path& file : files_in(folder / kind.folder)) {
      if (file.extension() != ".csv") continue;
      if (names.contains(file.stem()) || (of_any_run && kind.is_header_of(file)))
        series.push_back(file);
    }
  }

  add_if_there(collections, folder / body_frames);
  add_sequence(folder, frames_sequence);
  add_sequence(folder, contacts_sequence);
  add_sequence(folder, problems);
}

void Inventory::add_grain_shapes(const fs::path& folder, const Scene& scene, bool of_any_run) {
  for (const fs::path& file : files_in(folder)) {
    const auto is_written_to = [&](const GrainsTable& table) {
      return table.shape && file.filename() == table.name + ".vtp";
    };
    if (std::ranges::any_of(scene.grains, is_written_to) ||
        (of_any_run && is_grain_shape_file(file))) {
      single_files.push_back(file);
    } else if (file.extension() == partial_suffix && file.stem().extension() == ".vtp") {
      partial.push_back(file);
    }
  }
}

void Inventory::add_sequence(const fs::path& folder, const std::string& sequence) {
  add_if_there(collections, folder / (sequence + file_names::collection_suffix));
  for (const fs::path& file : files_in(folder / sequence)) {
    if (const std::optional<std::uint64_t> number = frame_number(file)) {
      frames.push_back({file, sequence, *number});
    } else if (file.extension() == partial_suffix && frame_number(file.stem())) {
      partial.push_back(file);
    }
  }
}

Paths Inventory::all() const {
  Paths paths;
  for (const Paths* list : {&single_files, &series, &collections, &partial}) {
    paths.insert(paths.end(), list->begin(), list->end());
  }
  for (const Frame& frame : frames) paths.push_back(frame.path);
  return paths;
}

}  // namespace scree
