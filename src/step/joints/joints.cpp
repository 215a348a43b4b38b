#include "src/step/joints/joints.hpp"

#include <algorithm>

#include "src/step/joints/guide_reactions.hpp"

namespace scree {

Joints::Joints(const Model& model, const Clock& clock, NamedBodies& named,
               const std::vector<JointState>& states)
    : model_(model),
      clock_(clock),
      named_(named),
      index_map_(named.mechanisms().joints()),
      coordinates_(model.scene.joints.size()) {
  joints_.reserve(index_map_.numbers().size());
  for (const Index number : index_map_.numbers()) {
    const JointState state = states.empty() ? JointState{} : states[number];
    joints_.emplace_back(clock, model.scene.joints[number], number,
                         Joint::Migrant{state, {.local_frames = state.frames}});
  }
  link();
  index_map_.gather(
      [&](Index place) { return joints_[place].state().coordinates; },
      [&](Index number, const auto& coordinates) { coordinates_[number] = coordinates; });
}

void Joints::link() {
  const LocalIndexMap& bodies = named_.mechanisms().bodies();
  on_guided_.clear();
  for (Index place = 0; place < joints_.size(); ++place) {
    Joint& joint = joints_[place];
    const auto [a, b] = joint.table().bodies;
    joint.link(named_.all(), {bodies.place_of(a), bodies.place_of(b)});
    for (const Index body : joint.ends()) {
      if (body == no_index) continue;
      const BodyTable& table = named_.all()[body].table();
      if (table.motion && is_free(table)) on_guided_[body].push_back(place);
    }
  }
  trees_.clear();
  for (const Linkage& linkage : named_.mechanisms().all())
    trees_.emplace_back(linkage, joints_, named_.all());
}

void Joints::follow_bodies() {
  index_map_.migrate(joints_, [&](Index number, const Joint::Migrant& migrant) {
    return Joint(clock_, model_.scene.joints[number], number, migrant);
  });
  link();
}

std::vector<JointState> Joints::states() const {
  return index_map_.list_on_root([&](Index place) { return joints_[place].state(); });
}

std::vector<JointReport> Joints::report_at_start() const {
  std::vector<JointReport> reports;
  reports.reserve(coordinates_.size());
  for (const auto& coordinates : coordinates_) reports.push_back({.position = coordinates[0]});
  return reports;
}

void Joints::plan(const Interactions& interactions, Readings now, Readings next) {
  if (coordinates_.empty()) return;
  std::vector<Tensor> stiffnesses(named_.all().size());
  for (Joint& joint : joints_) {
    joint.plan(now, next, interactions.is_joint_active(joint.number()));
    joint.add_stiffness(joint.state().force, stiffnesses);
  }
  for (const Linkage& linkage : named_.mechanisms().all()) {
    double joint_error = 0;
    for (const Index i : linkage.joints) {
      if (joints_[i].is_active())
        joint_error = max(joint_error, joints_[i].error_of(joints_[i].fit()));
    }
    for (const Index body : linkage.bodies) named_.all()[body].set_joint_error(joint_error);
  }
  brace(stiffnesses, NamedBody::most_swing);
}

bool Joints::brace(const std::vector<Tensor>& stiffnesses, double most) {
  const double fastest = most / square(clock_.step());
  const auto is_too_fast = [&](Index body) {
    return named_.all()[body].turning_rate_squared(stiffnesses[body]) > fastest;
  };
  bool are_any = false;
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    const std::vector<Index>& bodies = named_.mechanisms().all()[i].bodies;
    if (std::ranges::none_of(bodies, is_too_fast) ||
        trees_[i].swings_within(fastest * model_.mass_unit, joints_, named_.all(), stiffnesses))
      continue;
    are_any = true;
    for (const Index body : bodies) {
      named_.all()[body].brace(stiffnesses[body]);
      named_.all()[body].set_joint_error(infinity);
    }
  }
  return are_any;
}

bool Joints::brace_anew(const std::vector<Reaction>& reactions) {
  if (coordinates_.empty()) return false;
  std::vector<Tensor> stiffnesses(named_.all().size());
  for (std::size_t i = 0; i < joints_.size(); ++i)
    joints_[i].add_stiffness(reactions[i].lasting_force, stiffnesses);
  constexpr double least_unstable = 4;
  return named_.mechanisms().largest(brace(stiffnesses, least_unstable) ? 1 : 0) != 0;
}

std::vector<JointReport> Joints::advance(std::vector<Reaction> reactions) {
  for (const auto& [body, own] : on_guided_)
    add_guide_reactions(body, named_.all(), joints_, own, reactions);
  struct JointResult {
    JointReport report;
    std::array<double, 2> coordinates;
  };
  std::vector<JointReport> own;
  own.reserve(joints_.size());
  for (Joint& joint : joints_) own.push_back(joint.advance(reactions[own.size()]));
  std::vector<JointReport> reports(coordinates_.size());
  index_map_.gather(
      [&](Index place) {
        return JointResult{own[place], joints_[place].state().coordinates};
      },
      [&](Index number, const JointResult& result) {
        reports[number] = result.report;
        coordinates_[number] = result.coordinates;
      });
  return reports;
}

}  // namespace scree
