#include "src/render/trace/facets.hpp"

#include <algorithm>
#include <map>

namespace scree::render {
namespace {

constexpr double crease_cosine = 0.87;  // about 30°

struct WeldedFace {
  std::array<Index, 3> corners;
  Vec3d normal;
  double twice_area;
};

/// A mesh whose equal points are merged, without triangles of zero area.
struct Welded {
  std::vector<Vec3d> points;
  std::vector<WeldedFace> faces;
  std::vector<std::vector<Index>> faces_at;  ///< the faces at each point
};

Welded weld(const Surface& surface) {
  Welded welded;
  std::map<std::array<double, 3>, Index> known;
  std::vector<Index> numbers;
  for (const Vec3d& point : surface.points) {
    const auto entered = known.try_emplace({point.x, point.y, point.z}, known.size());
    if (entered.second) welded.points.push_back(point);
    numbers.push_back(entered.first->second);
  }
  welded.faces_at.resize(welded.points.size());
  for (const auto& [a, b, c] : surface.triangles) {
    const Vec3d& corner = surface.points[a];
    const Vec3d across = cross(surface.points[b] - corner, surface.points[c] - corner);
    const double size = length(across);
    if (size == 0) continue;
    const WeldedFace face{{numbers[a], numbers[b], numbers[c]}, across / size, size};
    for (const Index point : face.corners)
      welded.faces_at[point].push_back(static_cast<Index>(welded.faces.size()));
    welded.faces.push_back(face);
  }
  return welded;
}

double angle_at(const Welded& welded, const WeldedFace& face, Index point) {
  const auto i = std::ranges::find(face.corners, point) - face.corners.begin();
  const auto side = [&](int ahead) {
    return welded.points[face.corners[(i + ahead) % 3]] - welded.points[point];
  };
  return std::atan2(face.twice_area, dot(side(1), side(2)));
}

/// The angle-weighted mean of the normals of the faces at `point`, on this side of any crease.
Vec3d smooth_normal(const Welded& welded, const WeldedFace& face, Index point) {
  Vec3d sum = face.normal * 1e-9;
  for (const Index each : welded.faces_at[point]) {
    const WeldedFace& other = welded.faces[each];
    const double cosine = dot(face.normal, other.normal);
    if (std::fabs(cosine) > crease_cosine)
      sum += other.normal * std::copysign(angle_at(welded, other, point), cosine);
  }
  return sum / length(sum);
}

bool is_crease(const Welded& welded, const WeldedFace& face, Index from, Index to) {
  const auto carries_on = [&](Index each) {
    const WeldedFace& other = welded.faces[each];
    return &other != &face && std::ranges::count(other.corners, to) > 0 &&
           std::fabs(dot(face.normal, other.normal)) > crease_cosine;
  };
  return std::ranges::none_of(welded.faces_at[from], carries_on);
}

}  // namespace

Surface triangles_of(const FormPart& part, std::int64_t sectors) {
  Surface surface = part.surface;
  if (part.shape.type != ShapeType::convex && part.shape.type != ShapeType::mesh) {
    Shape shape = part.shape;
    shape.first_point = 0;
    shape.point_count = static_cast<Index>(part.profile.size());
    surface = surface_of(shape, {.profiles = part.profile}, sectors);
  }
  for (Vec3d& point : surface.points) point = to_world(part.pose, point);
  return surface;
}

void add_facets(const Surface& surface, bool is_curved, Facets& to) {
  const Welded welded = weld(surface);
  for (const WeldedFace& face : welded.faces) {
    Facet& facet = to.facets.emplace_back();
    for (int i = 0; i < 3; ++i) {
      const Index point = face.corners[i];
      facet.corners[i] = to_float(welded.points[point]);
      facet.normals[i] = to_float(is_curved ? smooth_normal(welded, face, point) : face.normal);
      const Index next = face.corners[(i + 1) % 3];
      const Index last = face.corners[(i + 2) % 3];
      if (!is_crease(welded, face, next, last)) continue;
      const double side = length(welded.points[next] - welded.points[last]);
      facet.heights[i] = static_cast<float>(face.twice_area / side);
      to.creases.push_back({to_float(welded.points[next]), to_float(welded.points[last])});
    }
  }
}

}  // namespace scree::render
