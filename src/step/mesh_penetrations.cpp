#include "src/step/mesh_penetrations.hpp"

#include <algorithm>
#include <set>

#include "kernels/narrow/collision_pair.hpp"
#include "src/scene/shapes/mesh_crossings.hpp"
#include "src/step/named_pairs.hpp"

namespace scree {
namespace {

class PenetrationTests {
 public:
  PenetrationTests(const Periodicity& periodicity, const Geometry& geometry)
      : periodicity_(periodicity), geometry_(geometry) {}

  [[nodiscard]] bool holds(const SharedShape& part, const Vec3d& point) const {
    return part.shape.thickness > 0 &&
           encloses(mesh_of(geometry_, part.shape), within(part, point));
  }

  /// Whether two shapes interpenetrate. `a` must not be a wall.
  [[nodiscard]] bool interpenetrate(const SharedShape& a, const SharedShape& b) const {
    if (is_solid(a.shape)) return holds(b, a.pose.position);
    if (is_solid(b.shape)) return holds(a, b.pose.position);
    return b.shape.type == ShapeType::mesh && cuts(a, b);
  }

 private:
  [[nodiscard]] Vec3d within(const SharedShape& part, const Vec3d& point) const {
    return rotate(inverse(part.pose.orientation), -offset_of(periodicity_, part, point));
  }

  /// Whether an edge of one mesh passes through a triangle of the other, with both ends clear of
  /// it.
  [[nodiscard]] bool cuts(const SharedShape& a, const SharedShape& b) const {
    const Pose in_b{within(b, a.pose.position), inverse(b.pose.orientation) * a.pose.orientation};
    const double clear = 1e-4 * min(a.shape.bound, b.shape.bound);
    const Mesh own = mesh_of(geometry_, a.shape);
    for (Index i = 0; i < 3 * own.triangles.size; ++i) {
      const auto corner = [&](Index k) {
        return to_world(in_b, own.vertices[own.triangles[i / 3].corners[k % 3]]);
      };
      const Vec3d along = corner(i + 1) - corner(i);
      for (const Crossing& crossing : crossings_of(mesh_of(geometry_, b.shape), corner(i), along)) {
        const double rise = std::fabs(dot(along, crossing.triangle->normal));
        if (min(crossing.where, 1 - crossing.where) * rise > clear) return true;
      }
    }
    return false;
  }

  Periodicity periodicity_;
  Geometry geometry_;
};

}  // namespace

MeshPenetrations combine(const MeshPenetrations& a, const MeshPenetrations& b) {
  const MeshPenetrations& first = std::pair(a.mesh, a.other) < std::pair(b.mesh, b.other) ? a : b;
  return {a.count + b.count, first.mesh, first.other};
}

MeshPenetrations find_mesh_penetrations(const Model& model, const Interactions& interactions,
                                        const NamedBodies& named, std::span<const Grain> grains,
                                        std::span<const TouchingPair> touching) {
  const SharedBodies shared = named.on_host();
  const PenetrationTests tests(model.scene.periodicity, shared.geometry);
  const auto group_of = [&](Index shape) { return shared.bodies[shared.shapes[shape].body].group; };
  MeshPenetrations penetrations;
  for (const Grain& grain : grains) {
    visit_leaves_near(model.scene.periodicity, shared.bvh, grain.position, {}, [&](Index shape) {
      if (interactions.can_collide(grain.group, group_of(shape)) &&
          tests.holds(shared.shapes[shape], grain.position))
        penetrations = combine(penetrations, {1, group_of(shape), grain.group});
    });
  }

  std::set<std::pair<Index, Index>> known;
  for (const TouchingPair& pair : touching) {
    if (pair.gap < 0) known.emplace(pair.group_a, pair.group_b);
  }
  for (const auto [a, b] : find_named_pairs(interactions, named)) {
    const std::pair<Index, Index> groups = std::minmax({group_of(a), group_of(b)});
    if (known.contains(groups) || !tests.interpenetrate(shared.shapes[a], shared.shapes[b]))
      continue;
    known.insert(groups);
    const bool is_b = shared.shapes[b].shape.type == ShapeType::mesh;
    penetrations = combine(penetrations, {1, group_of(is_b ? b : a), group_of(is_b ? a : b)});
  }
  return penetrations;
}

}  // namespace scree
