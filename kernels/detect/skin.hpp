// The skins of the Verlet list, which decide how long a grain's entry stays valid.
//
// A grain is listed at an anchor, with a skin around it; both are fixed in a frame that moves with
// the Drift, and deforms with the periodic cell. Two grains are listed as a pair if their skins
// meet. So the list holds every contact for as long as each grain's envelope stays within its skin.
// A grain whose envelope leaves it vacates its row and is listed again.
//
// A very fast grain would need a skin that holds too many neighbours. It is listed by its envelope
// alone, for one step. `Grain::skin` is then minus the envelope's width.
#pragma once

#include "kernels/detect/drift.hpp"
#include "kernels/detect/envelope.hpp"
#include "kernels/detect/member.hpp"
#include "kernels/device/atomic.hpp"

namespace scree {

/// Maps a deforming periodic cell back to the shape that it had when the list was built.
struct InverseDeformation {
  Vec3d centre;
  Triangular3d change;  ///< the inverse of its deformation gradient, less the identity
  /// The list is valid while the norm of `change` is below this; 0 if the cell does not deform.
  double allowed = 0;

  /// Maps a velocity; or a position, if `origin` is the cell's centre.
  [[nodiscard]] SCREE_INLINE Vec3d of(const Vec3d& vector, const Vec3d& origin = {}) const {
    return allowed > 0 ? vector + change * (vector - origin) : vector;
  }
};

/// The frame of the neighbour list, which drifts with the grains and deforms with the cell.
struct ListFrame {
  Drift drift;
  InverseDeformation cell;

  [[nodiscard]] SCREE_INLINE Vec3d place_of(const Grain& grain) const {
    return cell.of(grain.position, cell.centre) - drift.offset;
  }
};

/// Chooses the grains' skins, and checks that their envelopes stay inside.
struct Skins {
  Rules rules;
  ListFrame frame;

  [[nodiscard]] SCREE_INLINE Vec3d relative_velocity(const Sphere& sphere) const {
    return frame.cell.of(to_double(sphere.velocity)) - frame.drift.velocity;
  }

  /// Anchors a grain where it is. A wider skin lasts longer, but every step looks at its pairs.
  SCREE_INLINE void anchor(Grain& grain, Index generation) const {
    constexpr double steps_wanted = 8;
    constexpr double steps_at_least = 2.5;
    const Sphere sphere = sphere_of(rules, grain);
    const double travel = rules.step * length(relative_velocity(sphere));
    const double wanted = min(0.1 * grain.radius + steps_wanted * travel, 0.6 * grain.radius);
    const double skin = sphere.envelope + max(wanted, steps_at_least * travel);
    grain.anchor = frame.place_of(grain);
    grain.generation = generation;
    if (grain.is_asleep()) return;
    grain.skin = travel > 0.75 * grain.radius ? -sphere.envelope : static_cast<float>(skin);
  }

  /// Whether the envelope of a listed grain, which is its `sphere`'s, lies within its skin.
  [[nodiscard]] SCREE_INLINE bool holds(const Grain& grain, const Sphere& sphere,
                                        bool has_moved) const {
    if (grain.skin <= 0) return !has_moved && sphere.envelope <= -grain.skin;
    const Vec3d start = frame.place_of(grain) - grain.anchor;
    const Vec3d end = start + relative_velocity(sphere) * rules.step;
    const double room = grain.skin - sphere.envelope;
    return room >= 0 && max(dot(start, start), dot(end, end)) <= square(room);
  }

  /// A sphere whose envelope is all that the grain may reach while it is listed.
  [[nodiscard]] SCREE_INLINE Sphere listed_sphere(const Grain& grain) const {
    const auto beyond_rounding = static_cast<float>(1e-4 * grain.radius);
    const float skin = grain.is_asleep() ? static_cast<float>(least_envelope(rules, grain.radius))
                                         : std::fabs(grain.skin);
    const auto for_strain = static_cast<float>(frame.cell.allowed * (grain.radius + skin));
    return {
        .centre = grain.anchor,
        .radius = grain.radius,
        .velocity = grain.skin > 0 ? Vec3f{} : to_float(relative_velocity(sphere_of(rules, grain))),
        .envelope = skin + beyond_rounding + for_strain,
        .group = grain.group,
        .is_asleep = grain.is_asleep()};
  }
};

/// Views of a rank's rows. `orientations` is empty unless some grains are shaped.
struct RowViews {
  Span<Sphere> spheres;
  Span<Quaternion> orientations;

