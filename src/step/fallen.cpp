#include "src/step/fallen.hpp"

#include <algorithm>

namespace scree {
namespace {

bool can_fall(const BodyTable& body, const Vec3d& down) {
  const auto is_open = [&](int axis) { return down[axis] != 0 && !body.motion->offset[axis]; };
  return !body.motion || is_open(0) || is_open(1) || is_open(2);
}

/// The greatest depth along `down` of the walls' bounding spheres and the sinks' boxes.
double depth_of_world(const Model& model, const NamedBodies& named, const Vec3d& down) {
  double depth = -infinity;
  for (const NamedBody& body : named.all()) {
    if (can_fall(body.table(), down) || body.table().shapes.empty()) continue;
    depth = max(depth, dot(body.pose().position, down) + body.extent());
  }
  for (const SinkTable& sink : model.scene.sinks) {
    const Box box = Volume(sink.region).bounds();
    depth = max(depth, dot(highest(scale(box.low, down), scale(box.high, down)), Vec3d{1, 1, 1}));
  }
  return depth == -infinity ? infinity : depth;
}

/// The groups of the planes that face up.
std::vector<Index> list_floors(const SharedBodies& shared, const Vec3d& down) {
  std::vector<Index> floors;
  for (Index i = 0; i < shared.shapes.size; ++i) {
    const SharedShape& part = shared.shapes[i];
    if (part.shape.type != ShapeType::plane) continue;
    if (dot(rotate(part.pose.orientation, part.shape.normal), down) < -1e-9)
      floors.push_back(shared.bodies[part.body].group);
  }
  return floors;
}

}  // namespace

FallenBodies find_fallen(const Model& model, const Interactions& interactions,
                         const NamedBodies& named, std::span<const Grain> own_grains,
                         const Communicator& ranks) {
  const Scene& scene = model.scene;
  Vec3d down = scene.gravity;
  for (int axis = 0; axis < 3; ++axis)
    down[axis] = scene.periodicity.repeats(axis) ? 0 : down[axis];
  if (down == Vec3d{}) return {};
  down = down / length(down);

  std::vector<double> depths(scene.group_count(), depth_of_world(model, named, down));
  const std::vector<Index> floors = list_floors(named.on_host(), down);
  for (Index group = 0; group < depths.size(); ++group) {
    const auto holds = [&](Index floor) { return interactions.can_collide(group, floor); };
    if (!interactions.is_active(group) || std::ranges::any_of(floors, holds))
      depths[group] = infinity;
  }
  for (const JointTable& joint : scene.joints) {
    for (const Index body : joint.bodies) {
      // It may hang from its joint.
      if (body != no_index) depths[scene.grains.size() + body] = infinity;
    }
  }
  FallenBodies fallen;
  const auto check = [&](BodyId id, Index group, const Vec3d& at, double size,
                         const Vec3d& velocity) {
    if (dot(at, down) - size > depths[group] && dot(velocity, down) > 0) {
      fallen = combine(fallen, {1, id, group});
    }
  };
  for (const Grain& grain : own_grains) {
    check(grain.id, grain.group, grain.position, grain.radius, grain.velocity);
  }
  for (Index place = 0; place < named.all().size(); ++place) {
    const NamedBody& body = named.all()[place];
    if (!named.mechanisms().is_at_home(place) || !can_fall(body.table(), down)) continue;
    const BodyReport now = body.report();
    check(now.id, static_cast<Index>(scene.grains.size()) + body.number(), now.pose.position,
          body.extent(), now.velocity);
  }
  return ranks.reduce(fallen);
}

}  // namespace scree
