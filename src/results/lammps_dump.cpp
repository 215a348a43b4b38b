#include "src/results/lammps_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace scree {
namespace {

bool has_shapes(const Scene& scene) {
  return std::ranges::any_of(scene.grains,
                             [](const GrainsTable& table) { return table.shape.has_value(); });
}

/// The full lengths of a grain along its three axes, and the orientation of those axes.
struct Extents {
  Vec3d size;
  Quaternion orientation;
};

/// A hull, a mesh or a grain of several parts counts as its bounding sphere.
Extents extents_of(const GrainsTable& table, const Grain& grain) {
  const double diameter = 2 * grain.radius;
  const bool is_plain =
      table.shape && table.shape->parts.size() == 1 && table.shape->parts[0].shape.point_count == 0;
  if (!is_plain) return {{diameter, diameter, diameter}, grain.orientation};
  const auto& [shape, pose] = table.shape->parts[0];
  const double round = 2 * shape.radius;
  const Vec3d size =
      shape.size + Vec3d{round, round, shape.type == ShapeType::cylinder ? 0 : round};
  return {size * (grain.radius / table.shape->radius), grain.orientation * pose.orientation};
}

}  // namespace

DumpFormat::DumpFormat(const Scene& scene)
    : scene_(scene),
      has_id_(scene.frame_selection.has_column("id")),
      has_type_(scene.frame_selection.has_column("group")),
      has_radius_(scene.frame_selection.has_column("radius")),
      has_velocity_(scene.frame_selection.has_column("velocity")),
      has_spin_(scene.frame_selection.has_column("angular_velocity")),
      has_shapes_(scene.frame_selection.has_column("orientation") && has_shapes(scene)) {}

std::string DumpFormat::head(const StepReport& report, std::uint64_t count, Box bounds) const {
  const Periodicity periodicity =
      report.cell.empty() ? scene_.periodicity : Periodicity(report.cell.front().shape);
  if (is_empty(bounds)) bounds = box_around({}, 1);
  // LAMMPS describes a triclinic box by its axis-aligned bounding box and its tilt factors.
  const Vec3d tilts = periodicity.edges().above;
  const bool is_tilted = !(tilts == Vec3d{});
  const Vec3d below{min(tilts.x, 0.0) + min(tilts.y, 0.0), min(tilts.z, 0.0), 0};
  const Vec3d beyond{max(tilts.x, 0.0) + max(tilts.y, 0.0), max(tilts.z, 0.0), 0};
  const Box around{periodicity.cell().low + below, periodicity.cell().high + beyond};
  std::string faces = is_tilted ? " xy xz yz" : "";
  std::string ranges;
  for (int axis = 0; axis < 3; ++axis) {
    const Box& box = periodicity.repeats(axis) ? around : bounds;
    faces += periodicity.repeats(axis) ? " pp" : " ff";
    ranges += fmt::format("{} {}", box.low[axis], box.high[axis]);
    ranges += is_tilted ? fmt::format(" {}\n", tilts[axis]) : "\n";
  }
  return fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS{}\n{}"
      "ITEM: ATOMS {}{}x y z{}{}{}{}\n",
      report.step, count, faces, ranges, has_id_ ? "id " : "", has_type_ ? "type " : "",
      has_radius_ ? " radius" : "", has_velocity_ ? " vx vy vz" : "",
      has_spin_ ? " omegax omegay omegaz" : "",
      has_shapes_ ? " shapex shapey shapez quatw quati quatj quatk qw qx qy qz" : "");
}

bool DumpFormat::is_head(std::string_view text) {
  static const std::regex columns(
      "ITEM: ATOMS (id )?(type )?x y z( radius)?( vx vy vz)?( omegax omegay omegaz)?( shapex "
      ".*)?\n");
  return std::regex_search(text.begin(), text.end(), columns);
}

int DumpFormat::real_columns() const {
  return 3 + (has_radius_ ? 1 : 0) + (has_velocity_ ? 3 : 0) + (has_spin_ ? 3 : 0) +
         (has_shapes_ ? 11 : 0);
}

void DumpFormat::append_row(std::string& rows, const Grain& grain) const {
  fmt::memory_buffer row;
  const auto add = [&](auto number) { fmt::format_to(fmt::appender(row), "{} ", number); };
  const auto add_vector = [&](const Vec3d& vector) {
    for (int axis = 0; axis < 3; ++axis) add(vector[axis]);
  };
  if (has_id_) add(grain.id);
  if (has_type_) add(grain.group + 1);
  add_vector(grain.position);
  if (has_radius_) add(grain.radius);
  if (has_velocity_) add_vector(grain.velocity);
  if (has_spin_) add_vector(grain.angular_velocity);
  if (has_shapes_) {
    const auto [size, axes] = extents_of(scene_.grains[grain.group], grain);
    add_vector(size);
    for (const Quaternion& q : {axes, grain.orientation}) {
      add(q.w);
      add_vector(q.v);
    }
  }
  rows.append(row.data(), row.size()).back() = '\n';
}

}  // namespace scree
