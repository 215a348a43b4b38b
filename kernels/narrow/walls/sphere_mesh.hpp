// The contacts of a sphere with a mesh: one for each flat that its centre is over, and one for each
// exposed edge or vertex. The sphere belongs to the side of each triangle on which its centre lies.
#pragma once

#include "kernels/narrow/walls/contact_reduction.hpp"
#include "kernels/narrow/walls/mesh_queries.hpp"

namespace scree {

/// A contact of a sphere with a mesh, in the mesh's axes.
struct SphereMeshContact {
  Vec3d normal;  ///< towards the sphere's centre
  double gap;
  Index feature;
  Index triangle;
};

/// Whether a point is within `seam` of being over or under a triangle.
SCREE_INLINE bool is_over(const Mesh& mesh, const Triangle& triangle, const Vec3d& point,
                          double seam) {
  const Vec3d& a = mesh.vertices[triangle.corners[0]];
  const Vec3d& b = mesh.vertices[triangle.corners[1]];
  const Vec3d& c = mesh.vertices[triangle.corners[2]];
  const Vec3d sides[3] = {cross(triangle.normal, b - a), cross(triangle.normal, c - b),
                          cross(triangle.normal, a - c)};
  // How far it is inside each edge, times the edge's length.
  const Vec3d inside =
      Vec3d{dot(sides[0], point - a), dot(sides[1], point - b), dot(sides[2], point - c)} *
      with_sign_of(dot(sides[0], c - a), 1);
  if (inside.x > 0 && inside.y > 0 && inside.z > 0) return true;
  const auto is_clear = [&](double height, const Vec3d& side) {
    return height < 0 && square(height) > square(seam) * dot(side, side);
  };
  return !is_clear(inside.x, sides[0]) && !is_clear(inside.y, sides[1]) &&
         !is_clear(inside.z, sides[2]) && distance_beside(mesh, triangle, point) <= seam;
}

/// Finds the contacts whose gaps are at most `reach`. It returns them in batches, so that a small
/// stack serves for any number. Nearly always there is one batch.
class SphereMeshSearch {
 public:
  /// `centre` is in the mesh's axes.
  SCREE_INLINE SphereMeshSearch(const Mesh& mesh, const Vec3d& centre, double radius, double reach)
      : mesh_(mesh),
        radius_(radius),
        reach_(reach),
        search_{centre, radius * (1 + tie_tolerance) + reach} {}

  /// The next batch, which is valid until the next call.
  SCREE_NOINLINE Span<const SphereMeshContact> next_batch() {
    found_.count = 0;
    if (stage_ == Stage::flats && !collect_flats()) return batch();
    if (stage_ == Stage::edges && !collect_edges()) return batch();
    if (found_.count > 4) found_.reduce_points(OnSphere{radius_}, radius_);
    return batch();
  }

  [[nodiscard]] SCREE_INLINE bool is_done() const { return stage_ == Stage::done; }

 private:
  enum class Stage : std::uint8_t { flats, edges, done };

  struct OnSphere {
    double radius;
    SCREE_INLINE Vec3d operator()(const SphereMeshContact& contact) const {
      return contact.normal * -radius;
    }
  };

  [[nodiscard]] SCREE_INLINE Span<const SphereMeshContact> batch() const {
    return {found_.points, found_.count};
  }

  /// This and `collect_edges` return false if they stop because the batch is full.
  SCREE_INLINE bool collect_flats() {
    const Vec3d centre = search_.point;
    while (const Triangle* triangle = search_.next(mesh_)) {
      const double height = height_above(*triangle, centre);
      const double gap = std::fabs(height) - radius_;
      if (!(gap <= reach_)) continue;
      const Index side = height < 0 ? 1 : 0;
      has_edges_ = has_edges_ || triangle->sharp[side] != 0;
      if (flats_.has(mesh_, triangle->flat)) continue;
      const Vec3d normal = normal_on(*triangle, side);
      const double seam = seam_tolerance(*triangle, radius_);
      if (!is_over(mesh_, *triangle, centre, seam) &&
          !is_beyond_concave_edge(mesh_, *triangle, centre,
                                  {normal * -radius_, sideways_range(gap, reach_), 0}, seam))
        continue;
      const Index number = number_of(mesh_, *triangle);
      flats_.add(number, true);
      if (found_.add({normal, gap, hash_ids(triangle->flat, 1), number}, OnSphere{radius_},
                     radius_))
        return false;
    }
    stage_ = has_edges_ ? Stage::edges : Stage::done;
    search_.rewind();
    return true;
  }

