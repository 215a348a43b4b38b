// The kernels of a sweep over a set of contacts. A CPU gathers, improves and scatters in one pass.
// A GPU has a thread for each slot, and then one for each grain. In both, a grain adds up its loads
// in the order of the contacts, so they give the same bits.
#pragma once

#include "kernels/bonds/bond_sweep.hpp"
#include "kernels/solve/coarse_sums.hpp"
#include "kernels/solve/constraint_set.hpp"
#include "kernels/solve/contact_sweep.hpp"
#include "kernels/solve/slot_layout.hpp"

namespace scree {

/// One sweep over one set.
struct SetSweep {
  ContactArrays arrays;
  bool is_central;  ///< see NormalSweep
  Span<const Sphere> spheres;
  SweepRows rows;

  /// Calls `work` with the kernel for each slot: a ContactSweep, a BondSweep, or one that only
  /// sums.
  template <class Work>
  void visit(const Work& work) const {
    const Sweep& sweep = rows.sweep;
    if (sweep.is_coarse()) return work(CoarseSweep{arrays, sweep, spheres, rows.before});
    if (!sweep.has_impulses()) return work(NormalSweep{arrays, sweep, is_central});
    if (!arrays.beams.empty()) return work(BondSweep{arrays, sweep});
    const bool has_extras = !(arrays.turnings.empty() && arrays.cohesions.empty());
    with_model(sweep.model, [&](auto constant) {
      constexpr FrictionModel model = decltype(constant)::value;
      if (arrays.levers.empty()) {
        if (has_extras) return work(ContactSweep<model, false, true>{arrays, sweep});
        return work(ContactSweep<model, false, false>{arrays, sweep});
      }
      if (has_extras) return work(ContactSweep<model, true, true>{arrays, sweep});
      work(ContactSweep<model, true, false>{arrays, sweep});
    });
  }
};

// These three are run by kernels/simd/kernels.cpp.

struct SweepSlots {
  SetSweep set;
  Index first_waste_row;  ///< the first of `pack_size` rows that take the loads on foreign ends
};

/// The waste rows of the threads follow those of the bodies, each in cache lines of their own.
inline Index first_waste_row(Index bodies, int thread) {
  return bodies + 2 + (pack_size + 2) * thread;
}

struct ClearSums {
  Span<const IndexRange> runs;
  Span<Row> sums;
};

struct FinishSums {
  Span<const IndexRange> runs;
  GrainMasses masses;
  Span<Row> sums;
};

struct FlagBorderSlots {
  Slots slots;
  Span<const std::uint8_t> layers;
  Span<const SharedBody> named;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index slot) const {
    const auto is_on_border = [&](Index row) {
      return row < layers.size ? layers[row] != Layer::interior : named[row - layers.size].is_free;
    };
    const Pair pair = slots.pair(slot);
    flags[slot] = is_on_border(pair.a) || is_on_border(pair.b) ? 1 : 0;
  }
};

/// The GPU's kernel with a thread for each slot. `Work` is a ContactSweep or a BondSweep.
template <class Work>
struct ImproveSlots {
  Work work;
  Span<const Index> listed;              ///< empty for all slots
  Span<const std::uint8_t> is_left_out;  ///< for each slot, or empty
  Span<const Row> rows;
  Span<std::uint32_t> residual;

  SCREE_INLINE void operator()(Index thread) const {
    const Index slot = listed.size > 0 ? listed[thread] : thread;
    if (is_left_out.size > 0 && is_left_out[slot] != 0) return;
    if (!work.sweep.improves()) return work.template settle<float>(slot);
    float worst = 0;
    work.improve(slot, work.template gather<float>(slot, rows), worst);
    if (work.sweep.action == Sweep::Action::measure) Lanes<float>::raise(residual[0], worst);
  }
};

/// The GPU's kernel with a thread for each grain, which adds up its loads. `sums` is zero between
/// sweeps, so that a set can skip the grains that it does not touch.
template <class Work>
struct SumOnGrains {
  Work work;
  Incidence incidence;
  ZoneRows zone;
  Span<Row> sums;
  GrainMasses masses;
  Span<Row> rows;  ///< empty but for the last set

  SCREE_INLINE void operator()(Index thread) const {
    // Rows are taken backwards, since the last contacts are those still in the cache.
    const Index row =
        zone.candidates.size > 0 ? zone.candidates[thread] : zone.layers.size - 1 - thread;
    const Index first = incidence.firsts[row];
    const Index end = incidence.firsts[row + 1];
    if (!zone.wanted.holds(zone.layers[row])) return;
    if (first == end && rows.size == 0) return;
    const Row before = sums[row];
    Row sum = before;
    // Two at a time, so that their memory reads overlap. Adding a zero changes no bit.
    for (Index k = first; k < end; k += 2) {
      const RowLanes<float> one = load_at(k);
      const RowLanes<float> two = k + 1 < end ? load_at(k + 1) : RowLanes<float>{};
      sum.linear = (sum.linear + one.linear) + two.linear;
      sum.spin = (sum.spin + one.spin) + two.spin;
    }
    if (rows.size == 0) {
      sums[row] = sum;
      return;
    }
    rows[row] = masses.response(row, sum);
    if (!(before.linear == Vec3f{} && before.spin == Vec3f{})) sums[row] = {};
  }

 private:
  [[nodiscard]] SCREE_INLINE RowLanes<float> load_at(Index k) const {
    const Index end = incidence.ends[k];
    return load_on(work.template loads<float>(end / 2), end % 2 == 1);
  }
};

}  // namespace scree
