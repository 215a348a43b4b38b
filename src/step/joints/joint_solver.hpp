// The joints' part in the three solves of a step: for velocities, for the rebound and for the push.
#pragma once

#include <vector>

#include "kernels/joints/mechanism.hpp"
#include "src/step/joints/layout.hpp"
#include "src/step/joints/row_laws.hpp"
#include "src/step/matrices/ties.hpp"

namespace scree {

/// It works on the mechanisms that are this rank's duty. Impulses are those on all named bodies.
class JointSolver {
 public:
  /// All of them must outlive it.
  JointSolver(const Workplace& workplace, const Model& model, const NamedBodies& named,
              const Joints& joints);

  /// Once the bodies' plans have been shared.
  void begin_solve(const Duties& duties);
  /// Adds the joints' impulses to those of the contacts.
  void respond(Array<Screw>& impulses);
  /// Collective: one for each joint.
  [[nodiscard]] std::vector<Reaction> end_solve(const std::vector<Exerted>& exerted);

  /// The rows that can act, of the mechanisms that are at home here, as they last responded.
  [[nodiscard]] std::vector<JointTie> ties() const;

  void begin_rebound();
  /// Collective.
  void end_rebound(std::vector<Reaction>& reactions);

  void begin_push();

 private:
  void lay_out(const std::vector<Index>& chosen);
  /// `errors` holds, for each mechanism, the largest of a joint ÷ its size.
  void set_least_pivots(const std::vector<double>& errors, double (*least_pivot)(double));
  void weigh_stiff_springs();
  void prepare(const std::vector<RowLaw>& laws);
  template <class VelocityOf>
  void take_strides(const VelocityOf& velocity_of);
  [[nodiscard]] std::vector<RowState> find_reactions();
  [[nodiscard]] Reaction reaction_at(const RowLayout::Seat& seat,
                                     const std::vector<RowState>& states) const;
  [[nodiscard]] double miss_at(const RowLayout::Seat& seat) const;
  [[nodiscard]] MechanismArrays arrays();
  [[nodiscard]] Index count() const { return static_cast<Index>(layout_.mechanisms.size()); }

  Workplace workplace_;
  const Model& model_;
  const NamedBodies& named_;
  const Joints& joints_;
  /// A mechanism is one thread's work. A GPU's threads are slow, so it needs many to beat its host.
  Device host_;
  Device* device_;

  std::vector<Index> chosen_;
  RowLayout layout_;
  std::vector<RowPlan> plans_;
  std::vector<RowOutcome> outcomes_;
  std::vector<Stride> strides_;  ///< of each named body
  std::vector<Screw> changes_;   ///< likewise: of velocity, in the first solve

  Array<MechanismRows> mechanisms_;
  Array<Index> members_;
  Array<JointRow> rows_;
  Array<SkylineRow> profile_;
  Array<RowLaw> laws_;
  Array<RowState> states_;
  Array<double> factors_;
  Array<double> unknowns_;
  Array<Screw> loads_;
  Array<Screw> trial_changes_;
};

}  // namespace scree
