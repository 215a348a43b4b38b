// A scene as the user described it, checked and with its defaults filled in. It never changes.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "kernels/bodies/cement.hpp"
#include "kernels/bodies/surface_law.hpp"
#include "kernels/flow/meter.hpp"
#include "kernels/joints/joint_type.hpp"
#include "kernels/math/periodicity.hpp"
#include "kernels/math/tensor.hpp"
#include "kernels/shapes/shape.hpp"
#include "kernels/shapes/volume.hpp"
#include "kernels/solve/settings.hpp"
#include "src/scene/formula.hpp"

namespace scree {

struct Material {
  std::string name;
  double density = 0;
  double youngs_modulus = 0;  ///< Pa; 0 if it is rigid
  double poissons_ratio = 0;
};

/// Grains that are read from a CSV or LAMMPS file.
struct GrainFile {
  std::filesystem::path path;
  std::optional<std::string> group;  ///< takes only the rows of this group, or LAMMPS atom type
  bool keep_ids = true;              ///< whether an `id` column gives the grains their ids
  std::optional<std::uint64_t> timestep;  ///< the snapshot of a LAMMPS dump; by default its last
  std::optional<std::string> units;       ///< overrides the units that a LAMMPS file states
  double default_radius = 0;              ///< used if the file has no radii; 0 requires them
};

/// A point of a sieve curve: the share of the mass that is in grains of up to this radius.
struct SievePoint {
  double radius = 0;
  double passing = 0;
};

/// A regular lattice of grains, in rows along x and layers along z.
struct GrainLayout {
  Vec3d origin;  ///< the first centre
  Vec3d spacing;
  Vec3<std::uint64_t> counts;
  bool staggers = false;

  /// Whether a layer is shifted by half a spacing in x. Its rows then have one grain fewer.
  [[nodiscard]] bool is_shifted(std::uint64_t layer) const { return staggers && layer % 2 == 1; }
  [[nodiscard]] std::uint64_t in_layer(std::uint64_t layer) const {
    return (counts.x - (is_shifted(layer) ? 1 : 0)) * counts.y;
  }
};

/// How a table's grains are poured.
struct Feed {
  Formula rate;  ///< grains a second, or kg/s
  bool is_by_mass = false;
  bool is_endless = false;
};

/// Grains that Scree generates: at random in a region, on a lattice, or by pouring.
struct GrainFill {
  /// The number of grains. With a `mass` or a `solid_fraction`, it follows from the mean grain. An
  /// endless pour draws its sizes in batches of this many.
  std::uint64_t count = 0;
  Region region;
  std::uint64_t seed = 0;
  double min_radius = 0;
  double max_radius = 0;
  double mean_mass = 0;               ///< kg
  double mass = 0;                    ///< kg, or 0 if it is not given
  double solid_fraction = 0;          ///< 0 if it is not given
  std::optional<Feed> feed;           ///< empty if all are placed at the start
  std::vector<SievePoint> sieve;      ///< ascending; empty if radii are uniform by number
  std::optional<GrainLayout> layout;  ///< empty for random places; else `region` encloses it
};

/// One part of a body or of a shaped grain.
struct BodyShape {
  Shape shape;
  Pose pose;  ///< within the body
};

/// The shape of non-spherical grains. A grain's position is its centre of mass, and its radius is
/// that of its bounding sphere about that point. Each grain is this shape, scaled to its radius.
struct GrainShape {
  std::vector<BodyShape> parts;  ///< all solid, and moved so that the centre of mass is the origin
  double radius = 0;             ///< as given, unscaled
  double fullness = 1;           ///< its volume ÷ that of its bounding sphere
  Tensor inertia;                ///< the inertia tensor ÷ (mass × radius²)
};

/// The source of a table whose grains all come from `start.from`.
struct GrainsOfEarlierRun {};

/// A `[grains.NAME]` table.
struct GrainsTable {
  std::string name;
  std::string place;  ///< where its `file` or `count` is written, as in "tank.toml:14"
  Index material = 0;
  std::variant<GrainFile, GrainFill, GrainsOfEarlierRun> source;
  std::optional<GrainShape> shape;  ///< empty for spheres
  /// The initial orientation of grains that are placed or poured; empty for a random one.
  std::optional<Quaternion> orientation = Quaternion{};
  std::optional<Region> inlet;    ///< where grains are poured, also those that a sink recycles
  std::optional<Vec3d> velocity;  ///< replaces a file's velocities
  Formula active{1.0};

