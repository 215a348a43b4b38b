// All joints of a scene, on every rank.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "src/step/joints/swing.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

class Joints {
 public:
  /// `states` has one for each joint, or none. The bodies must outlive it.
  Joints(const Model& model, const Clock& clock, NamedBodies& named,
         const std::vector<JointState>& states);

  [[nodiscard]] std::span<const Joint> all() const { return joints_; }
  [[nodiscard]] std::vector<JointState> states() const;
  [[nodiscard]] std::vector<JointReport> report_at_start() const;

  /// After the bodies' plans, which it braces for the forces of the last step.
  void plan(const Interactions& interactions, Readings now, Readings next);
  void command_motors(Readings now, Readings next) {
    for (Joint& joint : joints_) joint.command_motors(now, next);
  }
  /// If the bodies are not braced enough for these reactions, braces them, and returns true: the
  /// step must then be solved again.
  bool brace_anew(const std::vector<Reaction>& reactions);
  /// Ends the step, once the bodies have.
  std::vector<JointReport> advance(std::vector<Reaction> reactions);

 private:
  /// Braces the mechanisms in which (ω h)² of a swing may pass `most`. Returns whether there are
  /// any.
  bool brace(const std::vector<Tensor>& stiffnesses, double most);

  NamedBodies& named_;
  double mass_unit_;
  std::vector<Joint> joints_;
  std::vector<SpanningTree> trees_;                ///< of each mechanism
  std::map<Index, std::vector<Index>> on_guided_;  ///< the joints of each partly free body
};

}  // namespace scree
