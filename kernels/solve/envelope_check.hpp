// Checks a solve against the envelopes with which its contacts were found.
#pragma once

#include "kernels/detect/envelope.hpp"
#include "kernels/detect/member.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/impact/approach.hpp"
#include "kernels/solve/layers.hpp"

namespace scree {

/// How far a grain's outline has moved from the path that collision detection gave it.
struct PathDeviation {
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Row> rows;
  VelocityJumps jumps;

  /// The grain's mean velocity in the step, minus that of the predicted path.
  [[nodiscard]] SCREE_INLINE RowLanes<float> departure(Index row) const {
    if (jumps.changes.size == 0) return {rows[row].linear, rows[row].spin};
    return {rows[row].linear + jumps.changes[row].linear + jumps.lags[row].linear,
            rows[row].spin + jumps.changes[row].spin + jumps.lags[row].spin};
  }

  SCREE_INLINE double operator()(Index row) const {
    const auto [linear, spin] = departure(row);
    return rules.step * rules.outline_speed(spheres[row].group, to_double(linear), to_double(spin));
  }
};

/// Raises `found[0]` if a grain has left its envelope. It checks those that this rank sweeps, whose
/// envelopes it can widen.
struct FindEnvelopeExits {
  PathDeviation deviation;
  Span<const std::uint8_t> layers;
  Span<std::uint32_t> found;

  SCREE_INLINE void operator()(Index row) const {
    if (layers[row] == Layer::none) return;
    // Most grains do not deviate enough to leave even an envelope of zero width.
    const Rules& rules = deviation.rules;
    const float most = taxicab_length(deviation.departure(row).linear);
    if (rules.parts.size == 0 && !has_left_envelope(rules, 0, rules.step * most)) return;
    if (has_left_envelope(rules, deviation.spheres[row].envelope, deviation(row)))
      atomic_max(found[0], 1);
  }
};

/// Widens the envelopes of the grains that left them, and of those that came close and would be
/// next.
struct WidenEnvelopes {
  PathDeviation deviation;
  Span<const Index> rows;
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const {
    if (rows[i] == no_index) return;
    const double more = envelope_to_add(deviation.spheres[rows[i]].envelope, deviation(rows[i]));
    if (more > 0) grains[i].extra_envelope += static_cast<float>(more);
  }
};

}  // namespace scree
