#include "src/step/joints/joint_set.hpp"

#include <algorithm>

#include "kernels/device/loops.hpp"

namespace scree {
namespace {

RowLaw planned_law(const RowPlan& plan) { return plan.law; }

}  // namespace

JointSet::JointSet(const RankContext& context, const Model& model, const NamedBodies& named,
                   const Joints& joints, const MechanismAssignment& assignment)
    : context_(context), model_(model), named_(named), joints_(joints), assignment_(assignment) {
  // All ranks reject a mechanism that is too large, before it is assigned to any of them.
  require_factorable(model.scene, named.mechanisms());
}

void JointSet::lay_out(const std::vector<Index>& chosen) {
  Device& device = context_.device;
  chosen_ = chosen;
  moves_ = named_.mechanisms().moves();
  layout_ = RowLayout(model_.scene, named_.mechanisms(), chosen);

  const Index rows = layout_.row_count;
  const auto bodies = static_cast<Index>(named_.all().size());
  plans_.resize(rows);
  outcomes_.resize(rows);
  motions_.resize(bodies);
  mechanisms_.assign(device, layout_.mechanisms);
  members_.assign(device, layout_.members);
  levels_.assign(device, layout_.levels);
  fronts_.assign(device, layout_.fronts);
  handles_.assign(device, layout_.handles);
  joint_rows_.assign(device, layout_.joints);
  front_states_.reset(device, fronts_.size());
  factors_.reset(device, layout_.entry_count);
  rows_.reset(device, rows);
  laws_.reset(device, rows);
  states_.reset(device, rows);
  for (Array<double>* each : {&diagonal_, &goals_, &unknowns_, &mobilities_})
    each->reset(device, rows);
  trial_changes_.reset(device, bodies);
  exerted_.reset(device, bodies);
}

template <class Kernel, class... More>
void JointSet::run(const More&... more) {
  const MechanismTeams teams{{.mechanisms = mechanisms_.read(),
                              .members = members_.read(),
                              .levels = levels_.read(),
                              .fronts = fronts_.read(),
                              .handles = handles_.read(),
                              .joints = joint_rows_.read(),
                              .front_states = front_states_.write(),
                              .factors = factors_.write(),
                              .inverses = inverses_.write(),
                              .rows = rows_.read(),
                              .diagonal = diagonal_.read(),
                              .laws = laws_.write(),
                              .states = states_.write(),
                              .goals = goals_.write(),
                              .unknowns = unknowns_.write(),
                              .mobilities = mobilities_.write(),
                              .bodies = named_.on_device().bodies,
                              .changes = trial_changes_.write(),
                              .exerted = exerted_.write()},
                             context_.device.backend() == Backend::cpu ? 1 : Team::warp};
  for_each(context_.device, teams.thread_count(), Kernel{teams, more...});
}

template <class VelocityOf>
void JointSet::predict_motions(const VelocityOf& velocity_of) {
  for (const Linkage* linkage : layout_.linkages) {
    for (const std::vector<Index>* bodies : {&linkage->bodies, &linkage->bases}) {
      for (const Index body : *bodies) {
        const Screw velocity = velocity_of(body);
        motions_[body] = {named_.all()[body].pose_after(velocity), velocity};
      }
    }
  }
}

void JointSet::set_least_pivots(const std::vector<double>& errors, double (*least_pivot)(double)) {
  for (Index i = 0; i < errors.size(); ++i)
    layout_.mechanisms[i].least_pivot = layout_.linkages[i]->has_loops ? least_pivot(errors[i]) : 0;
  mechanisms_.upload(0, layout_.mechanisms);
}

void JointSet::factor(const std::vector<RowLaw>& laws) {
  laws_.upload(0, laws);
  if (std::ranges::any_of(laws, [](const RowLaw& law) { return law.lag != 0; }))
    inverses_.reset(context_.device, factors_.size());
  run<PrepareMechanisms>();
}

/// Recomputes the mobility of springs that seem stiff, with the mechanism's rigid rows in place.
void JointSet::weigh_stiff_springs() {
  std::vector<std::pair<Index, const Joint*>> springs;
  std::vector<std::uint8_t> has_springs(count());
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    const Joint& joint = joints_.all()[range.joint];
    for (Index i = range.first_row; i < range.end_row; ++i) {
      if (!seems_stiff(model_, joint, plans_[i])) continue;
      springs.emplace_back(i, &joint);
      has_springs[range.mechanism] = 1;
    }
  }
  if (springs.empty()) return;

