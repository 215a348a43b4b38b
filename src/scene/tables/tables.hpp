// The readers of a scene's tables. Each has a file in this folder, and throws InputError.
#pragma once

#include <functional>

#include "src/scene/assemblies/library.hpp"
#include "src/scene/document/table.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// Reads every table, and writes the defaults into `document`, whose assemblies must have been
/// gathered. Returns the parameters of the scene's own file that its includes and chains have read.
std::set<std::string> read_tables(Value& document, const AssemblyFiles& files, Scene& scene);

/// `scope` is the one that `field` refers to. The parameters that it already has keep their values.
void read_parameters(const Field& field, Scope& scope);

void read_time(const Field& field, Scene& scene);
void read_world(const Field& field, bool has_cell, Scene& scene);
/// Call after `read_world`.
FluidTable read_fluid(const Field& field, const Periodicity& periodicity);
/// `top` is the scene's root table. Call after reading the grains, the bodies and the fluid.
CellTable read_cell(const Table& top, const Scene& scene);
/// Call after reading the grains.
BondTable read_bond(const Field& field, const Scene& scene);
/// Call after reading the grains, bodies, joints, fluid, cell and bonds.
void read_solver(const Field& field, Scene& scene);
void read_start(const Field& field, Scene& scene);
void read_parallel(const Field& field, Scene& scene);
/// Call after reading the time, the materials, the cell and the bonds.
void read_output(const Field& field, Scene& scene);

/// The material that a grains table or a body names.
Index read_material_of(const Table& table);

GrainsTable read_grains(const Field& field, Scene& scene);
/// Returns the radius of the table's `shape`, or 0 if it has none.
double read_grain_shape(const Table& table, GrainsTable& grains, Scene& scene);
/// Reads the grains' sizes into `fill`, and sets its count to `count_for(the mean volume of a
/// grain)`.
void read_grain_sizes(const Table& table, double shape_radius, double fullness,
                      const std::function<std::uint64_t(double)>& count_for, GrainFill& fill,
                      Scene& scene);
Region read_region(const Field& field);
/// As `read_region`, but refuses a region that is longer than a period and so would overlap itself.
Region read_region_within(const Field& field, const Periodicity& periodicity);
/// Reads a path relative to the file that has it. The document gets the absolute path, since the
/// scene as run is read from another folder.
std::filesystem::path read_path(const Field& field, std::string_view expected);

/// Call after reading the grains.
SinkTable read_sink(const Field& field, const Scene& scene);
MeterTable read_meter(const Field& field);
ProbeTable read_probe(const Field& field, const Scene& scene);
FieldTable read_field(const Field& field, const Scene& scene);

/// Also adds the body's hulls, meshes and profiles to the scene's geometry.
BodyTable read_body(const Field& field, std::string name, Scene& scene);
/// Reads `surface_velocity`, `surface_spin` and `wear`.
void read_surface(const Table& table, BodyTable& body);
/// Transforms a body from the axes of its file to the world's.
void place_body(const Table& table, BodyTable& body);
/// Registers a body's collision group. Call before any `ignore` is read.
void declare_collision_group(const Field& body);
/// Whether a time series is written for a body or a joint.
bool read_record(const Table& table);

/// Call after reading the bodies.
JointTable read_joint(const Field& field, std::string name, Scene& scene);
/// The number of the body with this name, or `no_index` for the ground.
Index read_body_or_ground(const Field& name);

/// The kind of a joint coordinate, which decides its range.
enum class Coordinate : std::uint8_t { turn_or_slide, cone, distance };
/// Reads `limits`. `read_drive` also reads `motor`, `stiffness`, `damping`, `friction` and
/// `length`.
void read_limits(const Field& field, Coordinate coordinate, Drive& drive);
Drive read_drive(const Table& table, Coordinate coordinate);

using Parts = std::vector<BodyShape>;
/// A shape, or a list of them. A clump gives a part for each of its spheres.
Parts read_shapes(const Field& field, Scene& scene);
Parts read_convex(const Table& table, Scene& scene);
Parts read_clump(const Table& table, Scene& scene);
Parts read_mesh(const Table& table, Scene& scene);
/// The transform of each repeat of a shape, in its body's axes.
std::vector<Pose> read_repeat(const Field& field);
/// Whether a valid `shape` is a sphere, or a list of one.
bool is_one_sphere(Value& shape);

/// Converts the meshes among the parts to free meshes. One that has no inside is refused, with
/// `remedy` as the advice; if `remedy` is empty, it is accepted.
void make_meshes_free(Parts& parts, std::string_view remedy, ShapeCache& cache, Scene& scene);
/// Converts only the closed meshes. The others stay walls.
void fill_closed_meshes(Parts& parts, ShapeCache& cache, Scene& scene);
/// The mass properties of solids and of mesh walls. The meshes must be closed, and stay walls.
MassProperties mass_of_closed_walls(Parts parts, double density, const ShapeCache& cache,
                                    Scene& scene);

/// The `position` and `orientation` of a body or a shape.
Pose read_pose(const Table& table);
/// Call after reading the body's shapes and motion.
MassProperties read_mass(const Table& table, const BodyTable& body, Scene& scene);

/// Whether it has a plane, a tank or a revolved wall, which have no volume.
bool has_bare_wall(const BodyTable& body);
bool has_wall(const BodyTable& body);
/// Whether its `mass`, `center_of_mass` and `inertia` are all written.
bool gives_whole_mass(const Table& body);
bool turns_freely(const BodyTable& body);

}  // namespace scree
