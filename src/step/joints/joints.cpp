#include "src/step/joints/joints.hpp"

namespace scree {

Joints::Joints(const Model& model, const Clock& clock, NamedBodies& named,
               const std::vector<JointState>& states)
    : named_(named) {
  joints_.reserve(model.scene.joints.size());
  for (const JointTable& table : model.scene.joints) {
    joints_.emplace_back(clock, table, named.all(),
                         states.empty() ? JointState{} : states[joints_.size()]);
  }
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
  brace(stiffnesses);
}

void Joints::brace(const std::vector<Tensor>& stiffnesses) {
  for (std::size_t i = 0; i < stiffnesses.size(); ++i) named_.all()[i].brace(stiffnesses[i]);
}

bool Joints::brace_anew(const std::vector<Reaction>& reactions) {
  if (joints_.empty()) return false;
  std::vector<Tensor> stiffnesses(named_.all().size());
  for (std::size_t i = 0; i < joints_.size(); ++i)
    joints_[i].add_stiffness(reactions[i].lasting_force, stiffnesses);
  for (std::size_t i = 0; i < stiffnesses.size(); ++i) {
    if (!named_.all()[i].needs_bracing(stiffnesses[i])) continue;
    brace(stiffnesses);
    return true;
  }
  return false;
}

std::vector<JointReport> Joints::advance(const std::vector<Reaction>& reactions) {
  std::vector<JointReport> reports;
  reports.reserve(joints_.size());
  for (Joint& joint : joints_) reports.push_back(joint.advance(reactions[reports.size()]));
  return reports;
}

}  // namespace scree
