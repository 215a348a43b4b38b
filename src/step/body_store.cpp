#include "src/step/body_store.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "kernels/integrate/motion.hpp"
#include "kernels/solve/envelope_check.hpp"
#include "src/setup/start.hpp"

namespace scree {

BodyStore::BodyStore(const RankContext& context, const Model& model, const Clock& clock,
                     InitialState& initial_state)
    : context_(context),
      model_(model),
      grains_(context.device, std::exchange(initial_state.grains, {})),
      named_(context, model, clock, starting_readings(model.scene)) {}

void BodyStore::apply_forces(const Interactions& interactions, Readings now, Readings next,
                             std::span<const Vec3d> by_fluid, const StepReport& report) {
  const auto first_group = static_cast<Index>(model_.scene.grains.size());
  for (std::size_t place = 0; place < named_.all().size(); ++place) {
    NamedBody& body = named_.all()[place];
    body.plan(now, next, interactions.is_active(first_group + body.number()),
              by_fluid.empty() ? Vec3d{} : by_fluid[place]);
    if (!body.is_sound(interactions.on_host())) fail_for_named(body.number(), report);
  }
}

void BodyStore::widen_envelopes(const Interactions& interactions, Span<const Sphere> spheres,
                                const RestitutionResult& restitution, const Increments& solved) {
  for_each(context_.device, grains_.size(),
           WidenEnvelopes{{interactions.on_device(), spheres, solved.of_grains, restitution.jumps},
                          grains_.rows.read(),
                          grains_.grains.write()});
  for (std::size_t i = 0; i < solved.on_named.size(); ++i)
    named_.all()[i].widen_envelope(interactions.on_host(),
                                   solved.on_named[i].total + restitution.on_named[i].mean());
}

void BodyStore::update_velocities(const Interactions& interactions,
                                  const RestitutionResult& restitution, const Increments& solved) {
  for_each(context_.device, grains_.size(),
           UpdateVelocities{interactions.on_device(), grains_.rows.read(), solved.of_grains,
                            restitution.jumps.changes, grains_.grains.write()});
  on_named_.resize(named_.all().size());
  for (std::size_t i = 0; i < on_named_.size(); ++i) on_named_[i].solved = solved.on_named[i];
}

void BodyStore::integrate(const Interactions& interactions, const RestitutionResult& restitution,
                          const Corrections& corrections, const CellStrain& cell,
                          Span<float> clearances) {
  for (std::size_t i = 0; i < on_named_.size(); ++i) {
    on_named_[i].restitution = restitution.on_named[i];
    on_named_[i].joint_correction = corrections.by_joints_alone[i];
    on_named_[i].overlap_correction = corrections.total[i] + corrections.by_joints_alone[i] * -1;
  }
  named_.advance(interactions, on_named_);

  wall_paths_.assign(context_.device, named_.thin_wall_paths());
  for_each(context_.device, grains_.size(),
           MoveGrains{.rules = interactions.on_device(),
                      .rows = grains_.rows.read(),
                      .corrections = corrections.of_grains,
                      .lags = restitution.jumps.lags,
                      .walls = {wall_paths_.read(), named_.on_device().geometry},
                      .named_travel = named_.travel(),
                      .cell = cell,
                      .clearances = clearances,
                      .grains = grains_.grains.write()});
}

DriftSums BodyStore::diagnose(const Interactions& interactions, const Drift& drift,
                              std::uint64_t dormant, StepReport& report) const {
  const Diagnostics here =
      reduce(context_.device, grains_.size(),
             DiagnoseGrains{interactions.on_device(), drift, grains_.grains.read()});
  const Diagnostics grains = context_.exchanging(
      [&] { return context_.ranks.reduce(combine(here, Diagnostics{dormant})); });
  report.bodies = grains.count + model_.scene.bodies.size();
  report.kinetic_energy = grains.kinetic_energy.value() * model_.mass_unit;
  const Index unsound = named_.report(interactions.on_host(), report);
  // Throw only here, so that the report is complete and can be read after a failure.
  if (unsound != no_index) fail_for_named(unsound, report);
  if (grains.unsound != Diagnostics::nobody) fail_for(grains.unsound, grains.unsound_group, report);
  return grains.drift;
}

void BodyStore::fail_for_named(Index number, const StepReport& report) const {
  fail_for(model_.census.first_body_id + number,
           static_cast<Index>(model_.scene.grains.size()) + number, report);
}

void BodyStore::fail_for(BodyId id, Index group, const StepReport& report) const {
  const bool is_grain = group < model_.scene.grains.size();
  throw RunError(fmt::format(
      "step {} (t = {:g} s): the motion of body {} ({}.{}) is not a number, or impossibly fast",
      report.step, report.time, id, is_grain ? "grains" : "body", model_.scene.group_name(group)));
}

}  // namespace scree