  SCREE_INLINE bool collect_edges() {
    for (;; ++edge_) {
      if (edge_ == 3) {
        triangle_ = search_.next(mesh_);
        if (triangle_ == nullptr) break;
        edge_ = 0;
      }
      if (!is_sharp(*triangle_, edge_) || !collect_edge(*triangle_, {*triangle_, edge_})) continue;
      ++edge_;
      return false;
    }
    stage_ = Stage::done;
    return true;
  }

  [[nodiscard]] SCREE_INLINE bool is_sharp(const Triangle& triangle, Index edge) const {
    return (triangle.sharp[side_of(triangle, search_.point)] >> edge & 1U) != 0;
  }

  /// Returns whether the batch is full.
  SCREE_NOINLINE bool collect_edge(const Triangle& triangle, const MeshEdge& edge) {
    const Vec3d& centre = search_.point;
    const Vec3d nearest =
        nearest_between(mesh_.vertices[edge.first] - centre, mesh_.vertices[edge.second] - centre);
    if (dot(nearest, nearest) > square(radius_ + reach_) ||
        flats_.shield(mesh_, edge, centre, radius_))
      return false;
    const Proximity way = direction_and_length(-nearest, triangle.normal);
    return is_exposed(triangle, edge, centre + nearest, way.normal) &&
           found_.add({way.normal, way.distance - radius_, hash_ids(edge.feature(), 0),
                       number_of(mesh_, triangle)},
                      OnSphere{radius_}, radius_);
  }

  /// Whether the mesh falls away all round a point of the edge, and no earlier triangle has
  /// reported that edge. Otherwise something else is nearer, and the sphere would only catch on a
  /// contact here.
  [[nodiscard]] SCREE_INLINE bool is_exposed(const Triangle& triangle, const MeshEdge& edge,
                                             const Vec3d& point, const Vec3d& normal) const {
    constexpr double slope = 1e-6;
    if (rises(mesh_, triangle, point, normal, slope, radius_)) return false;
    TriangleSearch search = search_through(triangle, point, radius_);
    while (const Triangle* other = next_through(mesh_, search)) {
      if (rises(mesh_, *other, point, normal, slope, radius_)) return false;
      for (Index k = 0; k < 3 && other < &triangle; ++k) {
        const MeshEdge own(*other, k);
        if (own.first == edge.first && own.second == edge.second && is_sharp(*other, k))
          return false;
      }
    }
    return true;
  }

  const Mesh& mesh_;
  double radius_;
  double reach_;
  TriangleSearch search_;
  Stage stage_ = Stage::flats;
  bool has_edges_ = false;
  Index edge_ = 3;  ///< the next edge of `triangle_` to test
  const Triangle* triangle_ = nullptr;
  VisitedFlats flats_;
  WallPointBuffer<SphereMeshContact, 12> found_;
};

/// Calls `visit(SphereMeshContact)` for each contact whose gap is at most `reach`.
template <class Visit>
SCREE_INLINE void visit_sphere_on_mesh(const Mesh& mesh, const Vec3d& centre, double radius,
                                       double reach, Visit&& visit) {
  SphereMeshSearch search(mesh, centre, radius, reach);
  while (!search.is_done()) {
    const Span<const SphereMeshContact> batch = search.next_batch();
    for (Index i = 0; i < batch.size; ++i) visit(batch[i]);
  }
}

}  // namespace scree
