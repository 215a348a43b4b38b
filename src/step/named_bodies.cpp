#include "src/step/named_bodies.hpp"

#include <utility>

#include "kernels/detect/shape_bvh.hpp"

namespace scree {
namespace {

/// How far a shape's surface moves at most, as it turns by an angle about any point of its body.
double turning_way(const NamedBody& body, const Shape& shape, double angle) {
  return angle == 0 ? 0 : angle * (shape.type == ShapeType::plane ? infinity : body.extent());
}

}  // namespace

NamedBodies::NamedBodies(const RankContext& context, const Model& model, const Clock& clock,
                         Readings at_start)
    : device_(context.device),
      scene_(model.scene),
      min_radius_(model.min_radius),
      mechanisms_(model.scene, context.ranks),
      device_geometry_(
          model.scene.geometry.as<Array>([&](const auto& list) { return Array(device_, list); })) {
  for (Index number = 0; number < scene_.bodies.size(); ++number) {
    bodies_.emplace_back(model, clock, number, at_start);
  }
  for (const Linkage& linkage : mechanisms_.all()) {
    double mass = 0;
    for (const Index i : linkage.bodies) mass += scene_.bodies[i].mass.mass;
    for (const Index i : linkage.bodies) {
      bodies_[i].carry(mass);
      if (!linkage.joints.empty()) bodies_[i].tie();
    }
  }
}

void NamedBodies::share(const Rules& rules) {
  shared_bodies_.clear();
  shared_shapes_.clear();
  reach_ = 0;
  for (const NamedBody& body : bodies_) {
    const auto number = static_cast<Index>(shared_bodies_.size());
    const SharedBody& plan = shared_bodies_.emplace_back(body.shared(rules));
    for (const BodyShape& part : body.table().shapes) {
      shared_shapes_.push_back({part.shape, body.pose() * part.pose, number});
      const double speed = length(plan.velocity.linear) +
                           turning_way(body, part.shape, length(plan.velocity.angular));
      reach_ = max(plan.slack + rules.step * speed, reach_);
    }
  }
  tree_ = build_shape_bvh(rules.step, host_span(shared_bodies_), host_span(shared_shapes_));
  device_tree_.assign(device_, tree_);
  device_bodies_.assign(device_, shared_bodies_);
  device_shapes_.assign(device_, shared_shapes_);
}

void NamedBodies::advance(const Interactions& interactions, std::span<StepImpulses> impulses) {
  // Its joints would come apart unless a whole mechanism takes the same share.
  for (const Linkage& linkage : mechanisms_.all()) {
    double of_closing = 1;
    double of_overlaps = 1;
    double closed = 0;
    double curl = 0;
    for (const Index i : linkage.bodies) {
      const NamedBody& body = bodies_[i];
      of_closing = min(of_closing, body.share_of_correction(impulses[i].closing, body.extent()));
      of_overlaps = min(of_overlaps, body.share_of_correction(impulses[i].separating, min_radius_));
      closed = max(closed, body.strayed_by(impulses[i].closing));
      curl = max(curl, body.curl(impulses[i].solved.total));
    }
    // What the step's own turning has put out of joint was missing from its velocities. To mend
    // only the positions would cost a spinning body its momentum.
    const bool is_velocity =
        of_closing == 1 && bodies_[linkage.bodies[0]].misfit() < min(closed / 2, curl);
    for (const Index i : linkage.bodies) {
      if (is_velocity)
        impulses[i].solved.total =
            impulses[i].solved.total + std::exchange(impulses[i].closing, {});
      impulses[i].closing = impulses[i].closing * of_closing;
      impulses[i].separating = impulses[i].separating * of_overlaps;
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

double NamedBodies::travel() const {
  double most = 0;
  auto before = shared_shapes_.begin();
  for (const NamedBody& body : bodies_) {
    for (const BodyShape& part : body.table().shapes) {
      const Pose start = before++->pose;
      const Pose end = body.pose() * part.pose;
      // A turn moves a point by no more than its arm × twice the change of the quaternion.
      const Vec3d turn = end.orientation.v - start.orientation.v;
      const double angle =
          2 * root(square(end.orientation.w - start.orientation.w) + dot(turn, turn));
      most =
          max(length(end.position - start.position) + turning_way(body, part.shape, angle), most);
    }
  }
  return most;
}

}  // namespace scree
