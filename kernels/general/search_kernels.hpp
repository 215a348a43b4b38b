// The kernels that find general contacts. Each stage counts, scans and writes: first the candidates
// of each sphere, then the points of each candidate, and then those that may close in this step.
#pragma once

#include "kernels/detect/search.hpp"
#include "kernels/general/meeting.hpp"
#include "kernels/narrow/distance.hpp"

namespace scree {

/// It only counts, into `firsts`, while `candidates` is empty.
struct ListCandidates {
  Search search;
  Meetings meetings;
  Span<Index> firsts;
  Span<Pair> candidates;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    const auto add = [&](Pair pair) {
      if (candidates.size > 0) candidates[firsts[i] + count] = pair;
      ++count;
    };
    search.visit_neighbours(i, [&](Index j, float friction) {
      if (friction != general_contact) return;
      add(search.members[i].id < search.members[j].id ? Pair{i, j} : Pair{j, i});
    });
    search.visit_named_shapes(i, [&](Index shape, float friction) {
      if (friction != general_contact) return;
      const Pair pair{i, search.spheres.size + shape};
      if (is_near(search.spheres[i], search.shared.shapes[shape], meetings.reach(pair))) add(pair);
    });
    if (candidates.size == 0) firsts[i] = count;
  }

  [[nodiscard]] SCREE_INLINE bool is_near(const Sphere& sphere, const SharedShape& named,
                                          double reach) const {
    const Periodicity& periodicity = search.rules.periodicity;
    const double most = (sphere.radius + reach) * (1 + 1e-9);
    if (is_solid(named.shape)) {
      return length(offset_of(periodicity, named, sphere.centre)) <= most + named.shape.bound;
    }
    bool found = false;
    periodicity.visit_shifts(
        periodicity.near(sphere.centre, most), periodicity.cell(), [&](const Vec3d& shift) {
          const Vec3d local = to_local(named.pose, sphere.centre + shift);
          found = found || distance_within(search.shared.geometry, named.shape, local, most) < most;
        });
    return found;
  }
};

/// It keeps each candidate's first point, which for most is the only one.
struct CountPoints {
  Meetings meetings;
  Span<const Pair> candidates;
  Span<ContactPoint> kept;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index i) const {
    ContactPoints points{kept.part(i, 1)};
    meetings.find_points(candidates[i], points);
    counts[i] = points.count;
  }
};

struct WritePoints {
  Meetings meetings;
  Span<const Pair> candidates;
  Span<const ContactPoint> kept;
  Span<const Index> first_points;
  Span<ContactPoint> points;
  Span<Index> contact_counts;

  SCREE_INLINE void operator()(Index i) const {
    ContactPoints own{points.part(first_points[i], first_points[i + 1] - first_points[i])};
    if (own.room.size == 1) own.add(kept[i]);
    if (own.room.size > 1) meetings.find_points(candidates[i], own);
    const Sides sides = meetings.sides(candidates[i]);
    Index count = 0;
    for (Index k = 0; k < own.room.size; ++k) {
      if (sides.may_close(own.room[k])) own.room[count++] = own.room[k];
    }
    contact_counts[i] = count;
  }
};

struct WriteGeneralContacts {
  Meetings meetings;
  Span<const Pair> candidates;
  Span<const Index> first_points;
  Span<const ContactPoint> points;
  Span<const Index> first_contacts;
  Span<GeneralContact> contacts;
  Span<Index> degrees;
  Span<Index> shared_degrees;
  Span<std::uint64_t> overlap_bits;

  SCREE_INLINE void operator()(Index i) const {
    const Span<const ContactPoint> own =
        points.part(first_points[i], first_contacts[i + 1] - first_contacts[i]);
    if (own.size == 0) return;
    const Sides sides = meetings.sides(candidates[i]);
    double overlap = 0;
    for (Index k = 0; k < own.size; ++k) {
      contacts[first_contacts[i] + k] = sides.contact(own, k, meetings.rules.margin);
      overlap = max(-own[k].gap, overlap);
    }
    atomic_max(overlap_bits[0], bits_as<std::uint64_t>(overlap));

    const Index a = sides.a.row;
    const Index b = sides.b.row;
    const bool is_named = b >= degrees.size;
    const Index group_b =
        is_named ? meetings.shared.bodies[b - degrees.size].group : meetings.spheres[b].group;
    const Index degree =
        own.size * degree_of(meetings.rules.law(meetings.spheres[a].group, group_b));
    atomic_add(degrees[a], degree);
    atomic_add(is_named ? shared_degrees[b - degrees.size] : degrees[b], degree);
  }
};

struct CountFirstGeneralCopies {
  using Result = Total;
  Span<const Member> members;
  Span<const GeneralContact> contacts;

  SCREE_INLINE Total operator()(Index i) const {
    return {is_first_copy(members, contacts[i].pair) ? 1U : 0U};
  }
};

struct ListOrientations {
  Span<const Member> members;
  Span<const Grain> grains;
  Span<Quaternion> orientations;

  SCREE_INLINE void operator()(Index i) const {
    orientations[i] = members[i].is_ghost() ? Quaternion{} : grains[members[i].grain].orientation;
  }
};

}  // namespace scree
