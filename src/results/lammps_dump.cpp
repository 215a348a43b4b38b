#include "src/results/lammps_dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace scree {
namespace {

bool has_shapes(const Scene& scene) {
  return std::ranges::any_of(scene.grains,
                             [](const GrainsTable& table) { return table.shape.has_value(); });
}

/// The full lengths of a grain along its three axes, and how those are turned.
struct Extents {
  Vec3d size;
  Quaternion orientation;
};

/// A hull, or a grain of several parts, counts as the sphere that holds it.
Extents extents_of(const GrainsTable& table, const Grain& grain) {
  const double diameter = 2 * grain.radius;
  const bool is_plain = table.shape && table.shape->parts.size() == 1 &&
                        table.shape->parts[0].shape.type != ShapeType::convex;
  if (!is_plain) return {{diameter, diameter, diameter}, grain.orientation};
  const auto& [shape, pose] = table.shape->parts[0];
  const double round = 2 * shape.radius;
  const Vec3d size =
      shape.size + Vec3d{round, round, shape.type == ShapeType::cylinder ? 0 : round};
  return {size * (grain.radius / table.shape->radius), grain.orientation * pose.orientation};
}

}  // namespace

std::string dump_head(const Scene& scene, std::uint64_t step, std::uint64_t count, Box bounds) {
  const Periodicity& periodicity = scene.periodicity;
  if (is_empty(bounds)) bounds = box_around({}, 1);
  std::string faces;
  std::string ranges;
  for (int axis = 0; axis < 3; ++axis) {
    const bool repeats = periodicity.repeats(axis);
    const double low = repeats ? periodicity.low()[axis] : bounds.low[axis];
    faces += repeats ? " pp" : " ff";
    ranges +=
        fmt::format("{} {}\n", low, repeats ? low + periodicity.period()[axis] : bounds.high[axis]);
  }
  return fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS{}\n{}"
      "ITEM: ATOMS id type x y z radius vx vy vz omegax omegay omegaz{}\n",
      step, count, faces, ranges,
      has_shapes(scene) ? " shapex shapey shapez quatw quati quatj quatk qw qx qy qz" : "");
}

std::string dump_rows(const Scene& scene, std::span<const Grain> grains) {
  const bool writes_shapes = has_shapes(scene);
  std::string rows;
  for (const Grain& grain : grains) {
    const Vec3d& p = grain.position;
    const Vec3d& v = grain.velocity;
    const Vec3d& w = grain.angular_velocity;
    fmt::format_to(std::back_inserter(rows), "{} {} {} {} {} {} {} {} {} {} {} {}", grain.id,
                   grain.group + 1, p.x, p.y, p.z, grain.radius, v.x, v.y, v.z, w.x, w.y, w.z);
    if (writes_shapes) {
      const auto [size, axes] = extents_of(scene.grains[grain.group], grain);
      fmt::format_to(std::back_inserter(rows), " {} {} {}", size.x, size.y, size.z);
      for (const Quaternion& q : {axes, grain.orientation})
        fmt::format_to(std::back_inserter(rows), " {} {} {} {}", q.w, q.v.x, q.v.y, q.v.z);
    }
    rows += '\n';
  }
  return rows;
}

}  // namespace scree
