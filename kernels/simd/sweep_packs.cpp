// The CPU's sweep. This file is compiled once for each instruction set, as SCREE_SWEEP_PACKS.
#include "kernels/general/sweep.hpp"
#include "kernels/simd/lanes.hpp"
#include "kernels/solve/cpu_packs.hpp"

namespace scree {
namespace {

constexpr Index batches_per_pack = pack_size / lanes;

SCREE_INLINE Floats load(const PackedFloats& values, std::size_t lane) {
  return *reinterpret_cast<const Batch*>(values + lane);
}

SCREE_INLINE Vec3<Floats> load(const PackedVectors& values, std::size_t lane) {
  return {load(values[0], lane), load(values[1], lane), load(values[2], lane)};
}

SCREE_INLINE void store(const Vec3<Floats>& batch, PackedVectors& values, std::size_t lane) {
  *reinterpret_cast<Batch*>(values[0] + lane) = batch.x;
  *reinterpret_cast<Batch*>(values[1] + lane) = batch.y;
  *reinterpret_cast<Batch*>(values[2] + lane) = batch.z;
}

SCREE_INLINE Constraint<Floats> constraint_of(const Pack& pack, std::size_t lane) {
  return {load(pack.normal, lane), load(pack.bias, lane), load(pack.step, lane),
          load(pack.friction, lane)};
}

SCREE_INLINE const Eight& row_at(Span<const Row> rows, RowPlace place) {
  assert(place.row() < rows.size);
  const auto* bytes = reinterpret_cast<const char*>(rows.data);
  return *reinterpret_cast<const Eight*>(bytes + std::size_t{place.units} * RowPlace::unit);
}

SCREE_INLINE Eight& row_at(Span<Row> rows, RowPlace place) {
  return const_cast<Eight&>(row_at(Span<const Row>(rows), place));
}

SCREE_INLINE std::uint32_t largest_of(BatchBits bits) {
  std::uint32_t largest = 0;
  for (Index i = 0; i < lanes; ++i) largest = max<std::uint32_t>(largest, bits[i]);
  return largest;
}

/// End b moves against end a, and spins with it.
constexpr Eight opposite{-1, -1, -1, 0, 1, 1, 1, 0};

/// The difference of the two ends' velocities, and the sum of their spins.
SCREE_INLINE RowLanes<Floats> gather(const PackEnds& ends, std::size_t lane, Span<const Row> rows) {
  const auto bundle = [&](const RowPlace* places) {
    return bundle_of(row_at(rows, places[0]), row_at(rows, places[lanes - bundles]));
  };
  Bundle relative[bundles];
#pragma GCC unroll 8
  for (std::size_t i = 0; i < bundles; ++i) {
    relative[i] = plus_signed(bundle(ends.a + lane + i), bundle(ends.b + lane + i),
                              bundle_of(opposite, opposite));
  }
  return to_lanes(relative);
}

template <FrictionModel model>
SCREE_INLINE void improve(Pack& pack, std::size_t lane, const Vec3<Floats>& velocity,
                          const Sweep& sweep, BatchBits& residual_bits) {
  if (sweep.action == Sweep::Action::apply)
    return store(load(pack.impulse, lane), pack.trial, lane);
  const Constraint<Floats> contact = constraint_of(pack, lane);
  Iterate<Floats> iterate{load(pack.impulse, lane), load(pack.trial, lane)};
  const Vec3<Floats> start = carried_on(iterate, sweep);
  const Vec3<Floats> impulse = improved<model>(contact, start, velocity, sweep);
  if (sweep.action == Sweep::Action::measure) {
    const Floats residual = residual_squared(contact, impulse - start, sweep);
    residual_bits = max(residual_bits, reinterpret_cast<BatchBits>(residual));
  }
  advance(iterate, impulse, sweep);
  store(iterate.impulse, pack.impulse, lane);
  store(iterate.trial, pack.trial, lane);
}

template <FrictionModel model>
SCREE_INLINE void scatter_trial(const Pack& pack, std::size_t lane, const PackEnds& ends,
                                Span<Row> sums) {
  RowLanes<Floats> both{load(pack.trial, lane), {}};
  if constexpr (model != FrictionModel::none) {
    both.spin = moment_of(both.linear, load(pack.normal, lane));
  }
  Bundle impulses[bundles];
  to_rows(both, impulses);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i) {
    const Eight impulse = row_of(impulses[i % bundles], i >= bundles);
    row_at(sums, ends.a[lane + i]) += impulse;
    Eight& sum = row_at(sums, ends.b[lane + i]);
    sum = plus_signed<EightFloats>(sum, impulse, opposite);
  }
}

/// A place among the part's spheres, which only moves on.
struct Front {
  Index run = 0;
  Index sphere = 0;

