#include "src/run/disk_estimate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/results/frames.hpp"
#include "src/results/lammps_dump.hpp"
#include "src/results/series.hpp"
#include "src/scene/shapes/surface.hpp"
#include "src/step/wall_maps.hpp"

namespace scree {
namespace {

/// A double with all its digits, and a separator.
constexpr double text_number_bytes = 20;
/// The XML of a VTK file.
constexpr double vtk_head_bytes = 1500;
/// Loaded contacts per grain in a bed of frictional spheres, whose coordination number is about 5.
constexpr double contacts_per_grain = 2.5;
/// The share of a region that grains fill in random close packing.
constexpr double dense_packing = 0.64;

/// The part of a run that is still to come.
class RemainingRun {
 public:
  RemainingRun(const Model& model, double from) : model_(model), scene_(model.scene), from_(from) {}

  /// How many times an output is written. An adaptive step is taken at its longest.
  [[nodiscard]] double snapshots(double interval) const {
    if (interval <= 0) return 0;
    const double span = max(scene_.end - from_, 0.0);
    return std::ceil(span / max(interval, model_.longest_step) * (1 - 1e-12)) +
           (from_ == 0 ? 1 : 0);
  }

  /// The number of grains at `time`. Sinks are assumed to cap it at `expected_grains`, and to
  /// remove no others.
  [[nodiscard]] double grains_at(double time) const {
    auto count = static_cast<double>(model_.census.grain_count());
    for (const GrainsTable& table : scene_.grains) count += expected_pour(scene_, table, time);
    if (scene_.sinks.empty()) return count;
    return min(count, static_cast<double>(expected_grains(scene_, model_.census)));
  }

  /// The mean number of grains over the remaining time, capped at `most` at each moment.
  [[nodiscard]] double mean_grains(double most = infinity) const {
    constexpr int moments = 100;
    double sum = 0;
    for (int i = 0; i < moments; ++i)
      sum += min(grains_at(from_ + (scene_.end - from_) * (i + 0.5) / moments), most);
    return sum / moments;
  }

 private:
  const Model& model_;
  const Scene& scene_;
  double from_;
};

/// How many grains fill the frames' region, if all are from the table with the smallest grains.
double most_grains_in_frame(const Model& model) {
  const Scene& scene = model.scene;
  if (!scene.frame_selection.region) return infinity;
  double least_volume = infinity;
  for (std::size_t i = 0; i < scene.grains.size(); ++i) {
    const GroupCensus& group = model.census.groups[i];
    if (group.max_radius <= 0) continue;
    const double volume = sphere_volume((group.min_radius + group.max_radius) / 2);
    least_volume = min(least_volume, volume * scene.grains[i].fullness());
  }
  return dense_packing * Volume(*scene.frame_selection.region).capacity() / least_volume;
}

double body_frame_bytes(const Model& model) {
  if (model.scene.bodies.empty()) return 0;
  constexpr std::size_t per_body = 72;
  constexpr std::size_t per_point = 48;
  constexpr std::size_t per_triangle = 32;
  std::size_t bytes = 0;
  for (const Surface& surface : surfaces_of(model.scene, model.census.bounds))
    bytes += per_body + per_point * surface.points.size() + per_triangle * surface.triangles.size();
  return vtk_head_bytes + static_cast<double>(bytes);
}

double field_snapshot_bytes(const Scene& scene) {
  const auto per_cell = static_cast<double>((12 + 2 * scene.grains.size()) * sizeof(double));
  double bytes = 0;
  for (const FieldTable& field : scene.fields)
    bytes += vtk_head_bytes + per_cell * field.cells.x * field.cells.y * field.cells.z;
  return bytes;
}

double wall_snapshot_bytes(const Model& model) {
  constexpr std::size_t per_point = 24;
  constexpr std::size_t per_triangle = 96;
  double bytes = 0;
  for (const auto& [body, surface] : map_surfaces(model)) {
    bytes += vtk_head_bytes + static_cast<double>(per_point * surface.points.size() +
                                                  per_triangle * surface.triangles.size());
  }
  return bytes;
}

double series_row_bytes(const Scene& scene) {
  std::size_t numbers = step_columns.size() + 1 + (scene.cell ? cell_columns.size() + 1 : 0);
  for (const SeriesKind& kind : series_kinds(scene)) {
    for (const SeriesKind::Source& source : kind.sources)
      numbers += std::ranges::count(kind.header + source.more_columns, ',') + 1;
  }
  return text_number_bytes * static_cast<double>(numbers);
}

}  // namespace

std::vector<DiskUse> estimate_disk(const Model& model, double from) {
  constexpr double link_bytes = 108;
  constexpr double final_row_bytes = 14 * text_number_bytes + 30;  // with its id and group
  // Both grains of a contact store its impulse.
  constexpr double stored_grain_bytes = 160 + 24 * 2 * contacts_per_grain;

  const Scene& scene = model.scene;
  const RemainingRun run(model, from);
  const FrameSelection& selection = scene.frame_selection;
  const double frames = run.snapshots(scene.frame_interval);
  const double shown = selection.sample * run.mean_grains(most_grains_in_frame(model));
  const double frame_bytes = vtk_head_bytes + (frames > 0 ? body_frame_bytes(model) : 0) +
                             shown * static_cast<double>(frame_bytes_per_grain(selection));
  const double dump_bytes = shown * text_number_bytes * DumpFormat(scene).real_columns();
  const double network_bytes = vtk_head_bytes + run.mean_grains() * contacts_per_grain * link_bytes;
  const double bodies = run.grains_at(scene.end) + static_cast<double>(scene.bodies.size());

  std::vector<DiskUse> uses{
      {"frames", frames * frame_bytes},
      {"dumps", scene.writes_dumps ? frames * dump_bytes : 0},
      {"contact networks", run.snapshots(scene.contact_interval) * network_bytes},
      {"fields", run.snapshots(scene.field_interval) * field_snapshot_bytes(scene)},
      {"maps of walls", run.snapshots(scene.wall_interval) * wall_snapshot_bytes(model)},
      {"series", run.snapshots(scene.series_interval) * series_row_bytes(scene)},
      {"checkpoints", scene.checkpoint_interval > 0 ? 2 * bodies * stored_grain_bytes : 0},
      {"final.csv", bodies * final_row_bytes}};
  std::erase_if(uses, [](const DiskUse& use) { return use.bytes <= 0; });
  std::ranges::stable_sort(uses, std::greater{}, &DiskUse::bytes);
  return uses;
}

double total_bytes(const std::vector<DiskUse>& uses) {
  double total = 0;
  for (const DiskUse& use : uses) total += use.bytes;
  return total;
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (bytes /= 1000; bytes >= 999.5 && unit + 1 < units.size(); bytes /= 1000) ++unit;
  return fmt::format("{:.{}f} {}", bytes, bytes < 9.95 ? 1 : 0, units[unit]);
}

std::string describe_disk(const std::vector<DiskUse>& uses) {
  std::vector<std::string> parts;
  parts.reserve(uses.size());
  for (const DiskUse& use : uses)
    parts.push_back(fmt::format("{} {}", use.output, describe_bytes(use.bytes)));
  return fmt::format("{} ({})", describe_bytes(total_bytes(uses)), fmt::join(parts, ", "));
}

}  // namespace scree
