// The restitution pass: resolves a step's impacts by Poisson's law. See docs/theory/method.md.
//
// It runs before the velocity pass, in rounds. A round takes the contacts that close within the
// step, and solves for them alone: first their compression, then the friction of their expansion.
// The bodies that it sets moving may close other contacts in the next round, so a blow travels. No
// round adds energy, so the rounds can stop at any time; the velocity pass takes what is left.
#pragma once

#include <deque>

#include "kernels/impact/impact_set.hpp"
#include "src/step/joints/joint_set.hpp"
#include "src/step/sweeper.hpp"

namespace scree {

class Impacts {
 public:
  /// The arguments must outlive this object.
  Impacts(const RankContext& context, const Model& model, const NamedBodies& named,
          NeighbourList& list, JointSet& joints, std::span<ContactSet* const> contacts);

  /// Collective. Runs the rounds, discarding the result of any earlier call. The contacts must have
  /// been prepared for the velocity pass with the same `input`.
  void resolve(const SolverInput& input, const MechanismAssignment& assignment);

  [[nodiscard]] const RestitutionResult& restitution() const { return restitution_; }
  /// J: the kinetic energy that the compression of elastic contacts took.
  [[nodiscard]] double elastic_energy() const { return elastic_energy_; }
  /// This rank's impacts from the last `resolve`. Some of the records have no impulse.
  [[nodiscard]] Span<const Impact> records() const { return records_.read(); }
  /// Appends the records that have an impulse to `list`, once the step is accepted.
  void keep();

  // `list` collects the impacts of a whole step: see clock.hpp.
  void clear_list() { impacts_.resize(context_.device, 0); }
  void scale_list(double factor);
  /// This rank's share of the impacts. Each impact is listed on exactly one rank.
  [[nodiscard]] const Array<Impact>& list() const { return impacts_; }
  /// Frees all arrays except `list` until the next step.
  void release();

 private:
  /// Flags the next round's contacts. Returns their largest approach speed on any rank, or 0.
  double find(const SolverInput& input);
  void prepare(SolverInput input, const MechanismAssignment& assignment);
  void align(const SolverInput& input, const MechanismAssignment& assignment);
  /// Solves compression and expansion. Returns false if the sweeps have diverged.
  bool solve_round(const Rules& rules, double fastest);
  double converge(const Sweep& kind, double tolerance);
  void end_round(const SolverInput& input);
  /// Adds `share` × the pass's velocity changes to the result, at the impact times in
  /// `remainders_`.
  void add_jumps(Pass pass, float share);
  /// Gives each named body the earliest impact time of its mechanism on any rank. Returns those
  /// times, as the fractions of the step that remain.
  std::vector<float> share_named_times();

  RankContext context_;
  const NamedBodies& named_;
  NeighbourList& list_;
  JointSet& joints_;
  const Model& model_;
  FrictionModel friction_;
  double relative_tolerance_;
  std::deque<ImpactSet> sets_;
  Sweeper sweeper_;

  RestitutionResult restitution_;
  double elastic_energy_ = 0;
  Array<Row> changes_;
  Array<Row> lags_;
  Array<Impact> impacts_;

  // Scratch.
  Array<std::uint32_t> fastest_;
  Array<float> remainders_;
  Array<Impact> records_;
  Flags flags_;
  Array<Index> loaded_;
};

}  // namespace scree
