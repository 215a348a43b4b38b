// Starts a new run from the checkpoint of another run (`start.from`).
#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "kernels/detect/simple_contacts.hpp"
#include "kernels/failure.hpp"
#include "kernels/sleep/frozen_impulses.hpp"
#include "src/restart/beginning.hpp"
#include "src/results/csv.hpp"
#include "src/results/warning_cap.hpp"
#include "src/scene/wording.hpp"
#include "src/setup/start.hpp"

namespace scree {
namespace {

/// Maps the name of a table to its index. The tables must outlive the map.
class TableIndex {
 public:
  template <class Table>
  explicit TableIndex(const std::vector<Table>& tables) {
    for (Index place = 0; place < tables.size(); ++place)
      places_.emplace(tables[place].name, place);
  }

  /// Returns `no_index` if no table has that name.
  [[nodiscard]] Index place_of(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? no_index : found->second;
  }

 private:
  std::unordered_map<std::string_view, Index> places_;
};

/// Maps the contact keys of the earlier run's cached impulses to this scene's numbering of shapes.
class KeyMap {
 public:
  KeyMap(const Scene& scene, const CheckpointHead& head) {
    std::vector<Index> first_shapes{0};
    for (const BodyTable& body : scene.bodies) {
      first_shapes.push_back(first_shapes.back() + static_cast<Index>(body.shapes.size()));
    }
    const TableIndex bodies(scene.bodies);
    for (const BodyStart& body : head.bodies) {
      const Index twin = bodies.place_of(body.name);
      for (Index shape = 0; shape < body.shape_count; ++shape) {
        const bool is_there = twin != no_index && shape < scene.bodies[twin].shapes.size();
        shapes_.push_back(is_there ? first_shapes[twin] + shape : first_shapes.back());
      }
    }
  }

  /// A shape that this scene lacks gets an unused number, so that it matches no contact.
  BodyId operator()(BodyId key) const {
    if (!is_feature_key(key)) return key;
    return feature_key(shapes_[shape_of_key(key)], static_cast<Index>(key));
  }