  /// A grain's volume ÷ that of its bounding sphere.
  [[nodiscard]] double fullness() const { return shape ? shape->fullness : 1; }

  /// Its source, if it is poured (it has a `rate` or a `mass_rate`); otherwise null.
  [[nodiscard]] const GrainFill* pour() const {
    const auto* fill = std::get_if<GrainFill>(&source);
    return fill != nullptr && fill->feed ? fill : nullptr;
  }
};

/// A `[sink.NAME]` table.
struct SinkTable {
  std::string name;
  Region region;
  bool recycles = false;
  Formula active{1.0};
};

/// A `[meter.NAME]` table.
struct MeterTable {
  std::string name;
  Meter meter;
};

/// Velocities at the nodes of a regular grid, with x running fastest.
struct FlowField {
  Vec3d origin;
  Vec3d spacing;
  Vec3<int> counts;
  std::vector<Vec3d> velocities;
};

/// The `[fluid]` table.
struct FluidTable {
  double density = 0;
  double viscosity = 0;  ///< Pa s
  Region region;         ///< effectively unbounded if it is not given
  /// The Readings of these formulas have three more values at the end: x, y and z.
  std::array<Formula, 3> velocity;
  bool varies_in_space = false;
  std::filesystem::path file;  ///< the VTK file of `field`; empty if the formulas are used
  std::shared_ptr<const FlowField> field;
};

/// The `[cell]` table. Compression is positive.
struct CellTable {
  std::string place;
  std::array<Formula, 3> strain_rate;            ///< xx, yy and zz
  std::array<Formula, 3> shear_rate;             ///< xy, xz and yz: xz is ∂vₓ/∂z
  std::array<std::optional<Formula>, 3> stress;  ///< in place of a strain rate
  std::optional<double> max_strain_rate;
};

/// A `[bond.NAME]` table.
struct BondTable {
  std::string name;
  std::string place;
  std::vector<Index> groups;
  Cement cement;
};

/// A `[probe.NAME]` table.
struct ProbeTable {
  std::string name;
  Region region;
};

/// A `[field.NAME]` table.
struct FieldTable {
  std::string name;
  Box box;
  Vec3<int> cells;
};

/// The grains and columns that frames hold. By default, all.
struct FrameSelection {
  std::set<std::string, std::less<>> omitted_columns;
  std::optional<Region> region;  ///< only grains whose centres are in it are kept
  double sample = 1;             ///< the share of the ids that is kept

  [[nodiscard]] bool has_column(std::string_view name) const {
    return !omitted_columns.contains(name);
  }
};

struct EarlierRun {
  std::filesystem::path folder;
  std::string place;
};

/// Prescribed motion, as offsets from a body's starting pose. An empty component is "free".
struct Motion {
  std::array<std::optional<Formula>, 3> offset{Formula{}, Formula{}, Formula{}};
  Vec3d axis{0, 0, 1};  ///< a unit vector in world axes, through the body's origin
  std::optional<Formula> angle = Formula{};
};

struct MassProperties {
  double mass = 0;  ///< positive if the body is free in any way; else it may be 0
  /// Centre of mass, in the body's axes; zero if `motion.angle` is free.
  Vec3d centre;
  std::array<Vec3d, 3> inertia;  ///< rows of the tensor about `centre`, in the body's axes
};

/// The velocity of a body's surface relative to the body, in its own axes, as on a conveyor belt or
/// a pulley.
struct SurfaceMotion {
  std::array<Formula, 3> velocity;
  Vec3d axis{0, 0, 1};
  Vec3d at;
  Formula speed;  ///< rad/s
};

/// A `[body.NAME]` table.
struct BodyTable {
  std::string name;
  std::string place;
  Index material = 0;  ///< meaningless without shapes
  std::vector<BodyShape> shapes;
  Pose pose;
  /// From `start.from`: the pose in which the earlier run left the body. It includes the initial
  /// offsets of a `motion`, which `pose` does not.
  std::optional<Pose> saved_pose;
  Vec3d velocity;  ///< of the origin
  Vec3d angular_velocity;
  MassProperties mass;
  std::optional<Motion> motion;  ///< empty for a free body; all zero for a fixed one
  std::array<Formula, 3> force;  ///< acts at the centre of mass
  std::array<Formula, 3> torque;
  SurfaceMotion surface;
  /// Archard's coefficient ÷ the hardness, in 1/Pa. The worn volume is this × the normal force ×
  /// the sliding distance.
  std::optional<double> wear_rate;
  std::vector<Index> ignored_groups;
  Index collision_group = no_index;  ///< the number of its collision group, if any
  std::vector<Index> ignored_collision_groups;
  Formula active{1.0};
  bool is_recorded = true;  ///< in body/NAME.csv
};

/// A joint motor, which drives its coordinate to a position or a speed, or applies an effort.
struct Motor {
  enum class Kind : std::uint8_t { position, speed, effort };

