#include "src/step/named_bodies.hpp"

#include <utility>

namespace scree {
namespace {

/// A bound on how far a shape's surface moves when it turns by `angle` about any point of its body.
double turning_travel(const NamedBody& body, const Shape& shape, double angle) {
  return angle == 0 ? 0 : angle * (shape.type == ShapeType::plane ? infinity : body.extent());
}

}  // namespace

NamedBodies::NamedBodies(const RankContext& context, const Model& model, const Clock& clock,
                         Readings at_start)
    : context_(context),
      model_(model),
      clock_(clock),
      scene_(model.scene),
      min_radius_(model.min_radius),
      mechanisms_(model.scene, context),
      device_geometry_(model.scene.geometry.as<Array>(
          [&](const auto& list) { return Array(context.device, list); })) {
  bodies_.reserve(mechanisms_.bodies().numbers().size());
  mechanisms_.together([&] {
    for (const Index number : mechanisms_.bodies().numbers())
      bodies_.emplace_back(model, clock, number, at_start);
  });
  settle();
}

void NamedBodies::settle() {
  for (const Linkage& linkage : mechanisms_.all()) {
    double mass = 0;
    for (const Index i : linkage.bodies) mass += bodies_[i].table().mass.mass;
    for (const Index i : linkage.bodies) {
      bodies_[i].raise_carried_mass(mass);
      if (!linkage.joints.empty()) bodies_[i].mark_jointed();
    }
  }
  first_shapes_ = {0};
  shape_numbers_.clear();
  Index shapes = 0;
  for (Index number = 0; number < scene_.bodies.size(); ++number) {
    const Index first = shapes;
    shapes += static_cast<Index>(scene_.bodies[number].shapes.size());
    if (mechanisms_.bodies().place_of(number) == no_index) continue;
    for (Index shape = first; shape < shapes; ++shape) shape_numbers_.push_back(shape);
    first_shapes_.push_back(static_cast<Index>(shape_numbers_.size()));
  }
  shared_bodies_.reserve(bodies_.size());
  shared_shapes_.reserve(shape_numbers_.size());
  leaves_.reserve(shape_numbers_.size());
}

bool NamedBodies::share(const Rules& rules, std::span<const Box> territories) {
  describe(rules);
  const bool has_moved = mechanisms_.follow(
      [&](const Linkage& linkage) { return mechanism_bounds_of(linkage, rules.step); }, territories,
      4 * model_.max_grain_radius);
  if (has_moved) {
    mechanisms_.bodies().migrate(bodies_, [&](Index number, const NamedBody::Migrant& migrant) {
      return NamedBody(model_, clock_, number, migrant);
    });
    settle();
    describe(rules);
  }
  bvh_ = build_bvh(leaves_);
  device_bvh_.assign(context_.device, bvh_);
  device_bodies_.assign(context_.device, shared_bodies_);
  device_shapes_.assign(context_.device, shared_shapes_);
  return has_moved;
}

void NamedBodies::describe(const Rules& rules) {
  shared_bodies_.clear();
  shared_shapes_.clear();
  leaves_.clear();
  reach_ = 0;
  for (const NamedBody& body : bodies_) {
    const auto place = static_cast<Index>(shared_bodies_.size());
    const SharedBody& plan = shared_bodies_.emplace_back(body.shared(rules));
    for (const BodyShape& part : body.table().shapes) {
      shared_shapes_.push_back({part.shape, body.pose() * part.pose, place});
      leaves_.push_back({swept_box(rules.step, plan, shared_shapes_.back()), place});
      const double speed = length(plan.velocity.linear) +
                           turning_travel(body, part.shape, length(plan.velocity.angular));
      reach_ = max(plan.envelope + rules.step * speed, reach_);
    }
  }
}

MechanismBounds NamedBodies::mechanism_bounds_of(const Linkage& linkage, double step) const {
  constexpr double steps_in_a_skin = 8;
  MechanismBounds bounds{.place = bodies_[linkage.bodies[0]].pose().position};
  for (const Index i : linkage.bodies) {
    const double travel = step * length(shared_bodies_[i].velocity.linear);
    bounds.skin = max(bounds.skin, bodies_[i].extent() / 2 + steps_in_a_skin * travel);
    for (Index shape = first_shapes_[i]; shape < first_shapes_[i + 1]; ++shape)
      bounds.box = combine(bounds.box, leaves_[shape].box);
  }
  // Pad the box slightly, since the BVH's own boxes are rounded differently.
  bounds.box = widened(bounds.box, 1e-6 * bounds.skin);
  return bounds;
}

Index NamedBodies::report(const Rules& rules, StepReport& report) const {
  struct NamedBodyResult {
    BodyReport report;
    double kinetic_energy;
    bool is_sound;
  };
  report.named.resize(scene_.bodies.size());
  std::vector<double> energies(scene_.bodies.size());
  Index unsound = no_index;
  mechanisms_.bodies().gather(
      [&](Index place) {
        const NamedBody& body = bodies_[place];
        return NamedBodyResult{body.report(), body.kinetic_energy(), body.is_sound(rules)};
      },
      [&](Index number, const NamedBodyResult& result) {
        report.named[number] = result.report;
        energies[number] = result.kinetic_energy;
        if (!result.is_sound) unsound = min(unsound, number);
      });
  for (const double energy : energies) report.kinetic_energy += energy;
  return unsound;
}

std::vector<NamedState> NamedBodies::states() const {
  return mechanisms_.bodies().list_on_root([&](Index place) { return bodies_[place].state(); });
}

void NamedBodies::restore(const std::vector<NamedState>& states) {
  for (NamedBody& body : bodies_) body.restore(states[body.number()]);
}

double NamedBodies::step_limit() const {
  double limit = infinity;
  for (const NamedBody& body : bodies_) limit = min(limit, body.step_limit());
  return mechanisms_.least(limit);
}

void NamedBodies::advance(const Interactions& interactions, std::span<StepImpulses> impulses) {
  // Limit the position correction by one factor for a whole mechanism, or its joints would come
  // apart.
  for (const Linkage& linkage : mechanisms_.all()) {
    double of_joints = 1;
    double of_overlaps = 1;
    double closed = 0;
    double path_error = 0;
    for (const Index i : linkage.bodies) {
      const NamedBody& body = bodies_[i];
      of_joints =
          min(of_joints, body.share_of_correction(impulses[i].joint_correction, body.extent()));
      of_overlaps =
          min(of_overlaps, body.share_of_correction(impulses[i].overlap_correction, min_radius_));
      closed = max(closed, body.displacement_by(impulses[i].joint_correction));
      path_error = max(path_error, body.path_error(impulses[i].solved.total));
    }
    // Joint error made by this step's own rotation is an error of velocity, so correct it there.
    // Correcting only the positions would cost a spinning body its momentum.
    const bool is_velocity =
        of_joints == 1 && bodies_[linkage.bodies[0]].joint_error() < min(closed / 2, path_error);
    for (const Index i : linkage.bodies) {
      if (is_velocity)
        impulses[i].solved.total =
            impulses[i].solved.total + std::exchange(impulses[i].joint_correction, {});
      impulses[i].joint_correction = impulses[i].joint_correction * of_joints;
      impulses[i].overlap_correction = impulses[i].overlap_correction * of_overlaps;
    }
  }
  for (std::size_t i = 0; i < bodies_.size(); ++i) bodies_[i].advance(impulses[i]);

  // Skip free meshes: one may be absent from some of a sphere's ranks, whose copies of the sphere
  // would then diverge.
  std::vector<WallPath> paths = thin_wall_paths();
  std::erase_if(paths, [](const WallPath& path) { return path.shape.is_free; });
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
      const auto meets = [&](Index wall) { return interactions.can_collide(plan.group, wall); };
      body.shift_position(walls.stop(meets, part.shape.radius, from, to) - to);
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
      // A rotation moves a point by at most its arm × twice the change of the quaternion.
      const Vec3d turn = end.orientation.v - start.orientation.v;
      const double angle =
          2 * root(square(end.orientation.w - start.orientation.w) + dot(turn, turn));
      most = max(length(end.position - start.position) + turning_travel(body, part.shape, angle),
                 most);
    }
  }
  return most;
}

}  // namespace scree
