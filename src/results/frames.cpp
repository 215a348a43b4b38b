#include "src/results/frames.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "comm/ordered.hpp"
#include "src/results/csv.hpp"
#include "src/results/file_names.hpp"
#include "src/results/grain_columns.hpp"
#include "src/results/grain_filter.hpp"
#include "src/results/grain_shapes.hpp"
#include "src/results/group_catalogue.hpp"
#include "src/results/lammps_dump.hpp"
#include "src/results/ordered_rows.hpp"

namespace scree {
namespace {

using vtk::column;
using vtk::multiples;

// Converts a grain field to the type that a frame stores. Scalars keep their full precision, like
// the points, so that geometry is right far from the origin. Vectors and quaternions only colour or
// orient a glyph, so they have single precision.
template <class Number>
std::array<Number, 1> in_frame(Number number) {
  return {number};
}
std::array<float, 3> in_frame(const Vec3d& vector) {
  const Vec3f v = to_float(vector);
  return {v.x, v.y, v.z};
}
std::array<float, 4> in_frame(const Quaternion& q) {
  const Vec3f v = to_float(q.v);
  return {static_cast<float>(q.w), v.x, v.y, v.z};
}

constexpr vtk::Type vtk_type_of(float /*number*/) { return vtk::float32; }
constexpr vtk::Type vtk_type_of(double /*number*/) { return vtk::float64; }
constexpr vtk::Type vtk_type_of(std::uint32_t /*number*/) { return vtk::uint32; }
constexpr vtk::Type vtk_type_of(std::uint64_t /*number*/) { return vtk::uint64; }

/// Visits the selected grain fields, except the position, which is stored as the frame's points.
template <class Visit>
void for_each_point_array(const FrameSelection& selection, const Visit& visit) {
  for_each_visible_grain_field([&](const auto& field) {
    if (!describes(field, &Grain::position) && selection.has_column(field.name)) visit(field);
  });
}

constexpr vtk::Array force_array{"normal_force", vtk::float32};

/// The point arrays of a frame, in this order: scalars, vectors, quaternions, the normal force.
std::vector<vtk::Array> grain_arrays(const FrameSelection& selection) {
  std::vector<vtk::Array> arrays;
  for_each_point_array(selection, [&](const auto& field) {
    const auto value = in_frame(Grain{}.*field.member);
    arrays.push_back({field.name, vtk_type_of(value[0]), value.size()});
  });
  std::ranges::stable_sort(arrays, {}, &vtk::Array::components);
  if (selection.has_column(force_array.name)) arrays.push_back(force_array);
  return arrays;
}

struct GrainWithForce {
  Grain grain;
  float normal_force;
};

void write_batch(vtk::DataSet& file, const FrameSelection& selection, std::uint64_t first,
                 std::span<const GrainWithForce> batch) {
  const auto write = [&](std::string_view array, auto value_of) {
    file.write(array, first, column(batch, value_of));
  };
  write("points", [](const GrainWithForce& each) { return each.grain.position; });
  for_each_point_array(selection, [&](const auto& field) {
    write(field.name,
          [&](const GrainWithForce& each) { return in_frame(each.grain.*field.member); });
  });
  if (selection.has_column(force_array.name))
    write(force_array.name, [](const GrainWithForce& each) { return each.normal_force; });
  file.write("connectivity", first, multiples(first, batch.size(), 1));
  file.write("offsets", first, multiples(first + 1, batch.size(), 1));
}

constexpr std::array<vtk::Array, 3> body_arrays{
    {{"id", vtk::uint64}, {"group", vtk::uint32}, {"velocity", vtk::float32, 3}}};

// Arrays with one value for each named body, active or not.
constexpr std::array<vtk::Array, 4> pose_arrays{{{"body_active", vtk::uint32},
                                                 {"body_position", vtk::float64, 3},
                                                 {"body_orientation", vtk::float64, 4},
                                                 {"body_velocity", vtk::float32, 3}}};

/// Fills a file with the surfaces of many bodies, in few writes.
class SurfaceWriter {
 public:
  explicit SurfaceWriter(vtk::DataSet& file) : file_(file) {}

  void add(const Surface& surface, const BodyReport& body, Index group) {
    const auto first = static_cast<std::int64_t>(written_points_ + points_.size());
    for (const auto& [a, b, c] : surface.triangles) {
      triangles_.push_back({first + a, first + b, first + c});
    }
    for (const Vec3d& point : surface.points) {
      const Vec3d arm = rotate(body.pose.orientation, point);
      points_.push_back({to_world(body.pose, point), body.id, group,
                         to_float(body.velocity + cross(body.angular_velocity, arm))});
    }
    if (points_.size() >= points_a_write) flush();
  }

  void flush() {
    const auto write = [&](std::string_view array, auto value_of) {
      file_.write(array, written_points_, column(points_, value_of));
    };
    write("points", [](const Point& point) { return point.position; });
    write("id", [](const Point& point) { return point.id; });
    write("group", [](const Point& point) { return point.group; });
    write("velocity", [](const Point& point) { return point.velocity; });
    file_.write("connectivity", written_triangles_, triangles_);
    file_.write("offsets", written_triangles_,
                multiples(written_triangles_ + 1, triangles_.size(), 3));
    written_points_ += points_.size();
    written_triangles_ += triangles_.size();
    points_.clear();
    triangles_.clear();
  }

 private:
  static constexpr std::size_t points_a_write = 1U << 14U;

  struct Point {
    Vec3d position;
    BodyId id;
    Index group;
    Vec3f velocity;
  };