  Kind kind = Kind::speed;
  Formula target;
  std::optional<Formula> max_effort;
  double max_speed = infinity;
};

/// The limits, motor, spring-damper and friction of one joint coordinate.
struct Drive {
  double start = 0;  ///< the initial value of an angle or a displacement
  double low = -infinity;
  double high = infinity;
  std::optional<Motor> motor;
  double stiffness = 0;
  double damping = 0;
  double friction = 0;  ///< N or N m, independent of the load
  /// The rest length of a spring, or the length of a distance joint. If it is empty, the
  /// coordinate's initial value is used.
  std::optional<double> length;
};

/// A `[joint.NAME]` table. Its anchors and unit axes are in world coordinates, at the start.
struct JointTable {
  std::string name;
  std::string place;
  JointType type = JointType::fixed;
  std::array<Index, 2> bodies{no_index, no_index};  ///< `no_index` is the ground
  std::array<Vec3d, 2> anchors;                     ///< equal, unless `at2` is given
  /// Equal, unless `axis2` is given; perpendicular in a universal joint.
  std::array<Vec3d, 2> axes;
  std::array<Drive, 2> drives;
  bool collides = false;  ///< whether its two bodies collide with each other
  Formula active{1.0};
  bool is_recorded = true;  ///< in joint/NAME.csv
};

/// Whether the body has any degree of freedom, so that contacts can move it.
bool is_free(const BodyTable& body);

struct Scene {
  struct Text;  ///< what `scene_as_run` needs

  std::filesystem::path file;

  double step = 0;  ///< 0 if the step is adaptive
  double max_step = infinity;
  double end = 0;
  std::uint64_t step_count = 0;  ///< with a fixed `step`: the steps needed to reach `end`
  std::string step_place;
  Formula until;  ///< ends the run when it is not 0
  Vec3d gravity{0, 0, -9.81};
  Periodicity periodicity;
  std::string periodicity_place;
  std::optional<CellTable> cell;
  std::optional<FluidTable> fluid;
  std::optional<EarlierRun> start_from;

  /// Its `tolerance` and `margin` are unset: their defaults depend on the grains' sizes.
  SolverSettings solver;
  std::optional<double> tolerance;
  std::optional<double> margin;

  std::vector<Material> materials;
  std::vector<SurfaceLaw> laws;  ///< of materials a and b, at a × materials.size() + b

  // Each list has the tables of the scene's file in their order, then those of its includes, then
  // those of its chains. Group numbers count `grains` first, then `bodies`.
  std::vector<GrainsTable> grains;
  std::vector<BodyTable> bodies;
  std::vector<JointTable> joints;
  HostGeometry geometry;
  std::vector<std::filesystem::path> shape_files;
  std::vector<std::filesystem::path> included_files;
  std::vector<BondTable> bonds;
  std::vector<SinkTable> sinks;
  std::vector<MeterTable> meters;
  std::vector<ProbeTable> probes;
  std::vector<FieldTable> fields;
  bool formulas_read_probes = false;