  std::vector<RowLaw> laws(plans_.size());
  for (std::size_t i = 0; i < plans_.size(); ++i) {
    const RowLaw& law = plans_[i].law;
    if (law.compliance == 0 && law.low == -infinity && law.high == infinity)
      laws[i] = {.low = law.low, .high = law.high};
  }
  laws_.upload(0, laws);
  inverses_.reset(context_.device, factors_.size());
  const Array<std::uint8_t> are_wanted(context_.device, has_springs);
  run<FindMobilities>(are_wanted.read());
  const std::vector<double> mobilities = mobilities_.download();
  for (const auto& [row, joint] : springs) {
    plans_[row].mobility = mobilities[row];
    plans_[row].law = law_of_spring(model_, *joint, plans_[row]);
  }
}

void JointSet::prepare(const SolverInput& input) {
  if (model_.scene.joints.empty() || input.pass == Pass::impact) return;
  struck_.assign(named_.all().size(), {});
  changes_.assign(named_.all().size(), {});
  to_impacts_.assign(joints_.all().size(), {});
  if (assignment_.mechanisms != chosen_ || named_.mechanisms().moves() != moves_)
    lay_out(assignment_.mechanisms);
  predict_motions([&](Index body) { return named_.all()[body].coasting_velocity(); });
  std::vector<double> errors(count());
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    const Joint& joint = joints_.all()[range.joint];
    plan_rows(model_, joint, named_.on_host().bodies, motions_,
              std::span(plans_).subspan(range.first_row));
    if (joint.is_active())
      errors[range.mechanism] =
          max(errors[range.mechanism], joint.error_of(joint.fit()) / joint.size());
  }
  std::vector<JointRow> rows(plans_.size());
  std::ranges::transform(plans_, rows.begin(), &RowPlan::row);
  rows_.upload(0, rows);
  std::vector<double> diagonal(plans_.size());
  std::ranges::transform(plans_, diagonal.begin(), &RowPlan::mobility);
  diagonal_.upload(0, diagonal);
  // Redundant rows that are misaligned by an error ε have pivots of order ε², and would lock up.
  set_least_pivots(errors, [](double error) { return min(100 * square(error), 1e-4); });
  weigh_stiff_springs();
  factor_as(planned_law);
}

void JointSet::follow(const VelocityJumps& /*jumps*/, std::span<const Screw> of_named,
                      std::span<const Screw> named_lags) {
  if (model_.scene.joints.empty()) return;
  for (std::size_t i = 0; i < struck_.size(); ++i) struck_[i] = of_named[i] + named_lags[i];
  for (RowPlan& plan : plans_) {
    const double change =
        speed_of(plan.row, {of_named.data(), static_cast<Index>(of_named.size())});
    plan.speed += change;
    plan.law.bias += change;
    plan.law = plan.law_after_impacts();
  }
  factor_as(planned_law);
}

void JointSet::factor_as(RowLaw (*law_of)(const RowPlan&)) {
  std::vector<RowLaw> laws(plans_.size());
  std::ranges::transform(plans_, laws.begin(), law_of);
  factor(laws);
}

void JointSet::warm_start(Pass pass) {
  if (pass == Pass::alignment) factor_as(law_of_alignment);
  if (pass == Pass::impact) factor_as(law_of_impact);
  if (pass == Pass::correction) begin_correction();
}

void JointSet::store(Pass pass, std::span<const Screw> on_named) {
  if (pass == Pass::velocity && !model_.scene.joints.empty()) store_velocities(on_named);
}

void JointSet::respond(Array<Screw>& impulses) { run<SolveMechanisms>(impulses.write()); }

std::vector<RowState> JointSet::find_reactions() {
  run<FindReactions>();
  return states_.download();
}

Reaction JointSet::reaction_at(const RowLayout::JointRowRange& range,
                               const std::vector<RowState>& states) const {
  Reaction reaction;
  for (Index i = range.first_row; i < range.end_row; ++i) {
    const double force =
        states[i].impulse * (model_.mass_unit / joints_.all()[range.joint].clock().kick());
    const RowRole role = plans_[i].role;
    reaction.load = reaction.load + plans_[i].direction * force;
    const bool drives = role.kind == RowRole::Kind::motor || role.kind == RowRole::Kind::spring;
    if (drives && role.index == 0) reaction.effort += force;
    if (plans_[i].law.low < plans_[i].law.high)
      reaction.holds |= bits_of(states[i].hold, i - range.first_row);
  }
  return reaction;
}