  /// Calls `work(sphere, row)` for those from here up to the row `end`.
  template <class Work>
  SCREE_INLINE void advance(const PartSweep& part, Index end, const Work& work) {
    for (; run < part.spheres.size; ++run) {
      const SphereRun spheres = part.spheres[run];
      const std::size_t last = min(end, spheres.end);
      auto* rows = reinterpret_cast<Eight*>(part.rows_after.data);
#pragma GCC unroll 4
      for (std::size_t i = max(sphere, spheres.first); i < last; ++i) work(i, rows[i]);
      sphere = max(sphere, static_cast<Index>(last));
      if (last < spheres.end) return;
    }
  }
};

/// Up to where the spheres have had their sums cleared, and turned into velocities.
struct Fronts {
  Front cleared;
  Front finished;

  SCREE_INLINE void advance(const PartSweep& part, Index clear_end, Index finish_end) {
    constexpr Eight mobility{1, 1, 1, 0, spin_mobility, spin_mobility, spin_mobility, 0};
    cleared.advance(part, clear_end, [](std::size_t /*sphere*/, Eight& sum) { sum = Eight{}; });
    finished.advance(part, finish_end, [&](std::size_t sphere, Eight& sum) {
      sum *= mobility * part.inverse_masses.data[sphere];
    });
  }
};

/// A large bed does not fit the cache, and the stages visit a pack in an order that the processor
/// does not foresee.
SCREE_INLINE void prefetch(const PartSweep& part, Index round) {
  constexpr Index packs_ahead = 4;
  constexpr std::size_t cache_line = 64;
  if (round + packs_ahead >= part.packs.size) return;
  const auto* bytes = reinterpret_cast<const char*>(&part.packs[round + packs_ahead]);
#pragma GCC unroll 16
  for (std::size_t at = 0; at < sizeof(Pack); at += cache_line) __builtin_prefetch(bytes + at);
}

template <FrictionModel model>
std::uint32_t sweep_part(const PartSweep part, const Sweep sweep) {
  const bool iterates = sweep.action != Sweep::Action::apply;
  const Index count = part.packs.size;
  BatchBits residual_bits{};
  Fronts fronts;

  // Each stage is one long chain of dependent instructions. So a round gathers for one pack,
  // improves the one before and scatters the one before that, which the processor can overlap.
  Vec3<Floats> slips[batches_per_pack];
  for (Index round = 0; round < count + 2; ++round) {
    if (round % packs_a_stretch == 2) {
      // Contacts are sorted by end a, and b comes later still: all spheres before it are complete.
      const Index end = part.furthest_spheres[round / packs_a_stretch] + 1;
      fronts.advance(part, end, min(part.packs[round - 2].ends.a[0].row(), end));
    }
    prefetch(part, round);
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < pack_size; lane += lanes) {
      Vec3<Floats>& slip = slips[lane / lanes];
      if (round >= 1 && round <= count) {
        improve<model>(part.packs[round - 1], lane, slip, sweep, residual_bits);
      }
      if (round >= 2) {
        const Pack& pack = part.packs[round - 2];
        const Index redirect = part.redirect_of_pack[round - 2];
        scatter_trial<model>(pack, lane,
                             redirect == no_index ? pack.ends : part.redirects[redirect],
                             part.rows_after);
      }
      if (round < count && iterates) {
        const Pack& pack = part.packs[round];
        const RowLanes<Floats> both = gather(pack.ends, lane, part.rows_before);
        const Vec3<Floats> next =
            scree::slip<model>(constraint_of(pack, lane), both.linear, both.spin);
        slip.x = next.x;
        slip.y = next.y;
        slip.z = next.z;
      }
    }
  }
  fronts.advance(part, no_index, no_index);
  return largest_of(residual_bits);
}

