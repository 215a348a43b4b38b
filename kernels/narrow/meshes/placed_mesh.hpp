// A mesh that is rotated, translated and scaled into a frame near the contact.
#pragma once

#include "kernels/narrow/walls/mesh_queries.hpp"

namespace scree {

SCREE_INLINE bool has_bit(std::uint8_t bits, Index k) { return (bits >> k & 1U) != 0; }

struct PlacedMesh {
  Mesh mesh;
  Vec3d centre;                                  ///< where its origin is
  Tensor axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  ///< its local axes, as rows
  double scale = 1;
  double thickness = 0;  ///< after scaling; 0 for an open mesh, which has two sides

  [[nodiscard]] SCREE_INLINE bool is_closed() const { return thickness > 0; }
  [[nodiscard]] SCREE_INLINE Index side_count() const { return is_closed() ? 1 : 2; }

  [[nodiscard]] SCREE_INLINE Vec3d to_own(const Vec3d& point) const {
    return axes * (point - centre) * (1 / scale);
  }
  [[nodiscard]] SCREE_INLINE Vec3d from_own(const Vec3d& point) const {
    return centre + from_axes(axes, point) * scale;
  }
  [[nodiscard]] SCREE_INLINE Vec3d vertex(Index number) const {
    return from_own(mesh.vertices[number]);
  }
  [[nodiscard]] SCREE_INLINE Vec3d normal(const Triangle& triangle, Index side) const {
    return from_axes(axes, normal_on(triangle, side));
  }

  /// A mask with bit k set if the triangle owns its edge k and that edge can be touched.
  [[nodiscard]] SCREE_INLINE std::uint8_t edges_of(const Triangle& triangle) const {
    return is_closed() ? triangle.own_edges & triangle.sharp[0] : triangle.own_edges;
  }

  /// A search for the triangles that may come within `range` of a point.
  [[nodiscard]] SCREE_INLINE TriangleSearch search(const Vec3d& point, double range) const {
    return {to_own(point), range / scale};
  }
};

}  // namespace scree
