#include "src/scene/shapes/hull_build.hpp"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "src/scene/shapes/polygon_area.hpp"

namespace scree {
namespace {

/// The corners of a face, as indices of points.
using Loop = std::vector<Index>;

std::vector<Vec3d> points_of(const Loop& loop, std::span<const Vec3d> points) {
  std::vector<Vec3d> corners;
  corners.reserve(loop.size());
  for (const Index corner : loop) corners.push_back(points[corner]);
  return corners;
}

/// The points, centred and scaled to unit size so that Qhull's tolerances are relative. Empty if
/// all coincide.
std::vector<coordT> unit_coordinates(std::span<const Vec3d> points) {
  Box box;
  for (const Vec3d& point : points) box = combine(box, {point, point});
  const double size = length(box.high - box.low);
  std::vector<coordT> coordinates;
  if (size == 0) return coordinates;
  for (const Vec3d& point : points) {
    const Vec3d unit = (point - (box.low + box.high) / 2.0) / size;
    coordinates.insert(coordinates.end(), {unit.x, unit.y, unit.z});
  }
  return coordinates;
}

/// One run of Qhull. Errors are taken from its status, and its messages are discarded.
class Qhull {
 public:
  explicit Qhull(std::span<const Vec3d> points)
      : points_(points), coordinates_(unit_coordinates(points)) {
    qh_zero(qh_.get(), messages_.get());
    std::string command = "qhull C-1e-6";
    has_failed_ =
        qh_new_qhull(qh_.get(), 3, static_cast<int>(coordinates_.size() / 3), coordinates_.data(),
                     False, command.data(), nullptr, messages_.get()) != 0;
  }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int blocks = 0;
    int bytes = 0;
    qh_freeqhull(qh_.get(), False);
    qh_memfreeshort(qh_.get(), &blocks, &bytes);
  }

  /// The faces, sorted so that their order does not depend on how Qhull found them.
  [[nodiscard]] std::vector<Loop> faces() const {
    std::vector<Loop> loops;
    if (has_failed_) return loops;
    for (facetT* facet = qh_->facet_list; facet != nullptr && facet->next != nullptr;
         facet = facet->next) {
      loops.push_back(loop_of(facet));
    }
    std::ranges::sort(loops);
    return loops;
  }

 private:
  [[nodiscard]] Loop loop_of(facetT* facet) const {
    setT* vertices = qh_facet3vertex(qh_.get(), facet);
    Loop loop(qh_setsize(qh_.get(), vertices));
    for (std::size_t i = 0; i < loop.size(); ++i) {
      loop[i] = qh_pointid(qh_.get(), static_cast<vertexT*>(SETelem_(vertices, i))->point);
    }
    qh_settempfree(qh_.get(), &vertices);
    const Vec3d outwards{facet->normal[0], facet->normal[1], facet->normal[2]};
    if (dot(area_vector(points_of(loop, points_)), outwards) < 0) std::ranges::reverse(loop);
    std::rotate(loop.begin(), std::ranges::min_element(loop), loop.end());
    return loop;
  }

  std::span<const Vec3d> points_;
  std::vector<coordT> coordinates_;
  std::unique_ptr<FILE, int (*)(FILE*)> messages_{std::fopen("/dev/null", "we"), std::fclose};
  std::unique_ptr<qhT> qh_ = std::make_unique<qhT>();
  bool has_failed_ = false;
};

void add_face(const Loop& loop, HostGeometry& geometry) {
  const std::vector<Vec3d> corners = points_of(loop, geometry.vertices);
  const Vec3d area = area_vector(corners);
  HullFace face{area / length(area), -infinity, static_cast<Index>(geometry.corners.size()),
                static_cast<Index>(loop.size())};
  for (const Vec3d& corner : corners) face.offset = max(face.offset, dot(face.normal, corner));
  geometry.faces.push_back(face);
  geometry.corners.insert(geometry.corners.end(), loop.begin(), loop.end());
}

}  // namespace

std::optional<BodyShape> add_hull(std::span<const Vec3d> points, HostGeometry& geometry) {
  if (points.size() < 4) return std::nullopt;
  std::vector<Loop> faces = Qhull(points).faces();
  if (faces.size() < 4) return std::nullopt;

  std::map<Index, Index> vertex_of_point;
  Vec3d sum;
  for (const Loop& face : faces) {
    for (const Index point : face) {
      if (vertex_of_point.emplace(point, 0).second) sum += points[point];
    }
  }
  const Vec3d middle = sum / static_cast<double>(vertex_of_point.size());
  Shape shape{.type = ShapeType::convex,
              .first_point = static_cast<Index>(geometry.vertices.size()),
              .point_count = static_cast<Index>(vertex_of_point.size()),
              .first_face = static_cast<Index>(geometry.faces.size()),
              .face_count = static_cast<Index>(faces.size()),
              .bound = 0};
  for (auto& [point, vertex] : vertex_of_point) {
    vertex = static_cast<Index>(geometry.vertices.size());
    geometry.vertices.push_back(points[point] - middle);
    shape.bound = max(shape.bound, length(geometry.vertices.back()));
  }
  for (Loop& face : faces) {
    for (Index& corner : face) corner = vertex_of_point[corner];
    add_face(face, geometry);
  }
  return BodyShape{shape, {middle}};
}

}  // namespace scree
