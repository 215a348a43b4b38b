// The contact points of a free mesh with any other shape.
#pragma once

#include "kernels/narrow/meshes/mesh_pair.hpp"
#include "kernels/narrow/walls/solid_and_wall.hpp"

namespace scree {

/// Collects the corners that are within reach of a plane. The mesh's origin is at `height` above
/// it.
SCREE_NOINLINE void collide_mesh_and_plane(WallQuery& query, const PlacedMesh& placed,
                                           const Vec3d& normal, double height, Index feature) {
  const Vec3d up = placed.axes * normal * placed.scale;
  const auto is_low = [&](const MeshBvhNode& node) {
    const Vec3d least = lowest(scale(node.box.low, up), scale(node.box.high, up));
    return height + least.x + least.y + least.z <= query.reach;
  };
  visit_triangles(placed.mesh, is_low, [&](const Triangle& triangle) {
    for (Index k = 0; k < 3; ++k) {
      if (!has_bit(triangle.own_corners, k)) continue;
      const Vec3d corner = placed.vertex(triangle.corners[k]);
      collect(query, {normal, height + dot(normal, corner), corner,
                      hash_ids(triangle.corners[k], feature)});
    }
  });
}

/// Collides a mesh with the five planes of a tank. Returns false, and does nothing, unless the mesh
/// is inside and its bounding box is below the rim.
SCREE_NOINLINE bool collide_mesh_within_tank(WallQuery& query, const PlacedMesh& placed,
                                             const Vec3d& tank) {
  const Box& box = placed.mesh.nodes[0].box;
  const double top = dot(magnitudes(placed.axes * Vec3d{0, 0, 1}), box.high) * placed.scale;
  if (query.origin.z + top > tank.z || !is_deep_in_tank(tank, query.origin, 0)) return false;
  // A mesh that surrounds the tank, such as a cradle, has its origin inside too, but no corner.
  bool is_within = false;
  for (Index i = 0; i < placed.mesh.triangles.size && !is_within; ++i) {
    const Vec3d corner = placed.vertex(placed.mesh.triangles[i].corners[0]);
    is_within = is_deep_in_tank(tank, query.origin + corner, 0.05 * query.size);
  }
  if (!is_within) return false;
  for (Index face = 0; face < 5; ++face) {
    const Vec3d inwards = tank_inwards(face);
    collide_mesh_and_plane(query, placed, inwards,
                           dot(inwards, query.origin) - tank_offset(tank, face), face);
  }
  return true;
}

/// Adds the contact points of the free mesh `a` with a wall or another free mesh `b`. `a` is at the
/// query's frame, and `b` is at `position` and not at that of its pose.
SCREE_NOINLINE void collide_mesh_and_surface(const Geometry& geometry, const PlacedShape& a,
                                             const PlacedShape& b, const Vec3d& position,
                                             double reach, WallQuery& query,
                                             ContactPoints& points) {
  begin_query(position, reach, min(a.bound(), b.bound()), true, points, query);
  const PlacedMesh own{mesh_of(geometry, a.shape),
                       {},
                       axes_of(inverse(b.pose.orientation) * a.pose.orientation),
                       a.scale,
                       a.shape.thickness * a.scale};
  const bool is_tank = b.shape.type == ShapeType::tank;
  if (b.shape.type == ShapeType::plane) {
    collide_mesh_and_plane(query, own, b.shape.normal, dot(b.shape.normal, query.origin), 0);
  } else if (!is_tank || !collide_mesh_within_tank(query, own, b.shape.size)) {
    const PlacedMesh other{
        .mesh = is_tank ? tank_as_mesh(b.shape.size, query.tank) : mesh_of(geometry, b.shape),
        .centre = -query.origin,
        .scale = b.scale,
        .thickness = b.shape.thickness * b.scale};
    MeshPair(query, own, other).collide();
  }
  end_query(b.shape, query);
}

/// Collides a solid with a free mesh as with a fixed one, after dividing all lengths by the mesh's
/// scale.
SCREE_NOINLINE void collide_solid_and_free_mesh(const Geometry& geometry, const PlacedShape& solid,
                                                const PlacedShape& mesh, const Vec3d& travel,
                                                double reach, WallQuery& query,
                                                ContactPoints& points) {
  const double shrink = 1 / mesh.scale;
  place_solid(geometry, solid.shape, solid.scale * shrink,
              {solid.pose.position * shrink, solid.pose.orientation}, mesh.pose.orientation, query);
  collide_passing_wall<ShapeBucket::faceted_wall>(
      {}, geometry, solid.shape, {mesh.shape, {mesh.pose.position * shrink, mesh.pose.orientation}},
      {}, travel * shrink, reach * shrink, query, points);
  for (Index k = 0; k < points.stored(); ++k) {
    points.room[k].gap *= mesh.scale;
    points.room[k].point = points.room[k].point * mesh.scale;
  }
}

/// Finds the contact points of two shapes, of which at least one is a free mesh and `a` is not a
/// wall. `travel` is the displacement of a relative to b in the step. Their positions and the
/// points are relative to `origin`, a point of the cell. `points` must be empty at first.
SCREE_NOINLINE void collide_free_mesh(const Periodicity& periodicity, const Geometry& geometry,
                                      const PlacedShape& a, const PlacedShape& b,
                                      const Vec3d& origin, const Vec3d& travel, double reach,
                                      WallQuery& query, ContactPoints& points) {
  if (is_solid(a.shape))
    return collide_solid_and_free_mesh(geometry, a, b, travel, reach, query, points);
  if (is_solid(b.shape)) {
    collide_solid_and_free_mesh(geometry, b, a, -travel, reach, query, points);
    for (Index k = 0; k < points.stored(); ++k) {
      ContactPoint& point = points.room[k];
      point = {-point.normal, point.gap, point.point_on_b(), point.feature};
    }
    return;
  }
  query.frame = {a.pose.position, b.pose.orientation};
  const Periodicity of_b = b.shape.is_free ? Periodicity{} : periodicity;
  const Vec3d path = b.shape.type == ShapeType::plane ? Vec3d{} : travel;
  collide_with_advancement(path, min(a.bound(), b.bound()), false, points, [&](const Vec3d& moved) {
    collide_images(of_b, origin + moved, a.pose.position, a.bound() + reach, points,
                   [&](const Vec3d& shift) {
                     collide_mesh_and_surface(geometry, a, b, b.pose.position - moved - shift,
                                              reach, query, points);
                   });
    if (b.bound() < a.bound()) leave_points_behind(moved, points);
  });
}

}  // namespace scree
