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

/// The state of one named body.
struct NamedState {
  Pose pose;
  double angle = 0;           ///< about the axis of its `motion`
  Screw velocity;             ///< of its centre
  Screw load;                 ///< of the contacts in the last step, about its origin
  Tensor added_inertia;       ///< kg m², in its own axes: its bracing in the last step
  double extra_envelope = 0;  ///< m: what remains of earlier widenings of its envelope
  Screw external;             ///< its weight, force and torque in the last step
};

struct JointState {
  /// Whether its frames have been set on its bodies. If not, the rest is filled in from its table.
  bool has_frames = false;
  bool was_active = true;      ///< in the last step
  std::array<Pose, 2> frames;  ///< in each body's own axes: the anchor, and the axis as z
  std::array<double, 2> coordinates{};
  double first_distance = 0;  ///< the initial distance of its anchors
  Vec3d force;                ///< N, on the second body in the last step, without impacts
  std::uint64_t holds = 0;    ///< which rows were at a bound in the last step: see `hold_in`
};

/// The last impulse between two named bodies.
struct NamedImpulse {
  BodyId key_a = 0;
  BodyId key_b = 0;
  Vec3f impulse;
};

struct InletState {
  double owed = 0;                ///< grains that are due by its rate, and not yet inserted
  std::uint64_t poured = 0;       ///< new grains inserted so far
  std::uint64_t short_steps = 0;  ///< consecutive steps in which it found too little room
  std::vector<double> recycled;   ///< the radii of the grains that wait to be inserted again
};

/// Which bond tables have been applied, so that a restart does not make their bonds again.
struct MadeBonds {
  std::vector<std::string> tables;  ///< the names of the bond tables that have made their bonds
  double margin = 0;  ///< m: the margin with which the neighbour list holds all their bonds
};

/// The state that any run which starts from this one takes over, a branch too.
struct SolverState {
  std::vector<NamedImpulse> named_impulses;
  std::vector<InletState> inlets;  ///< one for each grains table, or none
  BodyId next_id = 0;
  std::vector<JointState> joints;  ///< one for each joint, or none
  MadeBonds bonds;
};

/// The neighbour list's state. With the grains' anchors it reproduces the list, and it decides
/// rebuilds.
struct ListState {
  Drift drift;
  Index level_shift = 0;             ///< of its LevelScale
  Index first_axis = 0;              ///< of its GridFrames
  std::vector<double> frame_limits;  ///< of each generation's GridFrame; none if there is no list
  std::uint64_t first_listed = 0;    ///< grains in the first generation, on all ranks
  std::uint64_t listed = 0;          ///< in all generations
  std::uint64_t age = 0;             ///< steps since the last rebuild
  std::uint64_t appended_row_steps = 0;  ///< the appended rows, summed over those steps
  // These two are for a periodic cell that deforms.
  CellShape cell;             ///< at the last rebuild
  double strain_allowed = 0;  ///< the strain since then for which the skins have room
};

/// See src/step/clock.hpp. Lengths of steps are in ticks, and 0 before a clock has begun.
struct ClockState {
  std::uint64_t periods = 0;
  std::uint64_t ticks = 0;
  std::uint64_t step = 0;
  std::uint64_t last_step = 0;
  double last_kick = 0;  ///< s
};

/// The state of the adaptive time stepping.
struct ControlState {
  std::uint64_t wait = 0;  ///< steps before the step may grow again
  double caution = 1;      ///< at least 1; it rises while overlaps grow beyond their limit
  /// Whether the last solve gave up. Its loads are then most likely unbounded, as when a prescribed
  /// motion leaves the bodies no room, and more sweeps would not help.
  bool is_jammed = false;
  bool has_solved = false;
  /// m: the largest overlap as the last step began. It starts at infinity, so that an initial
  /// overlap does not count as growth.
  double overlap = infinity;
  double wave_share = 0;  ///< a decaying maximum of `SpringMeasures::wave_share`
};

/// See src/step/jam.hpp.
struct JamState {
  double cleared_load = 0;  ///< m/s²: the largest that has proved to be no jam
  double load = 0;          ///< m/s²: as last measured
  double until = 0;         ///< s: when a jam that is suspected is tried again; 0 if there is none
  // The load and the overlap when the jam was first suspected.
  double first_load = 0;
  double first_overlap = 0;
};

/// The sums of one body's wall map, over all ranks. See src/step/wall_maps.hpp.
struct WallMapState {
  Index body = 0;
  double seconds = 0;                ///< the time over which its impulses were summed
  std::vector<std::uint64_t> words;  ///< of the body's own sum, and then of its triangles'
};

/// The further state that only a resumed run takes over.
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
struct InitialState {
  Migrants grains;  ///< this rank's share, which need not lie in its box
  Cuts cuts;
  SolverState solver_state;
  std::optional<ResumeState> resume_state;
};

}  // namespace scree
