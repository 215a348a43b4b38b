// The parameters of the scene and the step that kernels read.
#pragma once

#include "kernels/bodies/cell_flow.hpp"
#include "kernels/bodies/cement.hpp"
#include "kernels/bodies/grain.hpp"
#include "kernels/bodies/surface_law.hpp"
#include "kernels/device/span.hpp"
#include "kernels/math/periodicity.hpp"
#include "kernels/math/tensor.hpp"
#include "kernels/shapes/shape.hpp"

namespace scree {

struct Fluid;

/// A force that a program has put on one grain.
struct GrainForce {
  BodyId id = 0;
  Vec3d force;
};

/// What acts on grains besides gravity and their contacts.
struct ExternalForces {
  Span<const Fluid> fluid;       ///< one, or none
  Span<const GrainForce> by_id;  ///< sorted

  [[nodiscard]] SCREE_INLINE bool are_any() const { return fluid.size + by_id.size > 0; }
};

/// What the grains of one table share. Its lengths are in units of a grain's radius.
struct GrainKind {
  double density = 0;  ///< its mass ÷ its bounding sphere's volume, in the solver's unit of mass
  bool active = true;
  Index first_part = 0;          ///< in `Rules::parts`
  Index part_count = 0;          ///< none for a sphere
  double fullness = 1;           ///< its volume ÷ its bounding sphere's
  double equivalent_radius = 1;  ///< the radius of a sphere of equal volume
  double core = 1;  ///< the radius of a sphere about its centre that lies inside it, or 0
  Tensor inertia = isotropic(sphere_inertia_factor);  ///< ÷ its mass

  [[nodiscard]] SCREE_INLINE bool is_shaped() const { return part_count > 0; }
};

/// The parameters that all kernels share in one step.
///
/// Masses and impulses in kernels use a unit near the bodies' own masses, so that their squares fit
/// a float for dust and for boulders.
struct Rules {
  double step = 0;
  /// The duration of the leapfrog kick: forces act from the middle of the last step to the middle
  /// of this one. So free flight conserves energy when the step changes.
  double kick = 0;
  Vec3d gravity;
  Periodicity periodicity;
  CellFlow cell;
  double margin = 0;
  double cohesion_range = 0;  ///< m: the largest of all surface laws
  double leeway = 0;          ///< m: by how much a body may leave its envelope
  double min_radius = 0;      ///< of any body that can move
  Index group_count = 0;
  Index material_count = 0;
  Span<const GrainKind> kinds;
  Span<const std::uint8_t> collision_filter;  ///< by grains table and group: whether they collide
  Span<const Index> materials;                ///< of each group
  Span<const SurfaceLaw> laws;    ///< by pair of materials; forces are in the solver's unit
  Span<const PlacedShape> parts;  ///< of shaped grains of radius 1
  Span<const Cement> cements;     ///< of each bond table
  Span<const Index> bond_tables;  ///< by pair of grains tables; empty without bonds
  ExternalForces forces;          ///< only on the device
  // Features that at least one pair of colliding groups has.
  bool has_turning_resistance = false;
  bool has_cohesion = false;
  bool has_liquid = false;  ///< which is a kind of cohesion
  bool has_restitution = false;
  bool has_elasticity = false;
  bool has_rigidity = false;
  bool has_one_grain_material = false;
  bool has_cylinders = false;
  bool has_warm_start = true;
  bool has_friction = true;  ///< whether the friction model has any

  [[nodiscard]] SCREE_INLINE bool has_bonds() const { return cements.size > 0; }
  /// Whether the last step's impulses are state, which must be restored if a solve is repeated.
  [[nodiscard]] SCREE_INLINE bool has_springs() const { return has_elasticity || has_bonds(); }
  /// The bond table between two groups of grains, or `no_index` if they are not bonded.
  [[nodiscard]] SCREE_INLINE Index bond_table(Index group_a, Index group_b) const {
    return bond_tables[group_a * kinds.size + group_b];
  }
  /// The speed that gravity adds in a step.
  [[nodiscard]] SCREE_INLINE double fall_speed() const { return length(gravity) * step; }
  /// Whether two groups collide. `group_a` must be a group of grains.
  [[nodiscard]] SCREE_INLINE bool can_collide(Index group_a, Index group_b) const {
    return collision_filter[group_a * group_count + group_b] != 0;
  }
  [[nodiscard]] SCREE_INLINE const SurfaceLaw& law(Index group_a, Index group_b) const {
    return laws[materials[group_a] * material_count + materials[group_b]];
  }
  [[nodiscard]] SCREE_INLINE double mass(Index group, double radius) const {
    return kinds[group].density * sphere_volume(radius);
  }
  /// A bound on the speed of a grain's outline. Spin counts only for shaped grains.
  [[nodiscard]] SCREE_INLINE double outline_speed(Index group, const Vec3d& velocity,
                                                  const Vec3d& spin) const {
    return length(velocity) + (kinds[group].is_shaped() ? length(spin) : 0);
  }
};

}  // namespace scree
