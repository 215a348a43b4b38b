// One rank's contacts in the coming step, with their impulses. Each has an end that the rank owns.
#pragma once

#include <array>

#include "kernels/detect/search.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/narrow/shape_contact.hpp"

namespace scree {

/// The impulse and the angular impulse that a contact exerts on its end a.
struct Wrench {
  Vec3f impulse;
  Vec3f torque;  ///< of rolling and spinning resistance, ÷ the reduced radius
};

/// A view of the Wrench of each contact. `Vector` is Vec3f, const or not.
template <class Vector>
struct Wrenches {
  Span<Vector> impulses;
  Span<Vector> torques;  ///< empty if nothing in the scene resists turning

  SCREE_INLINE Wrench operator[](Index i) const {
    return {impulses[i], torques.size > 0 ? torques[i] : Vec3f{}};
  }
  SCREE_INLINE void set(Index i, const Wrench& wrench) const {
    impulses[i] = wrench.impulse;
    if (torques.size > 0) torques[i] = wrench.torque;
  }
};

struct WrenchArray {
  Array<Vec3f> impulses;
  Array<Vec3f> torques;

  void resize(Device& device, const Rules& rules, Index size) {
    impulses.resize(device, size);
    torques.resize(device, rules.has_turning_resistance || rules.has_bonds() ? size : 0);
  }
  [[nodiscard]] Wrenches<const Vec3f> read() const { return {impulses.read(), torques.read()}; }
  [[nodiscard]] Wrenches<Vec3f> write() { return {impulses.write(), torques.write()}; }
};

/// The state of a listed pair's bond, other than its wrench: see kernels/bonds/bond_springs.hpp.
struct Bond {
  static constexpr float unset = HUGE_VALF;

  Index table = no_index;  ///< `no_index` if the pair has none
  float rest_gap = unset;  ///< m: the gap at zero force, set by its first solve
  // m: the compression of its springs, as seen by end a.
  Vec3f shift;
  Vec3f twist;  ///< an angle × the reduced radius

  [[nodiscard]] SCREE_INLINE bool is_intact() const { return table != no_index; }
};

/// The listed pairs whose envelopes meet in this step.
struct ActivePairs {
  static constexpr std::uint8_t idle = 0;
  /// Active, but not warm started. Two grains may meet through several periodic images, and their
  /// ids identify only the nearest.
  static constexpr std::uint8_t cold = 1;
  static constexpr std::uint8_t warm = 2;
  static constexpr std::uint8_t bonded = 3;

  Flags flags;           ///< one of the values above for each listed pair
  Array<Index> numbers;  ///< of the pairs that are not idle
};

/// Contacts that the narrow phase finds anew in each step.
struct PointContacts {
  Array<ShapeContact> points;
  Array<Pair> pairs;  ///< their ends
  WrenchArray wrenches;
  /// The points of two bodies form manifolds of up to four. This has the size of each at its first
  /// point, and 0 at the others.
  Flags manifold_sizes;
};

struct Contacts {
  /// A pair of spheres keeps its impulse in its slot of the neighbour list, while it is active.
  ActivePairs sphere_pairs;
  WrenchArray sphere_wrenches;
  // These are empty in a scene without bonds.
  Array<Bond> bonds;      ///< of each listed pair of spheres
  Array<Index> bonded;    ///< the indices of the active pairs that are bonded
  Array<Index> unbonded;  ///< the indices of the other active pairs

  PointContacts walls;           ///< of spheres with named bodies
  PointContacts shapes;          ///< of shaped grains, and then those between two named bodies
  Index shaped_grain_count = 0;  ///< how many points of `shapes` involve a grain
  /// The first point of each manifold in `shapes`, grouped by the smallest slot that it fits: 1, 2
  /// or 4 points.
  std::array<Array<Index>, 3> manifolds;

