// A solid against the rims and ridges of a mesh, and against a whole mesh.
#pragma once

#include "kernels/narrow/walls/mesh_flats.hpp"
#include "kernels/narrow/walls/sphere_mesh.hpp"

namespace scree {

/// Whether the mesh falls away all round a point on the edge of `triangle`. If not, something else
/// is nearer to the solid, which would only catch on a contact here. A solid rests on several
/// points, which are never exactly level, so a slight rise is allowed.
SCREE_NOINLINE bool is_exposed(const Mesh& mesh, const Triangle& triangle, const Vec3d& point,
                               const Vec3d& normal, double bound) {
  TriangleSearch search = search_through(triangle, point, bound);
  while (const Triangle* other = next_through(mesh, search)) {
    if (rises(mesh, *other, point, normal, smooth_angle, bound)) return false;
  }
  return true;
}

/// Collects the solid's points on an edge of `triangle`, which must be the one that was placed
/// last. `found` is their separation.
SCREE_NOINLINE void collect_mesh_edge(WallQuery& query, const Mesh& mesh, const Triangle& triangle,
                                      const Separation& found, Index feature) {
  const double bound = query.solid.bound;
  const Vec3d point = query.origin + swapped(found).point;
  if (!rises(mesh, triangle, point, found.normal, smooth_angle, bound) &&
      is_exposed(mesh, triangle, point, found.normal, bound)) {
    collect_edge(query, found, feature, number_of(mesh, triangle));
    return;
  }
  if (!has_sunk_in(query, found)) return;

  ExitNormal exit_normal;
  TriangleSearch search = search_through(triangle, point, bound);
  while (const Triangle* face = next_through(mesh, search)) {
    for (Index side = 0; side < 2; ++side) {
      const Vec3d normal = normal_on(*face, side);
      if (exit_normal.prefers(normal, found) && is_exposed(mesh, triangle, point, normal, bound))
        exit_normal.take(normal, found);
    }
  }
  exit_normal.collect_in(query, found, feature, number_of(mesh, triangle));
}

/// False only if a ball about `point`, relative to the solid's centre, is out of the solid's reach.
SCREE_NOINLINE bool may_reach(const WallQuery& query, const Vec3d& point, double radius) {
  const ConvexShape& solid = query.solid;
  const double distance = with_solid(
      solid.type, [&](auto type) { return type.nearest(solid, solid.axes * point).distance; });
  return distance <= radius + query.reach + edge_tolerance(query.size);
}

/// The bounding box of the BVH's leaves within reach. The bounding box of a large, tilted solid
/// would hold all the triangles.
SCREE_NOINLINE Box box_in_reach(const WallQuery& query, const Mesh& mesh) {
  Box box;
  const auto is_near = [&](const MeshBvhNode& node) {
    const bool is_in_reach = may_reach(query, (node.box.low + node.box.high) * 0.5 - query.origin,
                                       length(node.box.high - node.box.low) / 2);
    if (is_in_reach && node.count > 0) box = combine(box, node.box);
    return is_in_reach;
  };
  visit_triangles(mesh, is_near, [](const Triangle& /*triangle*/) {});
  return box;
}

SCREE_INLINE void collide_edges(WallQuery& query, const Mesh& mesh, TriangleSearch& search) {
  while (const Triangle* triangle = search.next(mesh)) {
    const Index sharp = triangle->sharp[side_of(*triangle, query.origin)];
    for (Index k = 0; k < 3; ++k) {
      if ((sharp >> k & 1U) == 0) continue;
      const MeshEdge edge(*triangle, k);
      const Vec3d start = mesh.vertices[edge.first] - query.origin;
      const Vec3d end = mesh.vertices[edge.second] - query.origin;
      if (length(nearest_between(start, end)) > search.radius ||
          query.flats.shield(mesh, edge, query.origin, query.solid.bound))
        continue;
      if (query.waiting.is_of_free_mesh &&
          !may_reach(query, (start + end) * 0.5, length(end - start) / 2))
        continue;

      place_edge_near(query, start, end);
      const Separation found = edge_separation(query, query.reach);
      if (found.distance <= query.reach)
        collect_mesh_edge(query, mesh, *triangle, found, edge.feature());
    }
  }
}

SCREE_NOINLINE void collide_sphere_and_mesh(WallQuery& query, const Mesh& mesh) {
  const double radius = query.solid.margin;
  visit_sphere_on_mesh(
      mesh, query.origin, radius, query.reach, [&](const SphereMeshContact& found) {
        collect(query,
                {found.normal, found.gap, found.normal * -radius, found.feature, found.triangle});
      });
}

SCREE_INLINE void collide_mesh(WallQuery& query, const Mesh& mesh) {
  if (query.solid.type == ShapeType::sphere) return collide_sphere_and_mesh(query, mesh);
  query.flats.count = 0;
  TriangleSearch search = search_around(query);
  if (query.waiting.is_of_free_mesh && 4 * query.solid.bound > longest_side(mesh.nodes[0].box)) {
    const Box near = box_in_reach(query, mesh);
    if (is_empty(near) || !intersect(near, search.box)) return;
    search.box = {highest(near.low, search.box.low), lowest(near.high, search.box.high)};
  }
  if (!collide_flats(query, mesh, search)) return;
  search.rewind();
  collide_edges(query, mesh, search);
}

}  // namespace scree
