#include "src/scene/shapes/mesh_flats.hpp"

#include <algorithm>

#include "src/scene/shapes/mesh_neighbours.hpp"

namespace scree {
namespace {

/// The plane that fits some triangles. Rounding can tilt a sliver badly, but in a sum of area
/// vectors the errors of inner edges cancel.
class PlaneFit {
 public:
  PlaneFit(const Mesh& mesh, const Triangle& first)
      : mesh_(mesh), origin_(mesh.vertices[first.corners[0]]) {
    add(first);
  }

  void add(const Triangle& triangle) {
    const Vec3d area = area_of(mesh_, triangle);
    areas_ += dot(area, areas_) < 0 ? -area : area;
    for (const Index corner : triangle.corners)
      moment_ += (mesh_.vertices[corner] - origin_) * length(area);
    weight_ += 3 * length(area);
    normal_ = areas_ / length(areas_);
  }

  /// The greatest distance of a corner from the plane.
  [[nodiscard]] double misfit(const Triangle& triangle) const {
    double most = 0;
    for (const Index corner : triangle.corners)
      most = max(most, std::fabs(dot(normal_, mesh_.vertices[corner] - centre())));
    return most;
  }

  void give_to(Triangle& triangle) const {
    triangle.normal = normal_;
    triangle.offset = dot(normal_, centre());
  }

  static Vec3d area_of(const Mesh& mesh, const Triangle& triangle) {
    const Vec3d& first = mesh.vertices[triangle.corners[0]];
    return cross(mesh.vertices[triangle.corners[1]] - first,
                 mesh.vertices[triangle.corners[2]] - first);
  }

 private:
  [[nodiscard]] Vec3d centre() const { return origin_ + moment_ / weight_; }

  const Mesh& mesh_;
  Vec3d origin_;
  Vec3d areas_;
  Vec3d moment_;
  double weight_ = 0;
  Vec3d normal_;
};

/// Flood fill: adds to the seed's flat every unassigned triangle that adjoins it and fits its
/// plane.
void grow_flat(const Mesh& mesh, Span<Triangle> triangles, const Neighbours& neighbours, Index seed,
               double rounding) {
  PlaneFit plane(mesh, triangles[seed]);
  std::vector<Index> members{seed};
  for (std::size_t done = 0; done < members.size(); ++done) {
    for (Index edge = 0; edge < 3; ++edge) {
      for (const Index other : neighbours.at(members[done], edge)) {
        if (triangles[other].flat != no_index || plane.misfit(triangles[other]) > rounding)
          continue;
        triangles[other].flat = triangles[seed].flat;
        plane.add(triangles[other]);
        members.push_back(other);
      }
    }
  }
  double plane_tolerance = rounding;
  for (const Index member : members)
    plane_tolerance = max(plane_tolerance, plane.misfit(triangles[member]));
  for (const Index member : members) {
    plane.give_to(triangles[member]);
    triangles[member].plane_tolerance = static_cast<float>(plane_tolerance);
  }
}

void mark_edge(const Mesh& mesh, const Neighbours& neighbours, Index index, Index edge,
               Triangle& triangle) {
  const Vec3d& start = mesh.vertices[triangle.corners[edge]];
  Vec3d along = mesh.vertices[triangle.corners[next_corner(edge)]] - start;
  along = along / length(along);
  const auto away = [&](Index vertex) {
    return tangential_part(mesh.vertices[vertex] - start, along);
  };
  const Vec3d inwards = away(triangle.corners[next_corner(next_corner(edge))]);

  bool is_covered[2] = {};
  double tightest[2] = {-infinity, -infinity};
  for (const Index other : neighbours.at(index, edge)) {
    for (const Index vertex : mesh.triangles[other].corners) {
      if (vertex == triangle.corners[edge] || vertex == triangle.corners[next_corner(edge)])
        continue;
      const Vec3d wing = away(vertex);
      const bool is_level = mesh.triangles[other].flat == triangle.flat;
      if (is_level && dot(wing, inwards) < 0) is_covered[0] = is_covered[1] = true;
      const double height = height_above(triangle, mesh.vertices[vertex]);
      if (is_level || std::fabs(height) <= 2 * triangle.plane_tolerance) continue;
      const auto side = static_cast<int>(height <= 0);
      is_covered[side] = true;
      const double tightness = dot(wing, inwards) / length(wing);
      if (std::fabs(height) > smooth_angle * length(wing) && tightness > tightest[side]) {
        tightest[side] = tightness;
        triangle.wings[side][edge] = vertex;
      }
    }
  }
  // A neighbour that only touches the middle of an edge may not cover all of it, so such an edge
  // stays sharp and the kernels test it.
  for (int side = 0; side < 2; ++side) {
    if (!is_covered[side] || !neighbours.is_shared(index, edge)) triangle.sharp[side] |= 1U << edge;
  }
}

}  // namespace

void find_flats(const Mesh& mesh, Span<Triangle> triangles, double rounding) {
  // Large triangles seed the flats first, since their planes are the most accurate.
  std::vector<std::pair<double, Index>> seeds;
  seeds.reserve(triangles.size);
  for (Index t = 0; t < triangles.size; ++t) {
    PlaneFit(mesh, triangles[t]).give_to(triangles[t]);
    triangles[t].flat = no_index;
    seeds.emplace_back(-length(PlaneFit::area_of(mesh, triangles[t])), t);
  }
  std::sort(seeds.begin(), seeds.end());

  const Neighbours neighbours(mesh, rounding);
  Index flats = 0;
  for (const auto& seed : seeds) {
    if (triangles[seed.second].flat != no_index) continue;
    triangles[seed.second].flat = flats++;
    grow_flat(mesh, triangles, neighbours, seed.second, rounding);
  }
  for (Index t = 0; t < triangles.size; ++t) {
    for (Index edge = 0; edge < 3; ++edge) mark_edge(mesh, neighbours, t, edge, triangles[t]);
  }
}

}  // namespace scree
