// The impacts of a step, between surfaces that have restitution. See docs/theory/method.md.
//
// They come before the velocity pass, in rounds. A round takes the contacts that now close within
// the step, and solves for them alone: first their compression, then the friction of their
// expansion. What it sends on its way may close other contacts in the next round, so a blow
// travels. No round adds energy, so they can stop at any time: the velocity pass takes what is
// left.
#pragma once

#include <deque>

#include "kernels/impact/striking_set.hpp"
#include "src/step/joints/joint_set.hpp"
#include "src/step/sweeper.hpp"

namespace scree {

class Impacts {
 public:
  /// All of them must outlive it.
  Impacts(const RankContext& context, const Model& model, const NamedBodies& named,
          NeighbourList& list, JointSet& joints, std::span<ContactSet* const> contacts);

  /// Collective. The contacts must be prepared for the velocity pass, with this input. It forgets
  /// the impacts of any earlier call.
  void resolve(const SolverInput& input, const Duties& duties);

  [[nodiscard]] const Rebounds& rebounds() const { return rebounds_; }
  /// J: the kinetic energy that their compression took, where the contacts are elastic.
  [[nodiscard]] double elastic_energy() const { return elastic_energy_; }
  /// This rank's share of them, among others that have no impulse.
  [[nodiscard]] Span<const Impact> records() const { return records_.read(); }
  /// Adds them to the list, once their step is taken.
  void keep();

  // The list has the impacts of a whole step: see clock.hpp.
  void clear_list() { impacts_.resize(context_.device, 0); }
  void scale_list(double factor);
  /// This rank's share: over all ranks, each comes up once.
  [[nodiscard]] const Array<Impact>& list() const { return impacts_; }
  /// Frees all but that list until the next step.
  void release();

 private:
  /// Flags the next round's contacts. Returns their largest speed on any rank, or 0.
  double find(const SolverInput& input);
  void prepare(SolverInput input, const Duties& duties);
  void align(const SolverInput& input, const Duties& duties);
  /// Returns whether the sweeps have stayed sound.
  bool solve_round(const Rules& rules, double fastest);
  double converge(const Sweep& kind, double tolerance);
  void end_round(const SolverInput& input);
  /// Adds a share of what the pass has found to the rebounds, at the times of `remainders_`.
  void add_kinks(Pass pass, float share);
  /// Gives each named body the earliest time of its mechanism, on any rank, and returns those.
  std::vector<float> share_named_times();

  RankContext context_;
  const NamedBodies& named_;
  NeighbourList& list_;
  JointSet& joints_;
  const Model& model_;
  FrictionModel friction_;
  double relative_tolerance_;
  std::deque<StrikingSet> sets_;
  Sweeper sweeper_;

  Rebounds rebounds_;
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
