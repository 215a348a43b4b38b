#include "src/step/interactions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kernels/narrow/distance.hpp"
#include "src/scene/sieve.hpp"

namespace scree {
namespace {

/// The GrainKind of a table. Appends the parts of its shape to `parts`.
GrainKind kind_of(const Model& model, const GrainsTable& table, std::vector<PlacedShape>& parts) {
  GrainKind kind{model.scene.materials[table.material].density / model.mass_unit};
  if (!table.shape) return kind;
  const GrainShape& shape = *table.shape;
  kind.density *= shape.fullness;
  kind.first_part = static_cast<Index>(parts.size());
  kind.part_count = static_cast<Index>(shape.parts.size());
  kind.fullness = shape.fullness;
  kind.equivalent_radius = cube_root(shape.fullness);
  kind.inertia = shape.inertia;
  kind.core = 0;
  for (const BodyShape& part : shape.parts) {
    parts.push_back(
        {part.shape, {part.pose.position / shape.radius, part.pose.orientation}, 1 / shape.radius});
    const double depth = -distance_within(view_of(model.scene.geometry), part.shape,
                                          to_local(part.pose, {}), infinity);
    kind.core = max(kind.core, depth / shape.radius);
  }
  return kind;
}

bool has_cylinders(const Scene& scene) {
  const auto has_one = [](const std::vector<BodyShape>& parts) {
    return std::ranges::any_of(
        parts, [](const BodyShape& part) { return part.shape.type == ShapeType::cylinder; });
  };
  const auto grains_have_one = [&](const GrainsTable& table) {
    return table.shape && has_one(table.shape->parts);
  };
  return std::ranges::any_of(scene.grains, grains_have_one) ||
         std::ranges::any_of(scene.bodies, has_one, &BodyTable::shapes);
}

}  // namespace

Interactions::Interactions(Device& device, const Model& model, const MadeBonds& made)
    : device_(device),
      model_(model),
      active_(model.scene.group_count(), true),
      active_joints_(model.scene.joints.size(), true) {
  const Scene& scene = model.scene;
  for (const GrainsTable& table : scene.grains) {
    kinds_.host.push_back(kind_of(model, table, parts_.host));
    materials_.host.push_back(table.material);
  }
  for (const BodyTable& body : scene.bodies) materials_.host.push_back(body.material);
  list_exclusions();
  laws_.host = scene.laws;
  for (SurfaceLaw& law : laws_.host) {
    law.cohesion_force /= model.mass_unit;
    law.modulus /= model.mass_unit;
    law.bridge.tension /= model.mass_unit;
  }

  on_host_ = {.step = model.longest_step,
              .kick = model.longest_step,
              .gravity = scene.gravity,
              .periodicity = scene.periodicity,
              .margin = model.solver.margin,
              .leeway = model.min_radius *
                        (model.solver.chooses_sweeps ? 10 * model.solver.max_overlap : 0.05),
              .min_radius = model.min_radius,
              .group_count = scene.group_count(),
              .material_count = static_cast<Index>(scene.materials.size()),
              .has_cylinders = has_cylinders(scene),
              .has_warm_start = model.solver.warm_start,
              .has_friction = model.solver.friction_model != FrictionModel::none};
  note_laws_in_use();
  list_cements(made);
  on_device_ = on_host_;
  publish(parts_, &Rules::parts);
  publish(materials_, &Rules::materials);
  publish(laws_, &Rules::laws);
  publish(cements_, &Rules::cements);
  publish(bond_tables_, &Rules::bond_tables);
  tabulate();
}

template <class T>
void Interactions::publish(Mirrored<T>& list, Span<const T> Rules::*view) {
  list.device = Array<T>(device_, list.host);
  on_host_.*view = host_span(list.host);
  on_device_.*view = list.device.read();
}

void Interactions::list_exclusions() {
  const Scene& scene = model_.scene;
  const auto first_body = static_cast<Index>(scene.grains.size());
  for (const BodyTable& body : scene.bodies) {
    exclusions_.emplace_back();
    for (const Index group : body.ignored_groups) exclusions_.back().push_back({group});
  }
  for (Index joint = 0; joint < scene.joints.size(); ++joint) {
    const auto [a, b] = scene.joints[joint].bodies;
    if (a == no_index || b == no_index || scene.joints[joint].collides) continue;
    // Store it with the later body, which is seldom a hub and so has the shorter list.
    exclusions_[max(a, b)].push_back({first_body + min(a, b), joint});
  }
}

void Interactions::list_cements(const MadeBonds& made) {
  const Scene& scene = model_.scene;
  const std::size_t groups = scene.grains.size();
  bond_tables_.host.assign(scene.bonds.empty() ? 0 : groups * groups, no_index);
  for (const BondTable& table : scene.bonds) {
    // If two bond tables name the same pair of groups, the first one applies.
    for (const Index a : table.groups) {
      for (const Index b : table.groups) {
        Index& number = bond_tables_.host[a * groups + b];
        number = min(number, static_cast<Index>(cements_.host.size()));
      }
    }
    Cement& cement = cements_.host.emplace_back(table.cement);
    cement.is_fresh = std::ranges::count(made.tables, table.name) == 0;
    cement.tensile_strength /= model_.mass_unit;
    cement.shear_strength /= model_.mass_unit;
    cement.youngs_modulus /= model_.mass_unit;
    // The neighbour list must hold a bond however far it is stretched.
    const double radius = model_.max_grain_radius;
    const double stretch = 2 * radius * cement.tensile_strength / cement.youngs_modulus;
    on_host_.margin = max(on_host_.margin, max(cement.widest_gap(radius) + stretch,
                                               cement.is_fresh ? 0 : made.margin));
  }
}

void Interactions::set_step(double step, double kick) {
  on_host_.step = on_device_.step = step;
  on_host_.kick = on_device_.kick = kick;
}

void Interactions::update(Readings readings) {
  const Scene& scene = model_.scene;
  std::vector<bool> active;
  for (const GrainsTable& grains : scene.grains)
    active.push_back(grains.pour() != nullptr || grains.active(readings) != 0);
  for (const BodyTable& body : scene.bodies) active.push_back(body.active(readings) != 0);
  const auto is_there = [&](Index body) {
    return body == no_index || active[scene.grains.size() + body];
  };
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    const JointTable& joint = scene.joints[i];
    active_joints_[i] = joint.active(readings) != 0 && std::ranges::all_of(joint.bodies, is_there);
  }
  if (active == active_) return;
  active_ = active;
  tabulate();
}

