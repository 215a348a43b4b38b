#include "src/results/series.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/results/csv.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/step/readings.hpp"

namespace scree {
namespace {

/// The interval is in rows, and not seconds or bytes, so that all ranks flush on the same step.
std::size_t rows_between_flushes(const Scene& scene) {
  constexpr std::size_t most_rows_in_memory = 1U << 18U;
  std::size_t tables = scene.cell ? 2 : 1;
  for (const SeriesKind& kind : series_kinds(scene)) tables += kind.sources.size();
  return std::clamp<std::size_t>(most_rows_in_memory / tables, 1, 1024);
}

/// Returns "" for anything but a regular file, since reading a pipe might never end.
std::string first_line_of(const std::filesystem::path& path) {
  std::string line;
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return line;
  std::ifstream file(path);
  std::getline(file, line);
  return line;
}

void read_step(const StepReport& report, const RowSums& /*sums*/, Index /*index*/,
               std::vector<double>& values) {
  append_readings(values, report);
  values.push_back(report.length);
}

void read_body(const StepReport& report, const RowSums& sums, Index index,
               std::vector<double>& values) {
  append_readings(values, sums.body(report, index));
  if (!report.wear_volumes.empty()) values.push_back(report.wear_volumes[index]);
}

void read_joint(const StepReport& report, const RowSums& sums, Index index,
                std::vector<double>& values) {
  append_readings(values, sums.joint(report, index));
}

template <auto list>
void read_listed(const StepReport& report, const RowSums& /*sums*/, Index index,
                 std::vector<double>& values) {
  append_readings(values, (report.*list)[index]);
}

template <class Table>
SeriesKind kind_of(const char* folder, std::span<const std::string_view> columns,
                   SeriesKind::Read read, const std::vector<Table>& tables,
                   const std::string& more_columns = "") {
  SeriesKind kind{folder, fmt::format("t,{}", fmt::join(columns, ",")), read};
  for (Index index = 0; index < tables.size(); ++index) {
    if constexpr (requires { tables[index].is_recorded; }) {
      if (!tables[index].is_recorded) continue;
    }
    kind.sources.push_back({tables[index].name, index, more_columns});
    if constexpr (requires { tables[index].wear_rate; }) {
      if (tables[index].wear_rate)
        kind.sources.back().more_columns = ',' + std::string(wear_column);
    }
  }
  return kind;
}

/// Waits until all that was written to the folder's file system would survive a loss of power.
void synchronize_file_system(const std::filesystem::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const std::error_code error(descriptor >= 0 && syncfs(descriptor) == 0 ? 0 : errno,
                              std::generic_category());
  if (descriptor >= 0) close(descriptor);
  if (error) throw RunError(folder.string() + ": cannot be written: " + error.message());
}

}  // namespace

bool SeriesKind::is_header_of(const std::filesystem::path& file) const {
  const std::string line = first_line_of(file);
  return line == header || line.starts_with(header + ",count_") ||
         line == header + ',' + std::string(wear_column);
}

std::vector<SeriesKind> series_kinds(const Scene& scene) {
  using namespace file_names;
  std::string by_table;
  for (const std::string& column : scene.columns_by_table()) by_table += ',' + column;
  return {kind_of(body_series, body_columns, read_body, scene.bodies),
          kind_of(joint_series, joint_columns, read_joint, scene.joints),
          kind_of(sink_series, sink_columns, read_listed<&StepReport::sinks>, scene.sinks,
                  scene.grains.size() > 1 ? by_table : ""),
          kind_of(meter_series, meter_columns, read_listed<&StepReport::meters>, scene.meters),
          kind_of(bond_series, bond_columns, read_listed<&StepReport::bonds>, scene.bonds),
          kind_of(probe_series, probe_columns, read_listed<&StepReport::probes>, scene.probes,
                  by_table)};
}

Series::Table::Table(const std::filesystem::path& folder, std::string file,
                     const std::string& header, SeriesKind::Read reader, Index source)
    : name(std::move(file)),
      path(folder / name),
      read(reader),
      index(source),
      width(std::ranges::count(header, ',')) {
  std::error_code missing;
  const std::uint64_t size = std::filesystem::file_size(path, missing);
  written = missing ? 0 : size;
  if (written == 0) pending = header + '\n';
  // A file begun by an earlier release may have fewer columns, and is continued with only those.
  const std::string begun = written > 0 ? first_line_of(path) : header;
  if (header.starts_with(begun + ',')) width = std::ranges::count(begun, ',');
}

void Series::Table::flush(bool durably) {
  if (pending.empty() && !durably) return;
  OpenFile file(path, written == 0 ? OpenFile::Mode::create : OpenFile::Mode::extend);
  file.write_at(written, pending);
  if (durably) file.synchronize();
  file.close();
  written += pending.size();
  pending.clear();
}

Series::Series(const Scene& scene, const std::filesystem::path& folder, const Bookmark& bookmark,
               const Communicator& ranks)
    : folder_(folder),
      schedule_(scene.series_interval),
      ranks_(ranks),
      rows_between_flushes_(rows_between_flushes(scene)),
      sums_(bookmark.sums) {
  sums_.loads.resize(ranks.is_root() ? scene.bodies.size() : 0);
  sums_.joints.resize(ranks.is_root() ? scene.joints.size() : 0);
  ranks.together([&] {
    if (!ranks.is_root() || !schedule_.is_on()) return;
    const std::string header =
        fmt::format("{},{}", fmt::join(step_columns, ","), step_length_column);
    tables_.emplace_back(folder, file_names::steps, header, read_step, 0);
    if (scene.cell) {
      tables_.emplace_back(folder, file_names::cell,
                           fmt::format("t,{}", fmt::join(cell_columns, ",")),
                           read_listed<&StepReport::cell>, 0);
    }
    for (const SeriesKind& kind : series_kinds(scene)) {
      if (!kind.sources.empty()) create_folder(folder / kind.folder);
      for (const auto& [name, index, more_columns] : kind.sources) {
        tables_.emplace_back(folder, kind.folder + '/' + name + ".csv", kind.header + more_columns,
                             kind.read, index);
      }
    }
  });
}

void Series::record(const StepReport& report, bool last) {
  if (report.step > last_step_) {
    last_step_ = report.step;
    sums_.add(report);
  }
  if (sums_.weight > 0 && is_due(report, last)) {
    if (ranks_.is_root()) add_rows(report);
    sums_.clear();
    ++pending_rows_;
  }
  if (last || pending_rows_ >= rows_between_flushes_) flush();
}

void Series::add_rows(const StepReport& report) {
  const std::string time = fmt::to_string(tidy_time(report.time));
  std::vector<double> values;
  for (Table& table : tables_) {
    values.clear();
    table.read(report, sums_, table.index, values);
    values.resize(table.width);
    table.pending += time;
    for (const double value : values) append_field(table.pending, value);
    table.pending += '\n';
  }
}

void Series::flush(bool durably) {
  // After a failed flush, do not try again: a second failure would keep the summary from reporting
  // the first.
  if (!schedule_.is_on() || has_failed_) return;
  has_failed_ = true;
  ranks_.together([&] {
    // Syncing each of thousands of files would take a minute, so sync their file system once.
    const bool are_many = tables_.size() > 256;
    for (Table& table : tables_) table.flush(durably && !are_many);
    if (durably && are_many) synchronize_file_system(folder_);
  });
  has_failed_ = false;
  pending_rows_ = 0;
}

void Series::mark(Bookmark& bookmark) const {
  bookmark.sums = sums_;
  std::vector<LengthMark> marks;
  marks.reserve(tables_.size());
  for (const Table& table : tables_) marks.push_back({table.name, table.written});
  set_marks(bookmark.series, marks);
}

}  // namespace scree
