#include "src/report/mixing.hpp"

#include <cmath>
#include <numeric>

#include "src/report/result_text.hpp"
#include "src/report/run_summary.hpp"
#include "src/results/file_names.hpp"
#include "src/results/vtk_reader.hpp"

namespace scree {

double lacey_index(const std::vector<std::vector<double>>& counts) {
  std::vector<double> in_cell(counts.front().size());
  for (const std::vector<double>& table : counts) {
    for (std::size_t cell = 0; cell < table.size(); ++cell) in_cell[cell] += table[cell];
  }
  const double grains = std::accumulate(in_cell.begin(), in_cell.end(), 0.0);
  double samples = 0;
  for (const double count : in_cell) samples += min(count, 1.0);

  double apart = 0;
  double variance = 0;
  for (const std::vector<double>& table : counts) {
    const double share = std::accumulate(table.begin(), table.end(), 0.0) / grains;
    apart += share * (1 - share);
    for (std::size_t cell = 0; cell < table.size(); ++cell) {
      if (in_cell[cell] > 0)
        variance += in_cell[cell] / grains * square(table[cell] / in_cell[cell] - share);
    }
  }
  const double range = apart * (1 - samples / grains);
  return range > 1e-9 ? (apart - variance) / range : not_known;
}

Curve mixing_curve(const std::filesystem::path& folder, const std::string& field,
                   const std::vector<std::string>& tables) {
  constexpr std::size_t most_snapshots = 200;
  const std::filesystem::path fields = folder / file_names::field_sequences;
  const std::filesystem::path collection = fields / (field + file_names::collection_suffix);
  if (tables.size() < 2 || !is_there(collection)) return {};
  const std::vector<vtk::CollectionEntry> snapshots = vtk::read_collection(collection);
  const std::size_t shown = min(snapshots.size(), most_snapshots);
  Curve curve;
  for (std::size_t i = 0; i < shown; ++i) {
    const vtk::CollectionEntry& listed =
        snapshots[i * (snapshots.size() - 1) / max<std::size_t>(shown - 1, 1)];
    // Snapshots are large, and users may keep only some.
    if (!is_there(fields / listed.file)) continue;
    const vtk::StoredDataSet file(fields / listed.file);
    if (!file.has_array("count_" + tables.front())) continue;
    const std::size_t cells = file.cells();
    std::vector<std::vector<double>> counts;
    for (const std::string& table : tables) {
      const auto stored = file.array<double>("count_" + table, cells);
      std::vector<double>& copy = counts.emplace_back(cells);
      for (std::size_t cell = 0; cell < cells; ++cell) copy[cell] = stored[cell];
    }
    if (const double index = lacey_index(counts); std::isfinite(index))
      curve.push_back({listed.time, index});
  }
  return curve;
}

}  // namespace scree
