// Sums over the grains in a region or in the cells of a grid. They are in fixed point, so that they
// have the same bits on any number of ranks.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/impact/impact.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/shapes/volume.hpp"

namespace scree {

/// The fixed-point sums of one region or cell, in two's complement.
struct RegionSums {
  enum Word : std::uint8_t {
    // A grain's own contacts give these.
    moment_xx,  ///< of its impulses about its centre: stress × volume × step
    moment_yy,
    moment_zz,
    moment_xy,
    moment_xz,
    moment_yz,
    loaded_contacts,
    // The grain itself gives the rest.
    grains,
    volume,
    mass,
    momentum_x,
    momentum_y,
    momentum_z,
  };
  static constexpr Index load_words = loaded_contacts + 1;
  static constexpr Index word_count = momentum_z + 1;

  std::uint64_t words[word_count] = {};
};

SCREE_INLINE RegionSums combine(RegionSums a, const RegionSums& b) {
  for (Index i = 0; i < RegionSums::word_count; ++i) a.words[i] += b.words[i];
  return a;
}

/// A magnitude for each kind of term: either its largest value, or the fixed-point quantum chosen
/// from that.
struct TermScales {
  double moment = 0;
  double count = 0;
  double volume = 0;
  double mass = 0;
  double momentum = 0;
};

SCREE_INLINE TermScales combine(const TermScales& a, const TermScales& b) {
  return {max(a.moment, b.moment), max(a.count, b.count), max(a.volume, b.volume),
          max(a.mass, b.mass), max(a.momentum, b.momentum)};
}

struct ScaleContacts {
  using Result = TermScales;
  ContactView contacts;

  SCREE_INLINE TermScales operator()(Index i) const {
    const Pair pair = contacts.pair(i);
    const double a = contacts.spheres[pair.a].radius;
    const double b = pair.b < contacts.spheres.size ? contacts.spheres[pair.b].radius : 0;
    return {.moment = length(to_double(contacts.wrench(i).impulse)) * max(a, b), .count = 1};
  }
};

struct ScaleImpacts {
  using Result = TermScales;
  Span<const Impact> impacts;

  SCREE_INLINE TermScales operator()(Index i) const {
    const Impact& impact = impacts[i];
    return {.moment = length(to_double(impact.impulse)) * max(impact.a.radius, impact.b.radius)};
  }
};

/// The six `moment` words, in quanta, of one impulse on a grain. `arm` leads from its centre to the
/// contact.
SCREE_INLINE RegionSums moments_of(const Vec3d& arm, const Vec3d& impulse,
                                   const TermScales& quanta) {
  const Vec3d p = impulse * (-1 / quanta.moment);
  return {{to_fixed(arm.x * p.x), to_fixed(arm.y * p.y), to_fixed(arm.z * p.z),
           to_fixed((arm.x * p.y + arm.y * p.x) / 2), to_fixed((arm.x * p.z + arm.z * p.x) / 2),
           to_fixed((arm.y * p.z + arm.z * p.y) / 2)}};
}

struct ScaleGrains {
  using Result = TermScales;
  Rules rules;
  Span<const Grain> grains;

  SCREE_INLINE TermScales operator()(Index i) const {
    const Grain& grain = grains[i];
    const double mass = rules.mass(grain.group, grain.radius);
    return {0, 1, sphere_volume(grain.radius), mass, mass * length(grain.velocity)};
  }
};

/// Sums the Love-Weber stress of each grain, into `RegionSums::load_words` words for each.
struct SumLoads {
  ContactView contacts;
  TermScales quanta;
  Span<std::uint64_t> loads;

  SCREE_INLINE void operator()(Index i) const {
    const Vec3d impulse = to_double(contacts.wrench(i).impulse);
    if (impulse == Vec3d{}) return;
    const ShapeContact contact = contacts.contact(i);
    const auto [a, b] = contact.pair;
    add(a, contact.arm_a, impulse);
    if (b < contacts.spheres.size) add(b, contact.arm_b, -impulse);
  }

  SCREE_INLINE void add(Index row, const Vec3d& arm, const Vec3d& impulse) const {
    const Member member = contacts.members[row];
    if (!member.is_owned()) return;
    RegionSums terms = moments_of(arm, impulse, quanta);
    terms.words[RegionSums::loaded_contacts] = to_fixed(1 / quanta.count);
    std::uint64_t* const words = loads.data + std::size_t{member.grain} * RegionSums::load_words;
    for (Index k = 0; k < RegionSums::load_words; ++k) atomic_add(words[k], terms.words[k]);
  }
};

/// The terms of a sum: one for each grain, and then one for each end of each impact.
struct Contributions {
  Rules rules;
  TermScales quanta;
  Span<const Grain> grains;
  Span<const std::uint64_t> loads;
  Span<const Impact> impacts;
  Index only_group = no_index;  ///< leaves out the grains of other tables

