#include "src/results/frames.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "comm/ordered.hpp"
#include "src/results/cast.hpp"
#include "src/results/csv.hpp"
#include "src/results/file_names.hpp"
#include "src/results/grain_columns.hpp"
#include "src/results/grain_shapes.hpp"
#include "src/results/lammps_dump.hpp"

namespace scree {
namespace {

using vtk::column;
using vtk::multiples;

// A field as a frame holds it. Scalars are exact, as the points are, so that geometry holds far
// from the origin. Vectors and quaternions only colour or turn a glyph, and have single precision.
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

/// The positions are the frame's points, and not one of its arrays.
template <class Visit>
void for_each_point_array(const Visit& visit) {
  for_each_visible_grain_field([&](const auto& field) {
    if (!describes(field, &Grain::position)) visit(field);
  });
}

/// Scalars, vectors, quaternions, and then the normal force.
std::vector<vtk::Array> grain_arrays() {
  std::vector<vtk::Array> arrays;
  for_each_point_array([&](const auto& field) {
    const auto value = in_frame(Grain{}.*field.member);
    arrays.push_back({field.name, vtk_type_of(value[0]), value.size()});
  });
  std::ranges::stable_sort(arrays, {}, &vtk::Array::components);
  arrays.push_back({"normal_force", vtk::float32});
  return arrays;
}

struct PressedGrain {
  Grain grain;
  float normal_force;
};

void write_batch(vtk::DataSet& file, std::uint64_t first, std::span<const Grain> grains) {
  const auto write = [&](std::string_view array, auto value_of) {
    file.write(array, first, column(grains, value_of));
  };
  write("points", [](const Grain& grain) { return grain.position; });
  for_each_point_array([&](const auto& field) {
    write(field.name, [&](const Grain& grain) { return in_frame(grain.*field.member); });
  });
  file.write("connectivity", first, multiples(first, grains.size(), 1));
  file.write("offsets", first, multiples(first + 1, grains.size(), 1));
}

constexpr std::array<vtk::Array, 3> body_arrays{
    {{"id", vtk::uint64}, {"group", vtk::uint32}, {"velocity", vtk::float32, 3}}};

// These have a value for each named body, active or not.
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

Frames::Frames(const Scene& scene, const std::filesystem::path& folder, const Bookmark& bookmark,
               const Communicator& ranks)
    : scene_(scene),
      ranks_(ranks),
      folder_(folder),
      body_frames_(folder / file_names::body_frames),
      grain_bounds_(bookmark.grain_bounds) {}

void Frames::write(Reel& reel, const StepReport& report, const FrameContents& frame) {
  if (is_empty(grain_bounds_)) {
    grain_bounds_ = bounds_of(frame.own_grains, ranks_);
    for (const GrainsTable& table : scene_.grains) {
      if (table.pour() != nullptr)
        grain_bounds_ = combine(grain_bounds_, Volume(*table.inlet).bounds());
    }
  }
  if (!std::exchange(has_written_shapes_, true)) {
    write_grain_shapes(scene_, folder_, ranks_);
    replace_file(folder_ / file_names::cast, ranks_.is_root() ? cast_json(cast_of(scene_)) : "",
                 ranks_);
  }
  write_grains(reel, report, frame);
  if (scene_.bodies.empty()) return;
  SharedFile& file = reel.add(".vtp", file_names::body_frame_prefix, &body_frames_);
  if (!ranks_.is_root()) return;
  if (surfaces_.empty()) surfaces_ = surfaces_of(scene_, grain_bounds_);
  write_bodies(file, report, frame);
}

void Frames::write_grains(Reel& reel, const StepReport& report, const FrameContents& frame) const {
  const std::span<const Grain> own = frame.own_grains;
  std::vector<Index> shown;
  for (Index i = 0; i < own.size(); ++i) {
    if (frame.active_groups[own[i].group]) shown.push_back(i);
  }
  vtk::Contents contents{tidy_time(report.time), group_names_of(scene_)};
  contents.points = contents.cells = ranks_.sum(shown.size());
  contents.point_data = grain_arrays();

  vtk::DataSet file(reel.begin(contents.time, ".vtp"), contents, ranks_);
  SharedFile* dump = scene_.writes_dumps ? &reel.add(".dump") : nullptr;
  if (dump != nullptr) {
    dump->append_once(dump_head(scene_, report.step, contents.points, bounds_of(own, ranks_)));
  }
  std::uint64_t written = 0;
  visit_made_in_order(
      shown.size(),
      [&](std::size_t i) {
        return PressedGrain{own[shown[i]], frame.normal_forces[shown[i]]};
      },
      [](const PressedGrain& each) { return each.grain.id; }, ranks_,
      [&](std::span<const PressedGrain> batch) {
        const std::uint64_t first = written + ranks_.sum_before(batch.size());
        const auto grains = column(batch, [](const PressedGrain& each) { return each.grain; });
        write_batch(file, first, grains);
        file.write("normal_force", first,
                   column(batch, [](const PressedGrain& each) { return each.normal_force; }));
        written += ranks_.sum(batch.size());
        if (dump != nullptr) dump->append(dump_rows(scene_, grains));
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