 private:
  std::vector<Index> shapes_;
};

void take_over_bodies(Scene& scene, const CheckpointHead& head) {
  const TableIndex saved(head.bodies);
  std::vector<std::string> overruled;
  for (BodyTable& body : scene.bodies) {
    const Index twin = saved.place_of(body.name);
    if (twin == no_index) continue;
    const BodyStart& began = head.bodies[twin];
    const BodyReport& ended = head.resume_state.report.named[twin];
    const auto is_new = [](const Vec3d& given, const Vec3d& first, const Vec3d& last) {
      return !(given == Vec3d{} || given == first || given == last);
    };
    if (is_new(body.pose.position, began.pose.position, ended.pose.position) ||
        is_new(body.velocity, began.velocity, ended.velocity) ||
        is_new(body.angular_velocity, began.angular_velocity, ended.angular_velocity)) {
      overruled.push_back(fmt::format(
          "{}: body.{} takes its pose and velocities from start.from, and not those given here. To "
          "place it anew, rename it",
          body.place, body.name));
    }
    body.saved_pose = body.pose = ended.pose;
    body.velocity = ended.velocity;
    body.angular_velocity = ended.angular_velocity;
    if (!body.motion) continue;
    const Motion& motion = *body.motion;
    for (int axis = 0; axis < 3; ++axis) {
      if (motion.offset[axis]) body.velocity[axis] = 0;
    }
    body.angular_velocity =
        motion.angle ? Vec3d{} : motion.axis * dot(motion.axis, ended.angular_velocity);
  }
  for (const std::string& warning : capped_warnings(overruled)) scene.warnings.push_back(warning);
}

/// Keeps the state of each unchanged joint. A joint that is new, or has another type or other
/// bodies, gets an empty state, which the simulation initialises from its table.
std::vector<JointState> take_over_joints(const Scene& scene, const CheckpointHead& head) {
  const TableIndex saved(head.joints);
  std::vector<JointState> states;
  for (const JointTable& joint : scene.joints) {
    const Index twin = saved.place_of(joint.name);
    const bool is_same = twin != no_index && head.joints[twin] == identity_of(joint, scene);
    states.push_back(is_same ? head.solver_state.joints[twin] : JointState{});
  }
  return states;
}

/// A saved pose already includes the initial offset of the body's prescribed motion. This subtracts
/// the offset, so that it is not applied twice.
void count_motions_from_saved_poses(Scene& scene) {
  const std::vector<double> readings = starting_readings(scene);
  for (BodyTable& body : scene.bodies) {
    if (!body.motion || !body.saved_pose) continue;
    const Screw offset = starting_offset(*body.motion, readings);
    body.pose.position = body.pose.position - offset.linear;
    if (!(offset.angular == Vec3d{})) {
      body.pose.orientation = turned(body.pose.orientation, -offset.angular);
    }
  }
}

/// For each grains table of the earlier run, returns its index in this scene, or `no_index`.
std::vector<Index> match_tables(Scene& scene, const CheckpointHead& head) {
  const TableIndex tables(scene.grains);
  std::vector<Index> groups;
  for (const std::string& name : head.grain_tables) {
    groups.push_back(tables.place_of(name));
    if (groups.back() != no_index) continue;
    scene.warnings.push_back(
        fmt::format("{}: this scene has no grains.{}, so those grains are left out",
                    scene.start_from->place, name));
  }
  for (const GrainsTable& table : scene.grains) {
    if (!std::holds_alternative<GrainsOfEarlierRun>(table.source)) continue;
    if (std::ranges::count(head.grain_tables, table.name) > 0) continue;
    const Words names(head.grain_tables.begin(), head.grain_tables.end());
    throw InputError(table.place,
                     fmt::format("grains.{} has no \"count\" or \"file\", and the run in "
                                 "start.from has no such table; {}",
                                 table.name, suggest(table.name, names, "tables")));
  }
  return groups;
}

/// A checkpoint stores the grains' radii but not their shapes, so the scene must give those again.
/// This refuses a table that has spheres in one run and shaped grains in the other.
void require_same_kinds(const Scene& scene, const CheckpointHead& head) {
  for (const GrainsTable& table : scene.grains) {
    if (std::ranges::count(head.grain_tables, table.name) == 0) continue;
    const std::optional<std::string> shape = grain_shape_in(head.scene, table.name);
    if (shape && !table.shape) {
      throw InputError(table.place,
                       fmt::format("grains.{} are not spheres in the run in start.from; give them "
                                   "their shape here too: shape = {}",
                                   table.name, *shape));
    }
    if (!shape && table.shape) {
      throw InputError(table.place,
                       fmt::format("grains.{} are spheres in the run in start.from; leave out "
                                   "\"shape\", or rename the table to place new grains",
                                   table.name));
    }
  }
}

/// Drops the grains of tables that this scene lacks, with their cached impulses. The other grains
/// get their new group, and are wrapped into the periodic cell.
void keep_matched(Migrants& migrants, const std::vector<Index>& groups, const Scene& scene) {
  std::size_t kept = 0;
  auto read = migrants.cached_impulses.begin();
  auto written = read;
  for (std::size_t i = 0; i < migrants.grains.size(); ++i) {
    Grain grain = migrants.grains[i];
    const Index count = migrants.cache_counts[i];
    grain.group = groups[grain.group];
    grain.position = scene.periodicity.wrapped(grain.position);
    if (grain.group != no_index) {
      migrants.grains[kept] = grain;
      migrants.cache_counts[kept++] = count;
      written = written == read ? read + count : std::copy(read, read + count, written);
    }
    read += count;
  }
  migrants.grains.resize(kept);
  migrants.cache_counts.resize(kept);
  migrants.cached_impulses.erase(written, migrants.cached_impulses.end());
}

/// Rescales the cached impulses to this run's step and unit of mass, so that they stand for the
/// same forces, and renumbers their keys.
void translate_impulses(InitialState& initial_state, const Model& model,
                        const CheckpointHead& head) {
  const KeyMap keys(model.scene, head);
  const auto factor =
      static_cast<float>(head.mass_unit / model.mass_unit * model.longest_step / head.step);
  for (CachedImpulse& cached : initial_state.grains.cached_impulses)
    cached = {keys(cached.other), cached.impulse * factor, cached.feature};
  for (const NamedImpulse& each : head.solver_state.named_impulses) {
    initial_state.solver_state.named_impulses.push_back(
        {keys(each.key_a), keys(each.key_b), each.impulse * factor});
  }
}

/// A pour goes on towards its count, and grains that were waiting to be recycled come in.
InletState take_over_inlet(Scene& scene, Index group, const InletState& saved,
                           GroupCensus& census) {
  const GrainsTable& table = scene.grains[group];
  if (!table.inlet && !saved.recycled.empty()) {
    scene.warnings.push_back(
        fmt::format("{}: grains.{} has no inlet, so {} grains that were waiting to be recycled are "
                    "left out",
                    table.place, table.name, saved.recycled.size()));
    return {.poured = saved.poured};
  }
  for (const double radius : saved.recycled) {
    census.min_radius = min(census.min_radius, radius);
    census.max_radius = max(census.max_radius, radius);
  }
  return {.poured = saved.poured, .recycled = saved.recycled};
}

/// A `[cell]` continues from the shape that the earlier run's cell had reached. A scene without one
/// is refused if its period differs from that shape, which would tear or crush the packing at the
/// periodic faces.
void take_over_cell(Scene& scene, const CheckpointHead& head) {
  for (const CellReport& cell : head.resume_state.report.cell) {
    const Periodicity reached(cell.shape);
    if (scene.cell) scene.periodicity = reached;
    for (const GrainsTable& table : scene.grains) {
      if (!scene.cell || std::ranges::count(head.grain_tables, table.name) > 0) continue;
      if (std::holds_alternative<GrainsOfEarlierRun>(table.source)) continue;
      throw InputError(table.place,
                       fmt::format("grains.{} cannot be added to the cell of the run in "
                                   "start.from, which has deformed; place them in that run",
                                   table.name));
    }
    const double misfit = norm_bound(scene.periodicity.edges() - reached.edges());
    const Vec3d periods = reached.period();
    const bool repeats_throughout = scene.periodicity.shape().volume() > 0;
    if (!repeats_throughout || misfit < 1e-6 * length(periods)) continue;
    throw InputError(
        scene.periodicity_place,
        fmt::format("the cell of the run in start.from has deformed, to {:g} × {:g} × "
                    "{:g} m. Add a [cell] table, which takes that shape over; an empty "
                    "one keeps it",
                    periods.x, periods.y, periods.z));
  }
}

Checkpoint open_earlier_run(Scene& scene, const Communicator& ranks) {
  const EarlierRun& from = *scene.start_from;
  if (!Checkpoint::exists_in(from.folder, ranks)) {
    throw InputError(from.place,
                     fmt::format("start.from: {} holds no checkpoint. A run leaves one, "
                                 "unless its output.checkpoint_interval is 0",
                                 from.folder.string()));
  }
  Checkpoint checkpoint(from.folder, ranks);
  if (!checkpoint.head().is_finished) {
    scene.warnings.push_back(
        fmt::format("{}: the run in start.from has not ended; its checkpoint is of t = {} s",
                    from.place, tidy_time(checkpoint.head().resume_state.report.time)));
  }
  return checkpoint;
}

}  // namespace

Beginning branch(Scene& scene, const Communicator& ranks, std::uint64_t host_bytes) {
  const Checkpoint checkpoint = open_earlier_run(scene, ranks);
  const CheckpointHead& head = checkpoint.head();
  take_over_cell(scene, head);
  take_over_bodies(scene, head);
  ranks.together([&] { count_motions_from_saved_poses(scene); });
  const std::vector<Index> groups = match_tables(scene, head);
  require_same_kinds(scene, head);

  InitialState initial_state{.grains = checkpoint.read_grains(host_bytes)};
  wake_all(initial_state.grains, head.step);
  keep_matched(initial_state.grains, groups, scene);
  InheritedGrains inheritance{initial_state.grains.grains, std::vector<bool>(scene.grains.size()),
                              head.solver_state.next_id};
  for (const Index group : groups) {
    if (group != no_index) inheritance.tables[group] = true;
  }
  Population population = populate(scene, ranks, inheritance, host_bytes);
  std::ranges::copy(population.warnings, std::back_inserter(scene.warnings));
  initial_state.grains.grains.insert(initial_state.grains.grains.end(), population.grains.begin(),
                                     population.grains.end());
  initial_state.cuts = population.cuts;

  initial_state.solver_state.joints = take_over_joints(scene, head);
  initial_state.solver_state.bonds = head.solver_state.bonds;
  initial_state.solver_state.inlets.resize(scene.grains.size());
  for (std::size_t then = 0; then < groups.size(); ++then) {
    if (groups[then] == no_index) continue;
    initial_state.solver_state.inlets[groups[then]] =
        take_over_inlet(scene, groups[then], head.solver_state.inlets[then],
                        population.census.groups[groups[then]]);
  }
  translate_impulses(initial_state, Model(scene, population.census), head);
  return {population.census, std::move(initial_state)};
}

}  // namespace scree