  // In seconds; 0 turns an output off.
  double frame_interval = 0;
  double series_interval = 0;
  double checkpoint_interval = 0;
  double contact_interval = 0;
  double field_interval = 0;
  double wall_interval = 0;
  FrameSelection frame_selection;
  bool writes_dumps = false;              ///< whether frames are also written as LAMMPS dumps
  std::set<std::uint64_t> problem_steps;  ///< the steps whose contact problems are exported
  bool writes_local_problems = false;

  double max_imbalance = 0;  ///< the load imbalance that triggers rebalancing; 0 for never

  std::vector<std::string> warnings;  ///< each begins with its place, such as "tank.toml:14"
  std::shared_ptr<const Text> text;

  /// Whether the state after so many steps, at this time, is at `time.end` or beyond it.
  [[nodiscard]] bool has_ended(std::uint64_t steps, double time) const {
    return step > 0 ? steps >= step_count : time >= end * (1 - 1e-13);
  }
  /// Whether the run had already reached `time.end` one step earlier, at `time_before`.
  [[nodiscard]] bool had_ended(std::uint64_t steps, double time_before) const {
    return steps > 0 && has_ended(steps - 1, time_before);
  }
  [[nodiscard]] Index group_count() const {
    return static_cast<Index>(grains.size() + bodies.size());
  }
  /// Whether loads are accumulated over the body's surface, for a wall map or for wear.
  [[nodiscard]] bool is_mapped(const BodyTable& body) const {
    return body.wear_rate || (wall_interval > 0 && body.is_recorded && !body.shapes.empty());
  }
  /// The columns that sinks and probes have for each grains table: see `table_columns`.
  [[nodiscard]] std::vector<std::string> columns_by_table() const;
  /// The scene's own file, and those of its grains, shapes, includes and flow.
  [[nodiscard]] std::vector<std::filesystem::path> input_files() const;
  [[nodiscard]] const std::string& group_name(Index group) const {
    return group < grains.size() ? grains[group].name : bodies[group - grains.size()].name;
  }
};

/// Whether the scene has loose solids with flat sides. A stack of them needs more sweeps: with too
/// few it is soft, and buckles even though the residual is within the tolerance.
bool can_be_stacked(const Scene& scene);

/// Whether any of its materials has a Young's modulus.
bool is_elastic(const Scene& scene);

/// Clips a box that is longer than a period to exactly one period, so that nothing counts twice.
Region cut_to_periods(Region region, const Periodicity& periodicity);

/// Elastic materials, bonds and a [cell] work only with the default solver. If the scene has one,
/// returns the text that ends the message "KEY needs …" for other settings; otherwise null.
const char* needs_default_sweeps(const Scene& scene);

/// Reads a scene file and applies `overrides`, each a "KEY=VALUE". Throws InputError.
Scene read_scene(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The same for text that is already in memory. `file` names it, and anchors its relative paths.
Scene parse_scene(std::string_view text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides = {});

/// The scene as TOML, with the defaults that do not depend on its grains. It gives the same run
/// from any folder.
std::string scene_as_read(const Scene& scene);
/// As `scene_as_read`, but with every default. This is the scene.toml of a run's folder.
std::string scene_as_run(const Scene& scene, const SolverSettings& solver);
/// As `scene_as_read`, but with only the keys that the user has set.
std::string scene_as_given(const Scene& scene);

/// Reads the scene again, with the values of an earlier run's scene for the keys that it leaves
/// out. A key that `given_then` has is not taken, since the user has removed it. Nor is one that
/// only says when the run ends or what it writes. Throws InputError.
Scene with_defaults_of(const Scene& scene, std::string_view as_run_then,
                       std::string_view given_then);

/// Compares two scenes as run, and describes the first difference that would change the motion, if
/// any. The end time, the outputs and the folders of input files do not count.
std::optional<std::string> first_difference(std::string_view then, std::string_view now);

/// The `shape` of a grains table in a scene as run, as TOML. Empty if its grains are spheres.
std::optional<std::string> grain_shape_in(std::string_view as_run, const std::string& table);

}  // namespace scree
