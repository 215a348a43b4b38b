// Which of a rank's grains must be swept first.
//
// The border is layer 0: the grains whose results others wait for in every sweep, because they are
// ghosts elsewhere or touch a free named body. The interior is swept while those results travel.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/member.hpp"

namespace scree {

struct Layer {
  static constexpr std::uint8_t border = 0;
  static constexpr std::uint8_t interior = 1;  ///< a CPU may divide it further
  static constexpr std::uint8_t none = 255;    ///< of a row that this rank does not sweep
};

/// What a GPU sweeps at a time.
enum class Zone : std::uint8_t { whole, border, interior };

/// The contacts of one constraint set: `pairs[chosen[i]]`, in the order in which bodies add them
/// up.
struct ContactEnds {
  Span<const Pair> pairs;
  Span<const Index> chosen;
  Index points = 1;        ///< in each slot
  bool is_sorted = false;  ///< by end a
  bool has_named = false;  ///< whether end b may be a named body

  SCREE_INLINE Pair operator[](Index i) const { return pairs[chosen[i]]; }
};

struct StartLayers {
  Span<const Member> members;
  Span<std::uint8_t> layers;

  SCREE_INLINE void operator()(Index row) const {
    layers[row] = members[row].is_owned() ? +Layer::interior : +Layer::none;
  }
};

/// StartLayers for the ends of some contacts only. All layers must begin as `none`.
struct StartLayersOfEnds {
  ContactEnds ends;
  StartLayers start;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = ends[i];
    if (pair.a < start.layers.size) start(pair.a);
    if (pair.b < start.layers.size) start(pair.b);
  }
};

struct PutOnBorder {
  Span<const Index> rows;
  Span<std::uint8_t> layers;

  SCREE_INLINE void operator()(Index i) const {
    if (layers[rows[i]] != Layer::none) layers[rows[i]] = Layer::border;
  }
};

/// Puts the grains that touch a free named body on the border.
struct PutTouchersOnBorder {
  ContactEnds ends;
  Span<const SharedBody> named;
  Span<std::uint8_t> layers;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = ends[i];
    if (pair.a < layers.size && pair.b >= layers.size && named[pair.b - layers.size].is_free)
      layers[pair.a] = Layer::border;
  }
};

}  // namespace scree
