#include "src/results/contact_list.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>

#include "comm/ordered.hpp"
#include "comm/shared_file.hpp"
#include "src/results/csv.hpp"
#include "src/results/folder.hpp"
#include "src/results/ordered_rows.hpp"

namespace scree {
namespace {

/// The sort key of a contact. The ids are not enough, because two bodies may touch more than once,
/// as a grain does in the corner of a tank.
auto order_of(const TouchingPair& pair) {
  return std::tie(pair.a, pair.b, pair.gap, pair.normal.x, pair.normal.y, pair.normal.z,
                  pair.point.x, pair.point.y, pair.point.z);
}

void append_contact(std::string& rows, const TouchingPair& pair) {
  rows.append(std::to_string(pair.a)).append(1, ',').append(std::to_string(pair.b));
  end_row(rows, pair.gap, pair.normal, pair.point);
}

}  // namespace

void write_contact_list(const std::filesystem::path& path,
                        const std::vector<TouchingPair>& own_pairs, const Communicator& ranks) {
  std::optional<SharedFile> file;
  as_input_error([&] {
    ranks.together([&] {
      if (ranks.is_root() && path.has_parent_path()) create_folder(path.parent_path());
    });
    file.emplace(path, ranks, SharedFile::Writers::all);
  });
  file->append_once("a,b,gap,nx,ny,nz,x,y,z\n");
  const auto pair_at = [&](std::size_t i) { return own_pairs[i]; };
  const Ordering ordering(
      own_pairs.size(), [&](std::size_t i) { return own_pairs[i].a; }, ranks);
  OrderedRows<TouchingPair> rows(*file, ordering, pair_at, append_contact);
  ordering.stream(pair_at, &TouchingPair::a, [&](std::span<TouchingPair> batch) {
    std::ranges::sort(batch, {}, order_of);
    rows.write(batch);
  });
  file->finish();
}

}  // namespace scree
