#include "src/setup/file_grains.hpp"

#include <algorithm>
#include <fstream>

#include "kernels/failure.hpp"
#include "src/scene/grain_file.hpp"
#include "src/setup/given_ids.hpp"

namespace scree {
namespace {

/// A slight overestimate of a file's line count, from its first 64 KiB. 0 if it cannot be read.
double likely_lines(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) return 0;
  std::string sample(std::size_t{1} << 16U, ' ');
  std::ifstream(path).read(sample.data(), std::ssize(sample));
  const auto lines = static_cast<double>(std::count(sample.begin(), sample.end(), '\n'));
  return 1.1 * lines * static_cast<double>(bytes) / static_cast<double>(sample.size());
}

/// Every rank reads every row, and with n ranks each keeps every n-th.
void add_rows(const GrainsTable& table, Index group, const Communicator& ranks, GrainBudget& budget,
              std::vector<Grain>& grains, std::vector<GivenId>& given_ids,
              std::vector<std::string>& warnings) {
  const auto& file = std::get<GrainFile>(table.source);
  // A list that grows by doubling would take longer to copy than the file takes to read.
  const double likely_rows = min(likely_lines(file.path), static_cast<double>(budget.capacity()));
  grains.reserve(grains.size() + static_cast<std::size_t>(likely_rows) / ranks.size());
  std::uint64_t rows = 0;
  const auto take = [&](const GrainRow& row) {
    budget.spend(1, table.place);
    const std::uint64_t ordinal = rows++;
    if (static_cast<int>(ordinal % ranks.size()) != ranks.rank()) return;
    Grain& grain = grains.emplace_back(row.grain);
    grain.group = group;
    if (row.has_id && file.keep_ids) {
      given_ids.push_back({grain.id, group, row.line});
    } else {
      grain.id = ordinal;
    }
  };
  ranks.together([&] { read_grain_file(file, table.place, take, &warnings); });

  const std::uint64_t most_rows = ranks.max(rows);
  if (ranks.min(rows) != most_rows) {
    throw InputError(table.place, file.path.string() +
                                      " does not have the same rows on every rank. Put it in a "
                                      "folder that all machines share");
  }
}

}  // namespace

GrainFileInfo add_file_grains(const Scene& scene, const Communicator& ranks, GrainBudget& budget,
                              std::vector<Grain>& grains) {
  std::vector<bool> has_given_ids(scene.grains.size());
  std::vector<GivenId> given_ids;
  std::vector<std::string> warnings;
  for (Index group = 0; group < scene.grains.size(); ++group) {
    if (!std::holds_alternative<GrainFile>(scene.grains[group].source)) continue;
    const std::size_t before = given_ids.size();
    add_rows(scene.grains[group], group, ranks, budget, grains, given_ids, warnings);
    has_given_ids[group] = ranks.sum(given_ids.size() - before) > 0;
  }
  return {has_given_ids, check_given_ids(std::move(given_ids), scene, ranks), warnings};
}

}  // namespace scree
