// The projected Jacobi iteration over all ranks, for one set of contacts. Joints answer each sweep.
// Other methods get the same problem as matrices, and a sweep then applies what they find.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "comm/halo.hpp"
#include "kernels/solve/momentum.hpp"
#include "kernels/solve/schedule.hpp"
#include "src/step/detection.hpp"
#include "src/step/shared_impulses.hpp"

namespace scree {

struct Solution {
  enum class Ending : std::uint8_t {
    converged,
    out_of_sweeps,
    diverged,
    outrun,  ///< a body is leaving the envelope in which its contacts were found
  };

  Ending ending = Ending::converged;
  int sweeps = 0;
  int divergences = 0;  ///< how often it began again with a smaller ω
  double residual = 0;
};

/// What restitution adds to the velocities, once the bodies have moved.
struct Rebound {
  Array<Row> rows;  ///< empty if nothing bounces
  std::vector<Exerted> on_named;
  std::uint64_t sweeps = 0;
};

/// The push's impulses on each named body.
struct Pushes {
  std::vector<Screw> by_joints_alone;
  std::vector<Screw> total;
};

/// All members are collective, and decide alike on every rank.
class ContactSolver {
 public:
  /// Frees the spheres of the detection, unless it will need them again.
  ContactSolver(const Workplace& workplace, const Model& model, const Rules& rules,
                const NamedBodies& named, JointSolver& joints, Detection& detection, Halo& halo,
                bool keeps_ties, const FirstSolve& first = {});

  /// Improves the impulses, one for each contact, and leaves their velocity increments in `rows`.
  Solution solve(Impulses& impulses);
  /// After `solve`, with its impulses. It zeroes those of the impacts, and adds to the reactions.
  [[nodiscard]] Rebound rebound(Impulses& impulses, std::vector<Reaction>& reactions);
  /// This rank's share of the problem, after `solve`. They must have been kept.
  [[nodiscard]] Ties ties(const Impulses& impulses) const {
    return {ties_->with(impulses), joints_.ties()};
  }
  /// What the solve exerts on each named body.
  [[nodiscard]] std::vector<Exerted> impulses_on_named();

  /// Replaces `rows` by the velocities that move overlaps apart and close joints.
  Pushes push_apart();

  [[nodiscard]] const Array<Row>& rows() { return schedule_->rows(); }

 private:
  Solution solve_by_sweeps(const Impulses& impulses);
  Solution solve_as_matrices(Impulses& impulses);
  void apply(const Impulses& impulses);
  Solution iterate(const Impulses& impulses, bool may_give_up);
  [[nodiscard]] Sweep next_sweep(Momentum& momentum, bool is_last) const;
  void run(const Sweep& sweep);
  [[nodiscard]] double residual() const;
  [[nodiscard]] bool is_converged(const Solution& so_far) const;
  [[nodiscard]] bool is_diverging(double residual, double first_residual) const;
  [[nodiscard]] bool has_outrunner();

  Workplace workplace_;
  const Model& model_;
  Rules rules_;
  const NamedBodies& named_;
  JointSolver& joints_;
  Detection& detection_;
  Halo& halo_;
  Array<float> inverse_masses_;
  Problem problem_;
  std::unique_ptr<SweepSchedule> schedule_;
  std::unique_ptr<GeneralSweeps> general_;  ///< null in a scene without such contacts
  SharedImpulses shared_;
  std::optional<ContactTies> ties_;
  float step_factor_ = 1;
};

}  // namespace scree