  [[nodiscard]] std::uint64_t size() const {
    return std::uint64_t{sphere_pairs.numbers.size()} + walls.points.size() + shapes.points.size();
  }
};

/// All contacts under one numbering: first the pairs of spheres, then `walls`, then `shapes`.
struct ContactView {
  Span<const Sphere> spheres;
  Span<const Member> members;
  Span<const Pair> listed;
  Span<const Index> active;
  Span<const Bond> bonds;
  Span<const ShapeContact> walls;
  Span<const ShapeContact> shapes;
  Wrenches<const Vec3f> of_listed;
  Wrenches<const Vec3f> of_walls;
  Wrenches<const Vec3f> of_shapes;
  Index grain_contacts = 0;  ///< how many involve a grain; they come first

  ContactView(const SphereRows& rows, const ListedPairs& pairs, const Contacts& contacts)
      : spheres(rows.spheres.read()),
        members(rows.members.read()),
        listed(pairs.of_spheres.read()),
        active(contacts.sphere_pairs.numbers.read()),
        bonds(contacts.bonds.read()),
        walls(contacts.walls.points.read()),
        shapes(contacts.shapes.points.read()),
        of_listed(contacts.sphere_wrenches.read()),
        of_walls(contacts.walls.wrenches.read()),
        of_shapes(contacts.shapes.wrenches.read()),
        grain_contacts(active.size + walls.size + contacts.shaped_grain_count) {}

  [[nodiscard]] SCREE_INLINE Index size() const { return active.size + walls.size + shapes.size; }

  [[nodiscard]] SCREE_INLINE Pair pair(Index i) const {
    return i < active.size ? listed[active[i]] : point(i).pair;
  }

  [[nodiscard]] SCREE_INLINE Wrench wrench(Index i) const {
    if (i < active.size) return of_listed[active[i]];
    i -= active.size;
    return i < walls.size ? of_walls[i] : of_shapes[i - walls.size];
  }

  /// The point of contact `i`, which must not be a pair of spheres.
  [[nodiscard]] SCREE_INLINE const ShapeContact& point(Index i) const {
    i -= active.size;
    return i < walls.size ? walls[i] : shapes[i - walls.size];
  }

  /// The ends, gap, normal and arms of any contact, at the bodies' present positions.
  [[nodiscard]] SCREE_INLINE ShapeContact contact(Index i) const {
    if (i >= active.size) return point(i);
    const Pair ends = listed[active[i]];
    const Sphere& a = spheres[ends.a];
    const Sphere& b = spheres[ends.b];
    const SeparatingPlane plane = relative_path(a, b, 0).at_start();
    return {ends, plane.gap, plane.normal, plane.normal * -a.radius, plane.normal * b.radius};
  }
};

/// A contact with its impulse, for the host.
struct LoadedContact {
  ShapeContact contact;
  Wrench wrench;
};

struct CopyContacts {
  ContactView contacts;
  Index first;
  Span<LoadedContact> copies;

  SCREE_INLINE void operator()(Index i) const {
    copies[i] = {contacts.contact(first + i), contacts.wrench(first + i)};
  }
};

/// Weighs grains for load balancing. Each contact adds 2, shared among the ends that this rank
/// owns.
struct WeighGrains {
  ContactView contacts;
  Span<Index> weights;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = contacts.pair(i);
    const Member a = contacts.members[pair.a];
    const Member b = pair.b < contacts.members.size ? contacts.members[pair.b] : Member{};
    if (a.is_owned()) atomic_add(weights[a.grain], b.is_owned() ? 1 : 2);
    if (b.is_owned()) atomic_add(weights[b.grain], a.is_owned() ? 1 : 2);
  }
};

/// Counts contacts, so that the sum over all ranks has each one once.
struct CountFirstCopies {
  using Result = Total;
  ContactView contacts;

  SCREE_INLINE Total operator()(Index i) const {
    return {is_first_copy(contacts.members, contacts.pair(i)) ? 1U : 0U};
  }
};

}  // namespace scree