  SCREE_INLINE void set(Index row, const Sphere& sphere, const Grain& grain) const {
    spheres[row] = sphere;
    if (orientations.size > 0) orientations[row] = grain.orientation;
  }
};

/// How many grains keep their rows, and how many need new ones.
struct Turnover {
  std::uint64_t staying = 0;
  std::uint64_t newcomers = 0;
  std::uint64_t migrants = 0;  ///< newcomers that an append would anchor in another rank's box
};

SCREE_INLINE Turnover combine(const Turnover& a, const Turnover& b) {
  return {a.staying + b.staying, a.newcomers + b.newcomers, a.migrants + b.migrants};
}

/// Whether a grain keeps its row in the neighbour list, needs a new one, or needs none.
struct Listing {
  static constexpr std::uint8_t none = 0;  ///< it is not active
  static constexpr std::uint8_t new_row = 1;
  static constexpr std::uint8_t own_row = 2;
};

/// Brings each grain's row up to date, or vacates it.
struct FollowGrains {
  Skins skins;
  bool has_moved;
  Span<Grain> grains;
  Span<Index> rows;
  RowViews views;
  Span<std::uint8_t> listings;

  SCREE_INLINE void operator()(Index i) const {
    Grain& grain = grains[i];
    const bool is_active = skins.rules.kinds[grain.group].active;
    if (rows[i] != no_index) {
      const Sphere sphere = sphere_of(skins.rules, grain);
      if (is_active && skins.holds(grain, sphere, has_moved)) {
        views.set(rows[i], sphere, grain);
        listings[i] = Listing::own_row;
        return;
      }
      views.spheres[rows[i]] = Sphere::vacant();
      rows[i] = no_index;
    }
    grain.generation = no_index;
    listings[i] = is_active ? std::uint8_t{Listing::new_row} : std::uint8_t{Listing::none};
  }
};

struct CountTurnover {
  using Result = Turnover;
  ListFrame frame;
  Box own_box;
  Span<const std::uint8_t> listings;
  Span<const Grain> grains;

  SCREE_INLINE Turnover operator()(Index i) const {
    if (listings[i] != Listing::new_row) return {listings[i] == Listing::own_row ? 1U : 0U};
    return {0, 1, contains(own_box, frame.place_of(grains[i])) ? 0U : 1U};
  }
};

struct AnchorGrains {
  Skins skins;
  Index generation;
  Span<const Index> chosen;
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const { skins.anchor(grains[chosen[i]], generation); }
};

/// Flags the grains of a generation that have no row yet.
struct FlagGeneration {
  Index generation;
  Span<const Grain> grains;
  Span<const Index> rows;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = rows[i] == no_index && grains[i].generation == generation ? 1 : 0;
  }
};

struct MakeListedSpheres {
  Skins skins;
  Span<const Index> chosen;
  Span<const Grain> grains;
  Span<Sphere> spheres;
  Span<Member> members;

  SCREE_INLINE void operator()(Index i) const {
    const Grain& grain = grains[chosen[i]];
    spheres[i] = skins.listed_sphere(grain);
    members[i] = {grain.id, chosen[i]};
  }
};

/// Assigns the rows from `first` on to their grains, once their pairs are listed.
struct OccupyRows {
  Rules rules;
  Index first;
  Span<const Member> members;
  Span<const Grain> grains;
  Span<Index> rows;
  RowViews views;
  Span<float> inverse_masses;

  SCREE_INLINE void operator()(Index i) const {
    const Index row = first + i;
    const Sphere& sphere = views.spheres[row];
    inverse_masses[row] =
        sphere.is_asleep ? 0 : static_cast<float>(1 / rules.mass(sphere.group, sphere.radius));
    if (!members[row].is_owned()) return;
    const Grain& grain = grains[members[row].grain];
    rows[members[row].grain] = row;
    views.set(row, sphere_of(rules, grain), grain);
  }
};

/// Lists the owned grains in the order of their rows, and then those that have no row. `flags`
/// marks the entries of `grains` to keep.
struct ListInRowOrder {
  Span<const Member> members;
  Span<const Index> rows;
  Span<std::uint8_t> flags;
  Span<Index> grains;

  SCREE_INLINE void operator()(Index i) const {
    grains[i] = i < members.size ? members[i].grain : i - members.size;
    flags[i] = i < members.size ? members[i].is_owned() : rows[i - members.size] == no_index;
  }
};

// After grains have changed places in the store, or left it, these three run in turn.

struct UnlinkMembers {
  Span<Member> members;

  SCREE_INLINE void operator()(Index row) const {
    if (members[row].is_owned()) members[row].grain = Member::gone;
  }
};

struct LinkMembers {
  Span<const Index> rows;
  Span<Member> members;

  SCREE_INLINE void operator()(Index i) const {
    if (rows[i] != no_index) members[rows[i]].grain = i;
  }
};

struct VacateRows {
  Span<const Member> members;
  Span<Sphere> spheres;

  SCREE_INLINE void operator()(Index row) const {
    if (members[row].grain == Member::gone) spheres[row] = Sphere::vacant();
  }
};

}  // namespace scree