  [[nodiscard]] SCREE_INLINE Index size() const { return grains.size + 2 * impacts.size; }

  [[nodiscard]] SCREE_INLINE RegionSums of(Index i, double share) const {
    if (i >= grains.size) {
      const Vec3d on_a = to_double(impacts[(i - grains.size) / 2].impulse) * share;
      return moments_of(to_double(end(i).arm), is_end_a(i) ? on_a : -on_a, quanta);
    }
    const Grain& grain = grains[i];
    RegionSums sums;
    for (Index k = 0; k < RegionSums::load_words; ++k) {
      sums.words[k] =
          to_fixed(share * from_fixed(loads.data[std::size_t{i} * RegionSums::load_words + k]));
    }
    const double mass = share * rules.mass(grain.group, grain.radius);
    sums.words[RegionSums::grains] = to_fixed(share / quanta.count);
    sums.words[RegionSums::volume] = to_fixed(share * rules.kinds[grain.group].fullness *
                                              sphere_volume(grain.radius) / quanta.volume);
    sums.words[RegionSums::mass] = to_fixed(mass / quanta.mass);
    for (int axis = 0; axis < 3; ++axis) {
      sums.words[RegionSums::momentum_x + axis] =
          to_fixed(mass * grain.velocity[axis] / quanta.momentum);
    }
    return sums;
  }

  [[nodiscard]] SCREE_INLINE double radius(Index i) const {
    return i < grains.size ? grains[i].radius : end(i).radius;
  }

  /// Calls `visit(centre)` for the images of an active grain that reach into a box.
  template <class Visit>
  SCREE_INLINE void visit_images(Index i, const Box& box, Visit&& visit) const {
    if (i < grains.size ? !counts(grains[i].group) : radius(i) == 0) return;
    const Vec3d centre = i < grains.size ? grains[i].position : end(i).centre;
    const Box around = box_around(centre, radius(i));
    rules.periodicity.visit_shifts(around, box, [&](const Vec3d& shift) {
      if (intersect(around + shift, box)) visit(centre + shift);
    });
  }

 private:
  [[nodiscard]] SCREE_INLINE bool counts(Index group) const {
    return rules.kinds[group].active && (only_group == no_index || only_group == group);
  }
  [[nodiscard]] SCREE_INLINE bool is_end_a(Index i) const { return (i - grains.size) % 2 == 0; }
  [[nodiscard]] SCREE_INLINE const Impact::End& end(Index i) const {
    const Impact& impact = impacts[(i - grains.size) / 2];
    return is_end_a(i) ? impact.a : impact.b;
  }
};

struct SumRegion {
  using Result = RegionSums;
  Contributions contributions;
  Volume region;

  SCREE_INLINE RegionSums operator()(Index i) const {
    double share = 0;
    contributions.visit_images(i, region.bounds(), [&](const Vec3d& centre) {
      share += region.share_of(centre, contributions.radius(i));
    });
    return share > 0 ? contributions.of(i, share) : RegionSums{};
  }
};

/// Sums the terms into the cells of a grid, which are numbered with x running fastest.
struct SumCells {
  Contributions contributions;
  Box box;
  Vec3<int> counts;
  Span<RegionSums> cells;

  SCREE_INLINE void operator()(Index i) const {
    contributions.visit_images(i, box, [&](const Vec3d& centre) { deposit(i, centre - box.low); });
  }

  SCREE_INLINE void deposit(Index i, const Vec3d& at) const {
    const double radius = contributions.radius(i);
    const auto width = [&](int axis) { return (box.high[axis] - box.low[axis]) / counts[axis]; };
    const auto cell = [&](int axis, double offset) {
      return static_cast<int>(clamp((at[axis] + offset) / width(axis), 0.0, counts[axis] - 1.0));
    };
    const auto share = [&](int axis, int k) {
      return share_between(k * width(axis) - at[axis], (k + 1) * width(axis) - at[axis], radius);
    };
    for (int z = cell(2, -radius); z <= cell(2, radius); ++z) {
      for (int y = cell(1, -radius); y <= cell(1, radius); ++y) {
        for (int x = cell(0, -radius); x <= cell(0, radius); ++x) {
          const RegionSums term = contributions.of(i, share(0, x) * share(1, y) * share(2, z));
          RegionSums& sums = cells[(z * counts.y + y) * counts.x + x];
          for (Index k = 0; k < RegionSums::word_count; ++k)
            atomic_add(sums.words[k], term.words[k]);
        }
      }
    }
  }
};

}  // namespace scree