  vtk::DataSet& file_;
  std::vector<Point> points_;
  std::vector<Surface::Triangle> triangles_;
  std::uint64_t written_points_ = 0;
  std::uint64_t written_triangles_ = 0;
};

Box bounds_of(std::span<const Grain> own_grains, const Communicator& ranks) {
  Box bounds;
  for (const Grain& grain : own_grains) {
    bounds = combine(bounds, box_around(grain.position, grain.radius));
  }
  return ranks.reduce(bounds);
}

}  // namespace

std::uint64_t frame_bytes_per_grain(const FrameSelection& selection) {
  std::uint64_t bytes = sizeof(Vec3d) + 2 * vtk::int64.bytes;  // its point and its cell
  for (const vtk::Array& array : grain_arrays(selection))
    bytes += array.type.bytes * array.components;
  return bytes;
}

Frames::Frames(const Scene& scene, const std::filesystem::path& folder, const Bookmark& bookmark,
               const Communicator& ranks)
    : scene_(scene),
      ranks_(ranks),
      folder_(folder),
      body_frames_(folder / file_names::body_frames),
      grain_bounds_(bookmark.grain_bounds) {}

void Frames::write(SnapshotSequence& sequence, const StepReport& report,
                   const FrameContents& frame) {
  if (is_empty(grain_bounds_)) {
    grain_bounds_ = bounds_of(frame.own_grains, ranks_);
    for (const GrainsTable& table : scene_.grains) {
      if (table.pour() != nullptr)
        grain_bounds_ = combine(grain_bounds_, Volume(*table.inlet).bounds());
    }
  }
  if (!std::exchange(has_written_shapes_, true)) {
    write_grain_shapes(scene_, folder_, ranks_);
    replace_file(folder_ / file_names::catalogue,
                 ranks_.is_root() ? catalogue_json(catalogue_of(scene_)) : "", ranks_);
  }
  write_grains(sequence, report, frame);
  if (scene_.bodies.empty()) return;
  SharedFile& file =
      sequence.add(".vtp", SharedFile::Writers::root, file_names::body_frame_prefix, &body_frames_);
  if (!ranks_.is_root()) return;
  if (surfaces_.empty()) surfaces_ = surfaces_of(scene_, grain_bounds_);
  write_bodies(file, report, frame);
}

void Frames::write_grains(SnapshotSequence& sequence, const StepReport& report,
                          const FrameContents& frame) const {
  const std::span<const Grain> own = frame.own_grains;
  const FrameSelection& selection = scene_.frame_selection;
  const GrainFilter filter(selection);
  std::vector<Index> shown;
  for (Index i = 0; i < own.size(); ++i) {
    if (frame.active_groups[own[i].group] && filter.keeps(own[i])) shown.push_back(i);
  }
  const Ordering ordering(
      shown.size(), [&](std::size_t i) { return own[shown[i]].id; }, ranks_);
  const auto grain_at = [&](std::size_t i) {
    return GrainWithForce{own[shown[i]], frame.normal_forces[shown[i]]};
  };
  vtk::Contents contents{tidy_time(report.time), group_names_of(scene_)};
  contents.points = contents.cells = ordering.total();
  contents.point_data = grain_arrays(selection);
  vtk::DataSet file(sequence.begin(contents.time, ".vtp", SharedFile::Writers::all), contents,
                    ranks_);

  const DumpFormat format(scene_);
  std::optional<OrderedRows<GrainWithForce>> dump_rows;
  if (scene_.writes_dumps) {
    SharedFile& dump = sequence.add(".dump", SharedFile::Writers::all);
    dump.append_once(format.head(report, contents.points, bounds_of(own, ranks_)));
    dump_rows.emplace(dump, ordering, grain_at, [&](std::string& rows, const GrainWithForce& each) {
      format.append_row(rows, each.grain);
    });
  }

  std::uint64_t next = ordering.count_before();
  ordering.stream(
      grain_at, [](const GrainWithForce& each) { return each.grain.id; },
      [&](std::span<const GrainWithForce> batch) {
        write_batch(file, selection, next, batch);
        next += batch.size();
        if (dump_rows) dump_rows->write(batch);
      });
}

void Frames::write_bodies(SharedFile& file, const StepReport& report,
                          const FrameContents& frame) const {
  const std::vector<BodyReport>& bodies = report.named;
  const auto first_group = static_cast<Index>(scene_.grains.size());
  const std::vector<std::uint32_t> active(frame.active_groups.begin() + first_group,
                                          frame.active_groups.end());
  vtk::Contents contents{tidy_time(report.time), group_names_of(scene_)};
  contents.points_per_cell = 3;
  contents.point_data.assign(body_arrays.begin(), body_arrays.end());
  contents.field_data.assign(pose_arrays.begin(), pose_arrays.end());
  contents.field_values = bodies.size();
  for (std::size_t i = 0; i < surfaces_.size(); ++i) {
    if (active[i] == 0) continue;
    contents.points += surfaces_[i].points.size();
    contents.cells += surfaces_[i].triangles.size();
  }

  vtk::DataSet surfaces(file, contents, Communicator{});
  const auto write = [&](std::string_view array, auto value_of) {
    surfaces.write(array, 0, column(bodies, value_of));
  };
  surfaces.write("body_active", 0, active);
  write("body_position", [](const BodyReport& body) { return body.pose.position; });
  write("body_orientation", [](const BodyReport& body) { return body.pose.orientation; });
  write("body_velocity", [](const BodyReport& body) { return to_float(body.velocity); });
  SurfaceWriter writer(surfaces);
  for (std::size_t i = 0; i < surfaces_.size(); ++i) {
    if (active[i] != 0) writer.add(surfaces_[i], bodies[i], first_group + static_cast<Index>(i));
  }
  writer.flush();
}

}  // namespace scree
