// What a simulation carries from step to step, besides its grains. It is the same on all ranks.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "decomposition/cuts.hpp"
#include "kernels/bodies/grain_store.hpp"
#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/drift.hpp"
#include "src/step/report.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

struct NamedState {
  Pose pose;
  double angle = 0;        ///< about its motion's axis
  Screw velocity;          ///< of its centre
  Screw load;              ///< of the contacts in the last step, about its origin
  Tensor added_inertia;    ///< kg m², in its own axes: how it was braced in the last step
  double extra_slack = 0;  ///< m: what is left of the widenings of its envelope
  Screw external;          ///< its weight, force and torque in the last step
};

struct JointState {
  /// Whether it has been fitted to its bodies. If not, the rest is filled in from its table.
  bool is_seated = false;
  bool was_active = true;      ///< in the last step
  std::array<Pose, 2> frames;  ///< in each body's own axes: the anchor, and the axis as z
  std::array<double, 2> coordinates{};
  double first_distance = 0;  ///< of its anchors
  Vec3d force;                ///< N, on the second body in the last step, but for impacts
  std::uint64_t holds = 0;    ///< which of its rows were at a bound then: see `hold_in`
};

/// The last impulse between two named bodies.
struct NamedImpulse {
  BodyId key_a = 0;
  BodyId key_b = 0;
  Vec3f impulse;
};

struct InletState {
  double owed = 0;                ///< grains that its rate has asked for, and that are not yet in
  std::uint64_t poured = 0;       ///< of its `count`
  std::uint64_t short_steps = 0;  ///< in a row, in which it found too little room
  std::vector<double> recycled;   ///< the radii of those that wait to come in again
};

struct MadeBonds {
  std::vector<std::string> tables;  ///< the names of those that have cemented their grains
  double margin = 0;                ///< m: with which the neighbour list holds all their bonds
};

/// What a run that starts from this one takes over.
struct SolverState {
  std::vector<NamedImpulse> named_impulses;
  std::vector<InletState> inlets;  ///< one for each grains table, or none
  BodyId next_id = 0;
  std::vector<JointState> joints;  ///< one for each joint, or none
  MadeBonds bonds;
};

/// With the grains' anchors, this makes the neighbour list again, and tells when it is rebuilt.
struct ListState {
  Drift drift;
  Index level_shift = 0;             ///< of its LevelScale
  Index first_axis = 0;              ///< of its GridFrames
  std::vector<double> frame_limits;  ///< of each generation's GridFrame; none if there is no list
  std::uint64_t first_listed = 0;    ///< grains in the first generation, on all ranks
  std::uint64_t listed = 0;          ///< in all generations
  std::uint64_t age = 0;             ///< steps
  std::uint64_t wear = 0;  ///< the sum, over those steps, of the grains in later generations
  // Of a cell that deforms.
  CellShape cell;             ///< at the last rebuild
  double strain_allowed = 0;  ///< since then, for which the skins have room
};

/// See src/step/clock.hpp. Lengths of steps are in ticks, and 0 before a clock has begun.
struct ClockState {
  std::uint64_t periods = 0;
  std::uint64_t ticks = 0;
  std::uint64_t step = 0;
  std::uint64_t last_step = 0;
  double last_kick = 0;  ///< s
};

/// What the choice of steps has learnt.
struct ControlState {
  std::uint64_t wait = 0;  ///< steps before one may be longer again
  double caution = 1;      ///< at least 1; it rises while overlaps grow beyond their limit
  /// Whether the last solve gave up. Its loads then most likely have no bound, as when a prescribed
  /// motion leaves the bodies no room, and more effort would be in vain.
  bool is_jammed = false;
  bool has_solved = false;
  /// m: the largest as the last step began. That with which a run begins is none of its doing.
  double overlap = infinity;
  double wave_share = 0;  ///< the largest of late: see `SpringMeasures::wave_share`
};

/// See src/step/jam.hpp.
struct JamState {
  double cleared_load = 0;  ///< m/s²: the largest that has proved to be no jam
  double load = 0;          ///< m/s²: as last measured
  double until = 0;         ///< s: when a jam that is suspected is tried again; 0 if there is none
  // When it was first suspected.
  double first_load = 0;
  double first_overlap = 0;
};

/// See src/step/wall_maps.hpp. It is summed over the ranks.
struct WallMapState {
  Index body = 0;
  double seconds = 0;                ///< for which its impulses have acted
  std::vector<std::uint64_t> words;  ///< of the body's own sum, and then of its triangles'
};

/// What only a resumed run takes over as well.
struct ResumeState {
  StepReport report;  ///< from which the next step was planned: its overlap and probes lag a step
  Tally tally;
  std::vector<NamedState> named;
  ListState list;
  ClockState clock;
  ControlState control;
  JamState jam;
  std::vector<Means> probes;  ///< as formulas will next read them; none if they must be measured
  SleepState sleep;
  std::vector<WallMapState> wall_maps;
};

/// All that a simulation begins with.
struct Origin {
  Migrants grains;  ///< this rank's share, wherever they are
  Cuts cuts;
  SolverState solver_state;
  std::optional<ResumeState> resume_state;
};

}  // namespace scree
