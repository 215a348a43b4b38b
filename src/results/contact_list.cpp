#include "src/results/contact_list.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>

#include "comm/ordered.hpp"
#include "comm/shared_file.hpp"
#include "src/results/csv.hpp"
#include "src/results/folder.hpp"

namespace scree {
namespace {

/// Two bodies may touch more than once, as a grain does in the corner of a tank.
auto order_of(const TouchingPair& pair) {
  return std::tie(pair.a, pair.b, pair.gap, pair.normal.x, pair.normal.y, pair.normal.z,
                  pair.point.x, pair.point.y, pair.point.z);
}

void write_rows(std::span<TouchingPair> pairs, std::string& rows) {
  std::sort(pairs.begin(), pairs.end(), [](const TouchingPair& first, const TouchingPair& second) {
    return order_of(first) < order_of(second);
  });
  rows.clear();
  for (const TouchingPair& pair : pairs) {
    rows.append(std::to_string(pair.a)).append(1, ',').append(std::to_string(pair.b));
    end_row(rows, pair.gap, pair.normal, pair.point);
  }
}

}  // namespace

void write_contact_list(const std::filesystem::path& path,
                        const std::vector<TouchingPair>& own_pairs, const Communicator& ranks) {
  std::optional<SharedFile> file;
  blame_input([&] {
    ranks.together([&] {
      if (ranks.is_root() && path.has_parent_path()) create_folder(path.parent_path());
    });
    file.emplace(path, ranks);
  });
  file->append_once("a,b,gap,nx,ny,nz,x,y,z\n");
  std::string rows;  // its memory serves every batch
  visit_in_order(
      std::span(own_pairs), [](const TouchingPair& pair) { return pair.a; }, ranks,
      [&](std::span<TouchingPair> batch) {
        write_rows(batch, rows);
        file->append(rows);
      });
  file->finish();
}

}  // namespace scree
