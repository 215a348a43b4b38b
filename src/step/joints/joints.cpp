#include "src/step/joints/joints.hpp"

#include <algorithm>

#include "src/step/joints/guide_reactions.hpp"

namespace scree {

Joints::Joints(const Model& model, const Clock& clock, NamedBodies& named,
               const std::vector<JointState>& states)
    : named_(named), mass_unit_(model.mass_unit) {
  joints_.reserve(model.scene.joints.size());
  for (const JointTable& table : model.scene.joints) {
    joints_.emplace_back(clock, table, named.all(),
                         states.empty() ? JointState{} : states[joints_.size()]);
    for (const Index body : table.bodies) {
      if (body != no_index && model.scene.bodies[body].motion && is_free(model.scene.bodies[body]))
        on_guided_[body].push_back(static_cast<Index>(joints_.size() - 1));
    }
  }
  for (const Linkage& linkage : named.mechanisms().all()) trees_.emplace_back(model.scene, linkage);
}

std::vector<JointState> Joints::states() const {
  std::vector<JointState> states;
  states.reserve(joints_.size());
  for (const Joint& joint : joints_) states.push_back(joint.state());
  return states;
}

std::vector<JointReport> Joints::report_at_start() const {
  std::vector<JointReport> reports;
  reports.reserve(joints_.size());
  for (const Joint& joint : joints_) reports.push_back({.position = joint.state().coordinates[0]});
  return reports;
}

void Joints::plan(const Interactions& interactions, Readings now, Readings next) {
  if (joints_.empty()) return;
  std::vector<Tensor> stiffnesses(named_.all().size());
  for (Index i = 0; i < joints_.size(); ++i) {
    Joint& joint = joints_[i];
    joint.plan(now, next, interactions.is_joint_active(i));
    joint.add_stiffness(joint.state().force, stiffnesses);
  }
  for (const Linkage& linkage : named_.mechanisms().all()) {
    double misfit = 0;
    for (const Index i : linkage.joints) {
      if (joints_[i].is_active()) misfit = max(misfit, joints_[i].error_of(joints_[i].fit()));
    }
    for (const Index body : linkage.bodies) named_.all()[body].note_misfit(misfit);
  }
  brace(stiffnesses, NamedBody::most_swing);
}

bool Joints::brace(const std::vector<Tensor>& stiffnesses, double most) {
  const double fastest = most / square(joints_[0].clock().step());
  const auto is_too_fast = [&](Index body) {
    return named_.all()[body].turning_rate_squared(stiffnesses[body]) > fastest;
  };
  bool are_any = false;
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    const std::vector<Index>& bodies = named_.mechanisms().all()[i].bodies;
    if (std::ranges::none_of(bodies, is_too_fast) ||
        trees_[i].swings_within(fastest * mass_unit_, joints_, named_.all(), stiffnesses))
      continue;
    are_any = true;
    for (const Index body : bodies) {
      named_.all()[body].brace(stiffnesses[body]);
      named_.all()[body].note_misfit(infinity);
    }
  }
  return are_any;
}

bool Joints::brace_anew(const std::vector<Reaction>& reactions) {
  if (joints_.empty()) return false;
  std::vector<Tensor> stiffnesses(named_.all().size());
  for (std::size_t i = 0; i < joints_.size(); ++i)
    joints_[i].add_stiffness(reactions[i].lasting_force, stiffnesses);
  constexpr double least_unstable = 4;
  return brace(stiffnesses, least_unstable);
}

std::vector<JointReport> Joints::advance(std::vector<Reaction> reactions) {
  for (const auto& [body, own] : on_guided_)
    take_over_from_guide(body, named_.all(), joints_, own, reactions);
  std::vector<JointReport> reports;
  reports.reserve(joints_.size());
  for (Joint& joint : joints_) reports.push_back(joint.advance(reactions[reports.size()]));
  return reports;
}

}  // namespace scree
