#include "src/results/network.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "comm/ordered.hpp"
#include "src/results/vtk.hpp"

namespace scree {
namespace {

void write_batch(vtk::DataSet& lines, std::uint64_t first, std::span<ForceLink> links) {
  // The points of one contact manifold differ only in their forces, so those are in the sort key.
  std::ranges::sort(links, {}, [](const ForceLink& link) {
    const Vec3d way = link.to - link.from;
    return std::tuple(link.a, link.b, way.x, way.y, way.z, link.from.x, link.from.y, link.from.z,
                      link.force.x, link.force.y, link.force.z, link.normal_force, link.slip_speed);
  });
  const auto write = [&](std::string_view array, auto value_of) {
    lines.write(array, first, vtk::column(links, value_of));
  };
  write("a", [](const ForceLink& link) { return link.a; });
  write("b", [](const ForceLink& link) { return link.b; });
  write("force", [](const ForceLink& link) { return link.force; });
  write("normal_force", [](const ForceLink& link) { return link.normal_force; });
  write("slip_speed", [](const ForceLink& link) { return link.slip_speed; });

  std::vector<Vec3d> points;
  std::vector<std::array<std::uint64_t, 2>> ends;
  for (const ForceLink& link : links) {
    ends.push_back({2 * first + points.size(), 2 * first + points.size() + 1});
    points.insert(points.end(), {link.from, link.to});
  }
  lines.write("points", 2 * first, points);
  lines.write("connectivity", first, ends);
  lines.write("offsets", first, vtk::multiples(first + 1, links.size(), 2));
}

}  // namespace

void write_network(SharedFile& file, double time, std::span<const ForceLink> own_links,
                   const Communicator& ranks) {
  const Ordering ordering(
      own_links.size(), [&](std::size_t i) { return own_links[i].a; }, ranks);
  const std::uint64_t count = ordering.total();
  vtk::DataSet lines(file,
                     vtk::Contents{.time = time,
                                   .points = 2 * count,
                                   .cells = count,
                                   .points_per_cell = 2,
                                   .cell_data = {{"a", vtk::uint64},
                                                 {"b", vtk::uint64},
                                                 {"force", vtk::float32, 3},
                                                 {"normal_force", vtk::float32},
                                                 {"slip_speed", vtk::float32}}},
                     ranks);
  std::uint64_t next = ordering.count_before();
  ordering.stream([&](std::size_t i) { return own_links[i]; }, &ForceLink::a,
                  [&](std::span<ForceLink> batch) {
                    write_batch(lines, next, batch);
                    next += batch.size();
                  });
}

}  // namespace scree
