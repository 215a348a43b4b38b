// The whole state of one grain, and the table of its fields. A new field is a member of `Grain`
// and a row of `for_each_grain_field`. Sorting and migration copy the whole struct; checkpoints,
// final.csv, frames and the C++ and Python interfaces follow the table.
#pragma once

#include <type_traits>

#include "kernels/math/pose.hpp"

namespace scree {

struct alignas(16) Grain {
  Vec3d position;
  Quaternion orientation;
  Vec3d velocity;
  Vec3d angular_velocity;
  double radius = 0;
  BodyId id = 0;
  /// The index of its table in the scene. The grains tables come first, then the named bodies.
  Index group = 0;
  /// Extra envelope width, requested by an earlier attempt at this step. 0 between steps.
  float extra_envelope = 0;
  /// Its position when it was last entered in the neighbour list.
  Vec3d anchor;
  /// How far it may move from its anchor before it must be listed again.
  float skin = 0;
  /// The batch of the neighbour list in which it was entered; `no_index` if it is not listed.
  Index generation = no_index;

  /// A grain that is asleep never has to be listed again.
  static constexpr float skin_of_sleeper = HUGE_VALF;
  [[nodiscard]] SCREE_INLINE bool is_asleep() const { return skin == skin_of_sleeper; }
  SCREE_INLINE void wake() { skin = is_asleep() ? 0 : skin; }
};
static_assert(std::is_trivially_copyable_v<Grain> && std::is_aggregate_v<Grain>);

/// Describes a member of `Grain`. `Type` is double, float, Index, BodyId, Vec3d or Quaternion.
template <class Type>
struct GrainField {
  const char* name;  ///< in checkpoints, frames and the interfaces; fixed once it is released
  Type Grain::*member;
  const char* columns;  ///< its part of final.csv's header; null if users do not see the field

  [[nodiscard]] constexpr bool is_visible() const { return columns != nullptr; }
};

template <class Type>
constexpr GrainField<Type> visible_field(const char* name, Type Grain::*member,
                                         const char* columns) {
  return {name, member, columns};
}

/// A field that is stored in checkpoints only.
template <class Type>
constexpr GrainField<Type> hidden_field(const char* name, Type Grain::*member) {
  return {name, member, nullptr};
}

/// Calls `visit` with the GrainField of each member that lasts from one step to the next. The
/// visible ones are in the order of final.csv's columns, so a new one goes after them.
template <class Visit>
constexpr void for_each_grain_field(const Visit& visit) {
  visit(visible_field("id", &Grain::id, "id"));
  visit(visible_field("group", &Grain::group, "group"));
  visit(visible_field("position", &Grain::position, "x,y,z"));
  visit(visible_field("orientation", &Grain::orientation, "qw,qx,qy,qz"));
  visit(visible_field("velocity", &Grain::velocity, "vx,vy,vz"));
  visit(visible_field("angular_velocity", &Grain::angular_velocity, "wx,wy,wz"));
  visit(visible_field("radius", &Grain::radius, "r"));
  visit(hidden_field("anchor", &Grain::anchor));
  visit(hidden_field("skin", &Grain::skin));
  visit(hidden_field("generation", &Grain::generation));
}

SCREE_INLINE double sphere_volume(double radius) { return (4 * pi / 3) * radius * radius * radius; }

/// A solid sphere's moment of inertia ÷ (mass × radius²).
inline constexpr double sphere_inertia_factor = 0.4;

}  // namespace scree
