// The kernels that list the candidates for general contacts, and count what the narrow phase found.
#pragma once

#include "kernels/detect/search.hpp"
#include "kernels/narrow/colliders.hpp"

namespace scree {

/// It only counts, into `firsts`, while `candidates` is empty.
struct ListCandidates {
  Search search;
  Span<Index> firsts;
  Span<Candidate> candidates;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    const auto add = [&](Pair pair) {
      if (candidates.size > 0) candidates[firsts[i] + count] = {pair, firsts[i] + count};
      ++count;
    };
    search.visit_neighbours(i, [&](Index j, float friction) {
      if (friction != general_contact) return;
      add(search.members[i].id < search.members[j].id ? Pair{i, j} : Pair{j, i});
    });
    search.visit_named_shapes(i, [&](Index shape, float friction) {
      if (friction == general_contact) add({i, search.spheres.size + shape});
    });
    if (candidates.size == 0) firsts[i] = count;
  }
};

struct CountGeneralDegrees {
  Colliders colliders;
  Span<const GeneralContact> contacts;
  Span<Index> degrees;
  Span<Index> shared_degrees;
  Span<std::uint64_t> overlap_bits;

  SCREE_INLINE void operator()(Index i) const {
    atomic_max(overlap_bits[0], bits_as<std::uint64_t>(max(-contacts[i].gap, 0.0)));
    const auto [a, b] = contacts[i].pair;
    const bool is_named = b >= degrees.size;
    const Index group_b =
        is_named ? colliders.shared.bodies[b - degrees.size].group : colliders.spheres[b].group;
    const Index degree = degree_of(colliders.rules.law(colliders.spheres[a].group, group_b));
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
