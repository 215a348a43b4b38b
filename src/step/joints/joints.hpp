// The joints that live on this rank.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "src/step/joints/swing.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

class Joints {
 public:
  /// Collective. `states` has one for each joint of the scene, or none. The bodies must outlive it.
  Joints(const Model& model, const Clock& clock, NamedBodies& named,
         const std::vector<JointState>& states);

  [[nodiscard]] std::span<const Joint> all() const { return joints_; }
  // The next three cover all joints of the scene.
  /// Collective. Only the root gets them.
  [[nodiscard]] std::vector<JointState> states() const;
  [[nodiscard]] std::vector<JointReport> report_at_start() const;
  [[nodiscard]] const std::array<double, 2>& coordinates(Index number) const {
    return coordinates_[number];
  }

  /// Collective. Migrates the joints, after their bodies have migrated.
  void follow_bodies();

  /// Plans the joints, and braces the bodies for the last step's forces. The bodies must plan
  /// first.
  void plan(const Interactions& interactions, Readings now, Readings next);
  void command_motors(Readings now, Readings next) {
    for (Joint& joint : joints_) joint.command_motors(now, next);
  }
  /// Collective. If the bodies are not braced enough for these reactions, braces them, and returns
  /// true: the step must then be solved again.
  bool brace_anew(const std::vector<Reaction>& reactions);
  /// Collective. Ends the step after the bodies have moved, and reports all joints of the scene.
  std::vector<JointReport> advance(std::vector<Reaction> reactions);

 private:
  /// Braces the mechanisms in which (ω h)² of a swing may exceed `most`. Returns whether there are
  /// any.
  bool brace(const std::vector<Tensor>& stiffnesses, double most);

  void link();

  const Model& model_;
  const Clock& clock_;
  NamedBodies& named_;
  const LocalIndexMap& index_map_;
  std::vector<std::array<double, 2>> coordinates_;
  std::vector<Joint> joints_;
  std::vector<SpanningTree> trees_;                ///< of each mechanism
  std::map<Index, std::vector<Index>> on_guided_;  ///< the joints of each partly free body
};

}  // namespace scree
