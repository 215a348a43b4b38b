#include "src/step/named_bodies.hpp"

#include "kernels/detect/shape_tree.hpp"

namespace scree {

NamedBodies::NamedBodies(const Workplace& workplace, const Model& model, Readings at_start)
    : device_(workplace.device),
      scene_(model.scene),
      min_radius_(model.min_radius),
      mechanisms_(model.scene, workplace.ranks),
      device_geometry_(
          model.scene.geometry.as<Array>([&](const auto& list) { return Array(device_, list); })) {
  for (Index number = 0; number < scene_.bodies.size(); ++number) {
    bodies_.emplace_back(model, number, at_start);
  }
  for (const Linkage& linkage : mechanisms_.all()) {
    double mass = 0;
    for (const Index i : linkage.bodies) mass += scene_.bodies[i].mass.mass;
    for (const Index i : linkage.bodies) bodies_[i].carry(mass);
  }
}

void NamedBodies::share(const Rules& rules) {
  shared_bodies_.clear();
  shared_shapes_.clear();
  for (const NamedBody& body : bodies_) {
    const auto number = static_cast<Index>(shared_bodies_.size());
    shared_bodies_.push_back(body.shared(rules));
    for (const BodyShape& part : body.table().shapes) {
      shared_shapes_.push_back({part.shape, body.pose() * part.pose, number});
    }
  }
  tree_ = build_shape_tree(rules.step, host_span(shared_bodies_), host_span(shared_shapes_));
  device_tree_ = Array<ShapeNode>(device_, tree_);
  device_bodies_ = Array<SharedBody>(device_, shared_bodies_);
  device_shapes_ = Array<SharedShape>(device_, shared_shapes_);
}

void NamedBodies::advance(const Interactions& interactions, std::vector<StepImpulses> impulses) {
  // Its joints would come apart unless a whole mechanism takes the same share.
  for (const Linkage& linkage : mechanisms_.all()) {
    double of_closing = 1;
    double of_push = 1;
    for (const Index i : linkage.bodies) {
      const NamedBody& body = bodies_[i];
      of_closing = min(of_closing, body.share_of_push(impulses[i].closing, body.extent()));
      of_push = min(of_push, body.share_of_push(impulses[i].push, min_radius_));
    }
    for (const Index i : linkage.bodies) {
      impulses[i].closing = impulses[i].closing * of_closing;
      impulses[i].push = impulses[i].push * of_push;
    }
  }
  for (std::size_t i = 0; i < bodies_.size(); ++i) bodies_[i].advance(impulses[i]);

  const std::vector<WallPath> paths = thin_wall_paths();
  if (paths.empty()) return;
  const ThinWalls walls{host_span(paths), view_of(scene_.geometry)};
  auto before = shared_shapes_.begin();
  for (NamedBody& body : bodies_) {
    for (const BodyShape& part : body.table().shapes) {
      const SharedShape& start = *before++;
      const SharedBody& plan = shared_bodies_[start.body];
      if (!plan.is_free || part.shape.type != ShapeType::sphere) continue;
      const Vec3d from = scene_.periodicity.wrapped(start.pose.position);
      const Vec3d to = from + (to_world(body.pose(), part.pose.position) - start.pose.position);
      const auto meets = [&](Index wall) { return interactions.meet(plan.group, wall); };
      body.hold_back(walls.stop(meets, part.shape.radius, from, to) - to);
    }
  }
}

std::vector<WallPath> NamedBodies::thin_wall_paths() const {
  std::vector<WallPath> paths;
  auto before = shared_shapes_.begin();
  for (const NamedBody& body : bodies_) {
    for (const BodyShape& part : body.table().shapes) {
      const SharedShape& start = *before++;
      if (!is_thin(part.shape)) continue;
      paths.push_back(
          {part.shape, start.pose, body.pose() * part.pose, shared_bodies_[start.body].group});
    }
  }
  return paths;
}

}  // namespace scree