std::uint32_t sweep_packs(const PartSweep& part, const Sweep& sweep) {
  std::uint32_t residual_bits = 0;
  with_model(sweep.model,
             [&](auto model) { residual_bits = sweep_part<decltype(model)::value>(part, sweep); });
  return residual_bits;
}

bool aim_push(Span<Pack> packs, Span<const float> overlaps, Span<const Row> rows, Push push) {
  Floats least{};
  for (Index slot = 0; slot < overlaps.size; slot += lanes) {
    Pack& pack = packs[slot / pack_size];
    const Index lane = slot % pack_size;
    const Vec3<Floats> normal = load(pack.normal, lane);
    const Floats overlap = *reinterpret_cast<const Batch*>(&overlaps[slot]);
    const Floats bias =
        push.bias(normal, load(pack.bias, lane), overlap, gather(pack.ends, lane, rows).linear);
    store(normal * bias, pack.bias, lane);
    store({}, pack.impulse, lane);
    store({}, pack.trial, lane);
    least = min(bias, least);
  }
  bool is_needed = false;
  for (Index i = 0; i < lanes; ++i) is_needed = is_needed || least[i] < 0;
  return is_needed;
}

template <FrictionModel model>
std::uint32_t sweep_tiles(const GeneralSweep general, Index first, Index end) {
  BatchBits residual_bits{};
  const auto note = [&](Floats residual) {
    residual_bits = max(residual_bits, reinterpret_cast<BatchBits>(residual));
  };
  for (Index i = first; i < end; i += lanes) {
    const auto rows_of = [&](Index Pair::*side) __attribute__((always_inline)) {
      const auto row = [&](Index lane) {
        return reinterpret_cast<const Eight*>(&general.rows[general.state.pairs[i + lane].*side]);
      };
      Bundle rows[bundles];
#pragma GCC unroll 8
      for (Index k = 0; k < bundles; ++k) rows[k] = bundle_of(*row(k), *row(k + lanes - bundles));
      return to_lanes(rows);
    };
    const auto put = [&](const RowLanes<Floats>& loads, Index side) __attribute__((always_inline)) {
      Bundle rows[bundles];
      to_rows(loads, rows);
      auto* out = reinterpret_cast<Eight*>(&general.end_loads[2 * i + side]);
#pragma GCC unroll 16
      for (std::size_t k = 0; k < lanes; ++k) out[2 * k] = row_of(rows[k % bundles], k >= bundles);
    };
    const EndLoads<Floats> loads =
        general.improve<model>(i, rows_of(&Pair::a), rows_of(&Pair::b), note);
    put(loads.on_a, 0);
    put(loads.on_b, 1);
  }
  return largest_of(residual_bits);
}

std::uint32_t sweep_general(const GeneralSweep& general, Index first, Index end) {
  std::uint32_t residual_bits = 0;
  with_model(general.sweep.model, [&](auto model) {
    residual_bits = sweep_tiles<decltype(model)::value>(general, first, end);
  });
  return residual_bits;
}

}  // namespace

// It is set up without running any code, which an older processor might not have.
extern constinit const PackSweeper SCREE_SWEEP_PACKS{SCREE_VECTORS, sweep_packs, aim_push,
                                                     sweep_general};

}  // namespace scree
