// The data that a simulation gives to the writers of results. They depend on nothing else of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "comm/traffic.hpp"
#include "kernels/bodies/grain.hpp"
#include "kernels/math/periodicity.hpp"

namespace scree {

/// A named body at the end of a step.
struct BodyReport {
  BodyId id = 0;
  Pose pose;       ///< of its origin
  Vec3d velocity;  ///< of its origin
  Vec3d angular_velocity;
  Vec3d force;   ///< of its contacts, as a mean over the step
  Vec3d torque;  ///< likewise, about its origin
};

/// A joint at the end of a step. All is zero while it is not active.
struct JointReport {
  Vec3d force;       ///< on the second body, as a mean over the step
  Vec3d torque;      ///< likewise, about that body's anchor
  double error = 0;  ///< m: the constraint violation
  // These three refer to its first coordinate.
  double position = 0;
  double speed = 0;
  double effort = 0;  ///< of the motor and the spring, as a mean over the step
};

/// A number of grains and their mass. In a probe each counts by the fraction inside, and at a meter
/// with the sign of its crossing.
struct Amount {
  double count = 0;
  double mass = 0;  ///< kg
};

/// What a sink has taken so far.
struct SinkReport {
  std::uint64_t count = 0;
  double mass = 0;
  std::vector<Amount> by_table;
};

/// Averages over the grains in a probe, or in a cell of a field.
struct Means {
  double grains = 0;  ///< each counts by the share of its volume that lies inside
  double solid_fraction = 0;
  double coordination_number = 0;
  Vec3d velocity;
  Vec3d normal_stress;  ///< xx, yy, zz; compression is positive
  Vec3d shear_stress;   ///< xy, xz, yz
  std::vector<Amount> by_table;

  [[nodiscard]] double pressure() const {
    return (normal_stress.x + normal_stress.y + normal_stress.z) / 3;
  }
};

/// A periodic cell that deforms, at the end of a step.
struct CellReport {
  CellShape shape;
  Triangular3d rate;    ///< 1/s: its velocity gradient in that step
  Triangular3d stress;  ///< the mean in that step, which is symmetric; compression is positive
  double solid_fraction = 0;
  double coordination_number = 0;

  [[nodiscard]] Vec3d flow_at(const Vec3d& point) const { return rate * (point - shape.centre); }
};

struct BondReport {
  std::uint64_t intact = 0;
  std::uint64_t broken = 0;  ///< so far
};

/// The state after `step` steps. It is the same on every rank.
struct StepReport {
  std::uint64_t step = 0;
  double time = 0;
  double time_before = 0;      ///< at which the step began
  double length = 0;           ///< s: of the step, or of its shortest substep
  double weight = 1;           ///< the weight of its forces in a mean over steps
  std::uint64_t bodies = 0;    ///< grains and named bodies
  std::uint64_t contacts = 0;  ///< in the step's solve, open ones too
  std::uint64_t iterations = 0;
  double residual = 0;
  double max_overlap = 0;
  double kinetic_energy = 0;
  std::uint64_t inserted = 0;  ///< so far
  std::uint64_t removed = 0;
  std::uint64_t waiting = 0;  ///< grains that are due, but have found no room in their inlets
  // These lists are in the scene's order.
  std::vector<BodyReport> named;
  std::vector<SinkReport> sinks;
  std::vector<Means> probes;  ///< as last measured
  std::vector<JointReport> joints;
  std::vector<Amount> meters;
  std::vector<BondReport> bonds;
  std::vector<CellReport> cell;      ///< one, or none
  std::vector<double> wear_volumes;  ///< m³, of each named body; empty if none wears
};

/// Wall-clock seconds.
struct Seconds {
  double total = 0;
  double setup = 0;
  double detect = 0;
  double solve = 0;
  double exchange = 0;
  double output = 0;
};

/// Counters and maxima over all steps so far.
struct Tally {
  std::uint64_t unconverged_steps = 0;
  std::uint64_t contact_iterations = 0;
  std::uint64_t envelope_retries = 0;     ///< solves begun again because a body left its envelope
  std::uint64_t divergence_retries = 0;   ///< solves begun again with a smaller ω
  double max_joint_error = 0;             ///< m
  std::uint64_t solves = 0;               ///< steps, with each substep counted as one
  double worst_overlap = 0;               ///< m: the largest that a step has made or deepened
  std::uint64_t list_rebuilds = 0;        ///< of the whole neighbour list
  std::uint64_t list_appends = 0;         ///< of a generation to it
  std::uint64_t doubtful_bond_steps = 0;  ///< see `BondMeasures::is_doubtful`
};

/// The load imbalance: the busiest rank's work ÷ the mean.
struct Balance {
  double imbalance = 1;
  double max_imbalance = 1;  ///< over the steps
  std::uint64_t rebalances = 0;
};

/// The contents of summary.json, apart from the last StepReport.
struct Summary {
  std::string status;                 ///< "running", "done", "stopped" or "failed"
  std::string error;                  ///< why, if it failed
  std::vector<std::string> warnings;  ///< that this process has given
  std::uint64_t state_hash = 0;
  std::uint64_t fallen = 0;
  std::uint64_t asleep = 0;
  double min_grain_radius = infinity;  ///< of the grains that exist at present
  Tally tally;
  Seconds seconds;  ///< on the rank that took longest over each
  std::vector<Seconds> rank_seconds;
  std::uint64_t peak_bytes = 0;
  std::uint64_t peak_gpu_bytes = 0;
  Balance balance;
  Traffic traffic;               ///< its messages and bytes are summed over the ranks
  Traffic busiest_traffic;       ///< each count on the rank where it is largest
  std::uint64_t first_step = 0;  ///< the step at which this process began or resumed the run
  int ranks = 1;
  int threads = 1;
  std::string device;
  std::string transport;
};

/// Two bodies whose gap is not positive: a row of `scree contacts`.
struct TouchingPair {
  BodyId a = 0;  ///< the lower id
  BodyId b = 0;
  Index group_a = 0;
  Index group_b = 0;
  double gap = 0;
  double smaller_radius = 0;
  Vec3d normal;  ///< from a towards b
  Vec3d point;   ///< midway between the two surfaces
};

/// Two bodies that touch, or that carried a force in the last step.
struct LoadedPair {
  TouchingPair pair;
  Vec3d force;  ///< N, on b
};

/// A contact that carried a force in the last step: a line of the contact network.
struct ForceLink {
  BodyId a = 0;  ///< the lower id
  BodyId b = 0;
  Vec3d from;  ///< a grain's centre, or the point on a named body
  Vec3d to;
  Vec3f force;  ///< N, on b
  float normal_force = 0;
  float slip_speed = 0;
};

}  // namespace scree
