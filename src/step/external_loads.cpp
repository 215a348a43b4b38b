#include "src/step/external_loads.hpp"

#include <utility>

#include "kernels/solve/ghost_row.hpp"
#include "src/scene/shapes/solid_mass.hpp"
#include "src/scene/sieve.hpp"

namespace scree {
namespace {

/// The volume of a free body's solids and closed meshes; 0 if it is not free.
double displaced_volume(const Scene& scene, const BodyTable& body) {
  std::vector<BodyShape> solids = body.shapes;
  std::erase_if(solids, [](const BodyShape& part) {
    return !is_solid(part.shape) && !(part.shape.is_free && part.shape.thickness > 0);
  });
  return is_free(body) && !solids.empty() ? mass_of(solids, scene.geometry, 1).mass : 0;
}

double radius_of_volume(double volume) { return cube_root(volume / sphere_volume(1)); }

}  // namespace

ExternalLoads::ExternalLoads(const RankContext& context, const Model& model,
                             Interactions& interactions, const BodyStore& bodies)
    : context_(context), model_(model), interactions_(interactions), bodies_(bodies) {
  const Scene& scene = model.scene;
  if (!scene.fluid) return;
  for (const BodyTable& body : scene.bodies) volumes_.push_back(displaced_volume(scene, body));
  if (scene.fluid->field) velocities_.assign(context.device, scene.fluid->field->velocities);
}

void ExternalLoads::set_grain_forces(const std::vector<GrainForce>& forces) {
  std::vector<GrainForce> scaled = forces;
  for (GrainForce& each : scaled) each.force = each.force / model_.mass_unit;
  grain_forces_.assign(context_.device, scaled);
  publish();
}

void ExternalLoads::update(Readings now) {
  const std::optional<FluidTable>& table = model_.scene.fluid;
  if (!table) return;
  Fluid fluid{.density = table->density / model_.mass_unit,
              .viscosity = table->viscosity / table->density,
              .region = Volume(table->region),
              .solid_grid = cells_around(find_wet_bodies())};
  sample_flow(now, fluid);
  sum_solids(fluid);
  fluid_.assign(context_.device, {fluid});
  publish();

  const Span<const Grain> grains = bodies_.grains().grains.read();
  const StepLimit here = combine(
      act_on_named(fluid),
      reduce(context_.device, grains.size, LimitStepForDrag{interactions_.on_device(), grains}));
  step_limit_ = context_.exchanging([&] { return context_.ranks.reduce(here); }).seconds;
}

bool ExternalLoads::is_immersed(const NamedBody& body) const {
  return volumes_[body.number()] > 0 &&
         interactions_.is_active(static_cast<Index>(model_.scene.grains.size()) + body.number());
}

WetBodies ExternalLoads::find_wet_bodies() const {
  const Volume region(model_.scene.fluid->region);
  const Span<const Grain> grains = bodies_.grains().grains.read();
  WetBodies wet = reduce(context_.device, grains.size,
                         FindWetGrains{interactions_.on_device(), region, grains});
  for (const NamedBody& body : bodies_.named().all()) {
    if (!is_immersed(body)) continue;
    const Vec3d centre = model_.scene.periodicity.wrapped(body.world_centre());
    if (region.share_of(centre, radius_of_volume(volumes_[body.number()])) > 0)
      wet.box = combine(wet.box, box_around(centre, 0));
  }
  return context_.exchanging([&] { return context_.ranks.reduce(wet); });
}

// The grid fits the bodies closely, so that the cells at the walls of a box are as full as any.
NodeGrid ExternalLoads::cells_around(WetBodies wet) const {
  const Periodicity& periodicity = model_.scene.periodicity;
  const Box region = Volume(model_.scene.fluid->region).bounds();
  double width = 6 * max(model_.max_grain_radius, model_.min_radius);
  if (is_empty(wet.box)) wet.box = box_around({}, 0);

  NodeGrid grid;
  Vec3d low;
  Vec3d size;
  for (int axis = 0; axis < 3; ++axis) {
    const double most = region.high[axis] - region.low[axis];
    grid.wraps[axis] = periodicity.repeats(axis) && most >= periodicity.period()[axis];
    size[axis] = grid.wraps[axis] ? periodicity.period()[axis]
                                  : min(max(wet.box.high[axis] - wet.box.low[axis], width), most);
    const double centred = (wet.box.low[axis] + wet.box.high[axis] - size[axis]) / 2;
    low[axis] = grid.wraps[axis] ? periodicity.low()[axis]
                                 : clamp(centred, region.low[axis], region.high[axis] - size[axis]);
  }
  const double most_cells = min(4096 + static_cast<double>(wet.count) / 4, 0x1p21);
  const auto count = [&](int axis) { return max(std::floor(size[axis] / width), 1.0); };
  while (count(0) * count(1) * count(2) > most_cells) width *= 1.1;
  for (int axis = 0; axis < 3; ++axis) {
    grid.counts[axis] = static_cast<int>(count(axis));
    grid.spacing[axis] = size[axis] / count(axis);
  }
  grid.first = low + grid.spacing / 2.0;
  return grid;
}

void ExternalLoads::sample_flow(Readings now, Fluid& fluid) {
  const FluidTable& table = *model_.scene.fluid;
  NodeGrid& nodes = fluid.flow_grid;
  if (table.field) {
    nodes = {table.field->origin, table.field->spacing, table.field->counts};
    fluid.velocities = velocities_.read();
    return;
  }
  if (table.varies_in_space) {
    const NodeGrid& cells = fluid.solid_grid;
    nodes = {cells.first - cells.spacing / 2.0, cells.spacing, cells.counts + Vec3<int>{1, 1, 1}};
  }
  std::vector<double> readings(now.begin(), now.end());
  readings.resize(now.size() + 3);
  sampled_.resize(nodes.size());
  for (int node = 0; node < std::ssize(sampled_); ++node) {
    int rest = node;
    for (int axis = 0; axis < 3; rest /= nodes.counts[axis++])
      readings[now.size() + axis] =
          nodes.first[axis] + rest % nodes.counts[axis] * nodes.spacing[axis];
    for (int axis = 0; axis < 3; ++axis) sampled_[node][axis] = table.velocity[axis](readings);
  }
  velocities_.assign(context_.device, sampled_);
  fluid.velocities = velocities_.read();
}

void ExternalLoads::sum_solids(Fluid& fluid) {
  const Span<const Grain> grains = bodies_.grains().grains.read();
  solid_fractions_.reset_to_zeros(context_.device, fluid.solid_grid.size());
  for_each(context_.device, grains.size,
           SumSolidFractions{interactions_.on_device(), fluid, grains, solid_fractions_.write()});
  fluid.solid_fractions = solid_fractions_.read();
  if (context_.ranks.size() == 1) return;
  std::vector<std::uint64_t> sums = solid_fractions_.download();
  context_.exchanging([&] { context_.ranks.sum(sums); });
  solid_fractions_.upload(0, sums);
}

StepLimit ExternalLoads::act_on_named(Fluid fluid) {
  const Scene& scene = model_.scene;
  fluid.velocities = scene.fluid->field ? host_span(scene.fluid->field->velocities)
                                        : host_span(std::as_const(sampled_));
  StepLimit limit;
  on_named_.clear();
  for (const NamedBody& body : bodies_.named().all()) {
    Vec3d& force = on_named_.emplace_back();
    if (!is_immersed(body)) continue;
    const double mass = body.table().mass.mass;
    const double volume = volumes_[body.number()];
    const Immersion immersion = fluid.immersion(
        scene.periodicity.wrapped(body.world_centre()), body.state().velocity.linear,
        radius_of_volume(volume), mass / volume / model_.mass_unit);
    if (!(immersion.wet_share > 0)) continue;
    const FluidAction action = fluid_action(immersion, fluid.viscosity, scene.gravity);
    force =
        (action.together_with(scene.gravity, interactions_.on_host().kick) - scene.gravity) * mass;
    limit = combine(limit, {action.longest_step()});
  }
  return limit;
}

Span<const Row> ExternalLoads::accelerations(NeighbourList& list) {
  const Rules& rules = interactions_.on_device();
  if (!rules.forces.are_any()) return {};
  accelerations_.reset(context_.device, list.row_count());
  for_each(context_.device, list.row_count(),
           FindAccelerations{rules, list.rows().members.read(), bodies_.grains().grains.read(),
                             accelerations_.write()});
  context_.exchanging([&] {
    list.halo().start<Row, GhostRow>(accelerations_);
    list.halo().finish<Row, GhostRow>(accelerations_);
  });
  return accelerations_.read();
}

}  // namespace scree
