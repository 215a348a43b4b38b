#include "src/setup/population.hpp"

#include "comm/distributed_cloud.hpp"
#include "src/setup/census.hpp"
#include "src/setup/file_grains.hpp"
#include "src/setup/layout_grains.hpp"
#include "src/setup/packed_grains.hpp"
#include "src/setup/redistribute.hpp"
#include "src/setup/region_grains.hpp"

namespace scree {
namespace {

/// The budget that is left for grain files, after the grains of all regions are counted.
GrainBudget budget_after_regions(const Scene& scene, GrainBudget budget) {
  for (const GrainsTable& table : scene.grains) {
    const auto* fill = std::get_if<GrainFill>(&table.source);
    if (fill != nullptr) budget.spend(fill->count, table.place);
  }
  return budget;
}

/// Turns ids within a table into ids within the scene. Returns the first that is left unused.
BodyId number_tables(const GrainFileInfo& files, const Census& census, std::vector<Grain>& grains) {
  std::vector<BodyId> first_ids(census.groups.size());
  BodyId next = files.first_unused;
  for (std::size_t group = 0; group < first_ids.size(); ++group) {
    if (files.has_given_ids[group]) continue;
    first_ids[group] = next;
    next += census.groups[group].count;
  }
  for (Grain& grain : grains) grain.id += first_ids[grain.group];
  return next;
}

/// The scene, with only the tables that place grains of their own at the start.
Scene placing_only(Scene scene, const InheritedGrains& inheritance) {
  for (std::size_t group = 0; group < scene.grains.size(); ++group) {
    GrainsTable& table = scene.grains[group];
    const bool is_inherited = !inheritance.tables.empty() && inheritance.tables[group];
    if (is_inherited || table.pour() != nullptr) table.source = GrainsOfEarlierRun{};
    // A file's ids could be those of inherited grains.
    auto* file = std::get_if<GrainFile>(&table.source);
    if (file != nullptr && inheritance.first_unused_id > 0) file->keep_ids = false;
  }
  return scene;
}

}  // namespace

Cuts cut_evenly(std::span<const Grain> grains, std::span<const Grain> more,
                const Communicator& ranks) {
  if (ranks.size() == 1) return {};
  std::vector<WeightedPoint> points;
  points.reserve(grains.size() + more.size());
  for (const std::span<const Grain> list : {grains, more}) {
    for (const Grain& grain : list) points.push_back({grain.position, 1});
  }
  Device host;
  const Array<WeightedPoint> array(host, std::exchange(points, {}));
  return bisect(host, array, ranks.size(),
                [&](std::span<std::uint64_t> values) { ranks.sum(values); });
}

Population populate(const Scene& scene, const Communicator& ranks,
                    const InheritedGrains& inheritance, std::uint64_t host_bytes) {
  const Scene placing = placing_only(scene, inheritance);
  GrainBudget budget = budget_after_regions(placing, GrainBudget(ranks, host_bytes));
  std::vector<Grain> grains;
  GrainFileInfo files = add_file_grains(placing, ranks, budget, grains);
  add_layout_grains(placing, ranks, grains);
  add_packed_grains(placing, ranks, inheritance.grains, grains);
  add_region_grains(placing, ranks, inheritance.grains, grains);
  for (Grain& grain : grains) {
    grain.position = scene.periodicity.wrapped(grain.position);
    grain.velocity = scene.grains[grain.group].velocity.value_or(grain.velocity);
  }

  Census census = take_census(grains, inheritance.grains, scene, ranks);
  files.first_unused = max(files.first_unused, inheritance.first_unused_id);
  for (std::size_t group = 0; group < inheritance.tables.size(); ++group) {
    if (inheritance.tables[group]) files.has_given_ids[group] = true;
  }
  census.first_body_id = number_tables(files, census, grains);

  Cuts cuts = cut_evenly(grains, inheritance.grains, ranks);
  redistribute(grains, ranks, [&](const Grain& grain) { return cuts.owner(grain.position); });
  return {std::move(grains), std::move(cuts), std::move(census), std::move(files.warnings)};
}

}  // namespace scree