bool Interactions::takes_part(Index group) const {
  const Scene& scene = model_.scene;
  return active_[group] &&
         (group < scene.grains.size() || !scene.bodies[group - scene.grains.size()].shapes.empty());
}

bool Interactions::passes_through(Index group, Index other) const {
  const Scene& scene = model_.scene;
  const std::size_t first_body = scene.grains.size();
  if (group < first_body) return false;
  const auto applies = [&](const CollisionExclusion& exclusion) {
    return exclusion.group == other &&
           (exclusion.joint == no_index || active_joints_[exclusion.joint]);
  };
  if (group == other || std::ranges::any_of(exclusions_[group - first_body], applies)) return true;
  return other >= first_body &&
         std::ranges::count(scene.bodies[group - first_body].ignored_collision_groups,
                            scene.bodies[other - first_body].collision_group) > 0;
}

bool Interactions::can_collide(Index a, Index b) const {
  return takes_part(a) && takes_part(b) && !passes_through(a, b) && !passes_through(b, a);
}

void Interactions::tabulate() {
  collision_filter_.host.clear();
  for (Index grains = 0; grains < kinds_.host.size(); ++grains) {
    kinds_.host[grains].active = active_[grains];
    for (Index other = 0; other < active_.size(); ++other)
      collision_filter_.host.push_back(can_collide(grains, other) ? 1 : 0);
  }
  publish(kinds_, &Rules::kinds);
  publish(collision_filter_, &Rules::collision_filter);
}

/// Sets the `has_...` flags of the rules from the contact laws that can occur. All groups must be
/// active.
void Interactions::note_laws_in_use() {
  // Loop over materials, since thousands of bodies share a few. A material meets itself unless just
  // one body has it.
  std::map<Index, Index> materials;
  std::set<Index> movable;
  Rules& rules = on_host_;
  rules.has_one_grain_material = true;
  for (Index group = 0; group < active_.size(); ++group) {
    if (!takes_part(group)) continue;
    const bool is_grain = group < kinds_.host.size();
    materials[materials_.host[group]] += is_grain ? 2 : 1;
    if (is_grain || is_free(model_.scene.bodies[group - kinds_.host.size()]))
      movable.insert(materials_.host[group]);
    if (is_grain) rules.has_one_grain_material &= materials_.host[group] == materials_.host[0];
  }
  for (const auto& [material, bodies] : materials) {
    for (const auto& [other, other_bodies] : materials) {
      if (material == other && bodies == 1) continue;
      const SurfaceLaw& law = model_.scene.laws[material * rules.material_count + other];
      rules.has_turning_resistance |= law.resists_turning();
      rules.has_liquid |= law.bridge.tension > 0;
      rules.has_cohesion |= law.cohesion_force != 0 || rules.has_liquid;
      rules.cohesion_range =
          max(rules.cohesion_range, max(law.cohesion_range, law.bridge.rupture_distance));
      rules.has_restitution |= law.restitution > 0;
      rules.has_elasticity |= law.modulus > 0;
      rules.has_rigidity |= law.modulus == 0 && movable.contains(material);
    }
  }
}

}  // namespace scree