double JointSet::miss_at(const RowLayout::JointRowRange& range) const {
  double miss = 0;
  for (Index i = range.first_row; i < range.end_row; ++i) {
    const RowPlan& plan = plans_[i];
    if (plan.role.kind != RowRole::Kind::motor || plan.law.high < infinity) continue;
    miss = max(miss, std::fabs(plan.law.bias + outcomes_[i].change) *
                         joints_.all()[range.joint].clock().step() *
                         joints_.all()[range.joint].arm(plan.role.index));
  }
  return miss;
}

void JointSet::store_velocities(std::span<const Screw> on_named) {
  reactions_.assign(joints_.all().size(), {});
  for (const Index body : layout_.members)
    changes_[body] = named_.on_host().bodies[body].mobility.response(on_named[body]);
  const std::vector<RowState> states = find_reactions();
  for (std::size_t i = 0; i < states.size(); ++i)
    outcomes_[i] = {states[i], speed_of(plans_[i].row, host_span(changes_))};
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    if (!layout_.linkages[range.mechanism]->is_at_home) continue;
    Reaction& reaction = reactions_[range.joint] = reaction_at(range, states);
    reaction.lasting_force = reaction.load.linear;
    reaction.load = reaction.load + to_impacts_[range.joint].load;
    reaction.effort += to_impacts_[range.joint].effort;
    reaction.miss = miss_at(range);
  }
}

std::vector<JointJacobian> JointSet::rows() const {
  const std::vector<RowLaw> laws = laws_.download();
  const std::vector<RowState> states = states_.download();
  const std::vector<double> impulses = unknowns_.download();
  const auto body_of = [&](Index body) {
    if (body == no_index) return JacobianBody{JacobianBody::key_of_named(no_index)};
    const SharedBody& shared = named_.on_host().bodies[body];
    return JacobianBody{JacobianBody::key_of_named(shared.group), shared.mobility};
  };
  std::vector<JointJacobian> described;
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    const Linkage& linkage = *layout_.linkages[range.mechanism];
    for (Index i = range.first_row; i < range.end_row && linkage.is_at_home; ++i) {
      const JointRow& row = plans_[i].row;
      RowLaw law = laws[i];
      if (linkage.has_loops) law.compliance += states[i].softening;
      if (law.low != 0 || law.high != 0)
        described.push_back({joints_.all()[range.joint].number(),
                             {body_of(row.bodies[0]), body_of(row.bodies[1])},
                             {row.on[0], row.on[1]},
                             law,
                             impulses[i]});
    }
  }
  return described;
}

void JointSet::store_impact(double share) {
  if (model_.scene.joints.empty()) return;
  std::vector<RowState> states = find_reactions();
  for (std::size_t i = 0; i < states.size(); ++i) {
    states[i].impulse *= share;
    plans_[i].struck += states[i].impulse;
  }
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    const Reaction more = reaction_at(range, states);
    to_impacts_[range.joint].load = to_impacts_[range.joint].load + more.load;
    to_impacts_[range.joint].effort += more.effort;
  }
}

void JointSet::begin_correction() {
  predict_motions([&](Index body) {
    return named_.on_host().bodies[body].velocity + struck_[body] + changes_[body];
  });
  std::vector<RowLaw> laws(plans_.size());
  std::vector<double> errors(count());
  for (const RowLayout::JointRowRange& range : layout_.row_ranges) {
    const Joint& joint = joints_.all()[range.joint];
    if (!joint.is_active()) continue;
    const JointFit end = joint.fit_after(motions_);
    errors[range.mechanism] = max(errors[range.mechanism], joint.error_of(end) / joint.size());
    for (Index i = range.first_row; i < range.end_row; ++i)
      laws[i] = law_of_correction(joint, plans_[i], outcomes_[i], end, joint.clock().step());
  }
  // Levenberg-Marquardt damping, for errors that no motion can remove.
  set_least_pivots(errors, [](double error) { return min(error, 1.0); });
  factor(laws);
}

}  // namespace scree
