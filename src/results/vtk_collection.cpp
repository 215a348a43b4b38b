#include "src/results/vtk_collection.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "comm/shared_file.hpp"
#include "kernels/math/scalar.hpp"

namespace scree::vtk {
namespace {

constexpr std::string_view collection_head = R"(<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
)";
constexpr std::string_view collection_tail = "  </Collection>\n</VTKFile>\n";

constexpr std::string_view entry_start = "    <DataSet timestep=\"";

}  // namespace

void Collection::rewind(double time) {
  std::string text(collection_head);
  std::ifstream file(path_);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(entry_start) || !line.ends_with("/>")) continue;
    double entry_time = infinity;
    std::from_chars(line.data() + entry_start.size(), line.data() + line.size(), entry_time);
    if (entry_time <= time) text += line + '\n';
  }
  replace_file(path_, text + std::string(collection_tail), Communicator{});
  entries_end_ = text.size();
}

// One write puts the entry over the old closing tags, and new closing tags after it.
void Collection::add(double time, const std::string& file) {
  if (entries_end_ == 0) rewind(infinity);
  const std::string entry =
      fmt::format("{}{}\" part=\"0\" file=\"{}\"/>\n", entry_start, time, file);
  OpenFile collection(path_, OpenFile::Mode::extend);
  collection.write_at(entries_end_, entry + std::string(collection_tail));
  collection.close();
  entries_end_ += entry.size();
}

}  // namespace scree::vtk
