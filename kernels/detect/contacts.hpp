// The contacts of one rank's bodies in one step.
#pragma once

#include "kernels/detect/bins.hpp"
#include "kernels/detect/pair.hpp"
#include "kernels/detect/touch.hpp"
#include "kernels/narrow/shape_contact.hpp"
#include "kernels/solve/crowding.hpp"

namespace scree {

/// A contact across a cut or a periodic face has two copies. This holds for just one of them.
SCREE_INLINE bool is_first_copy(Span<const Member> members, const Pair& pair) {
  if (pair.b >= members.size) return true;
  const Member a = members[pair.a];
  const Member b = members[pair.b];
  if (a.is_image() || b.is_image()) return a.is_image() == (b.id < a.id);
  return !a.is_ghost();
}

using GeneralContact = ShapeContact;

/// How many constraints a general contact adds to each of its bodies.
SCREE_INLINE Index degree_of(const SurfaceLaw& law) { return law.resists_turning() ? 2 : 1; }

/// Which part of a rank's work a sphere belongs to.
enum class Zone : std::uint8_t {
  ghost,
  border,    ///< other ranks wait for its result, so it comes first in a sweep
  interior,  ///< it is swept while the messages travel
};

/// Contacts are sorted by (a, b), with a < b, and each has an end that this rank owns. Those
/// between two named bodies come last, and only one rank has each.
struct Contacts {
  Array<Sphere> spheres;  ///< sorted, ghosts too
  Array<Member> members;
  Array<Touch> touches;
  Array<Pair> pairs;
  Array<Index> first_pairs;     ///< of each sphere as end a, and then the end of those
  Array<Index> degrees;         ///< each sphere's number of contacts on this rank
  Array<Index> shared_degrees;  ///< each free named body's
  Array<Bearings> bearings;     ///< of each sphere's contacts on the fast path, until they give
  Array<float> crowdings;       ///< these; right for a ghost once exchanged
  Array<Zone> zones;
  /// Where space repeats: whether each pair joins other than the nearest images of its grains.
  Array<bool> distant;
  bool has_interior = false;

  Array<GeneralContact> general;   ///< again, those between named bodies come last
  Array<Quaternion> orientations;  ///< of the spheres, if any grains are shaped
  Index general_grain_count = 0;

  Index grain_pair_count = 0;  ///< the pairs before those of two named bodies
  std::uint64_t counted = 0;   ///< the first copies
  double max_overlap = 0;

  [[nodiscard]] Index sphere_count() const { return members.size(); }
  [[nodiscard]] std::uint64_t size() const { return std::uint64_t{pairs.size()} + general.size(); }
  [[nodiscard]] Index row_count() const { return sphere_count() + touches.size(); }
};

}  // namespace scree
