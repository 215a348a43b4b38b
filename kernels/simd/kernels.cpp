// The kernels that a CPU runs in SIMD. This file is compiled once for each instruction set, which
// SCREE_VECTORS names. All that it calls must be inlined, or the linker might give that copy to
// code for an older set.
#include "kernels/contacts/refresh.hpp"
#include "kernels/impact/round.hpp"
#include "kernels/simd/gathers.hpp"
#include "kernels/solve/prepare.hpp"
#include "kernels/solve/springs.hpp"
#include "kernels/solve/step_lengths.hpp"
#include "kernels/solve/sweep_kernels.hpp"
#include "kernels/solve/virial.hpp"

namespace scree {
namespace {

template <class Kernel>
SCREE_INLINE void run_on(const Kernel kernel, Index first, Index end) {
  for (Index i = first; i < end; i += lanes) kernel.template operator()<Floats>(i);
}

template <class Work>
SCREE_INLINE void for_rows_of(Span<const IndexRange> runs, const Work& work) {
  for (Index i = 0; i < runs.size; ++i) {
    const IndexRange run = runs[i];
#pragma GCC unroll 4
    for (std::size_t row = run.first; row < run.last; ++row) work(row);
  }
}

SCREE_INLINE void run_on(const ClearSums kernel, Index first, Index end) {
  auto* sums = reinterpret_cast<Eight*>(kernel.sums.data);
  for_rows_of(kernel.runs.part(first, end - first),
              [&](std::size_t row) SCREE_INLINE_LAMBDA { sums[row] = Eight{}; });
}

SCREE_INLINE void run_on(const FinishSums kernel, Index first, Index end) {
  const Span<const IndexRange> runs = kernel.runs.part(first, end - first);
  if (kernel.masses.inverse_inertias.size > 0) {
    return for_rows_of(runs, [&](std::size_t row) SCREE_INLINE_LAMBDA {
      // As GrainMasses::response, with a column of the matrix in each vector.
      using Unaligned = float __attribute__((vector_size(16), aligned(4), may_alias));
      const float* matrix = &kernel.masses.inverse_inertias.data[row].x.x;
      const auto at = [&](int offset) SCREE_INLINE_LAMBDA -> Four {
        return *reinterpret_cast<const Unaligned*>(matrix + offset);
      };
      auto* halves = reinterpret_cast<Unaligned*>(&kernel.sums.data[row]);
      const Four moment = halves[1];
      const Four spin = at(0) * moment[0] + at(3) * moment[1] +
                        __builtin_shufflevector(at(5), at(5), 1, 2, 3, 3) * moment[2];
      halves[0] *= kernel.masses.inverse_masses.data[row];
      halves[1] = __builtin_shufflevector(spin, Four{}, 0, 1, 2, 7);
    });
  }
  constexpr Eight mobility{1, 1, 1, 0, spin_mobility, spin_mobility, spin_mobility, 0};
  auto* sums = reinterpret_cast<Eight*>(kernel.sums.data);
  for_rows_of(runs, [&](std::size_t row) SCREE_INLINE_LAMBDA {
    sums[row] *= mobility * kernel.masses.inverse_masses.data[row];
  });
}

/// Scatters the loads of a sweep that changes no impulse.
template <class Work>
[[gnu::flatten, gnu::noinline]] void scatter_loads(const Work work, const LoadScatter scatter,
                                                   Index first, Index end) {
  for (Index slot = first; slot < end; slot += lanes) {
    if constexpr (Work::has_impulses) work.template settle<Floats>(slot);
    scatter.add(work.arrays.slots, slot, work.template loads<Floats>(slot));
  }
}

/// What a specialised sweep loop may assume. Most sweeps only iterate, and have no cohesion.
enum class SweepCase : std::uint8_t {
  nothing,
  rigid,
  rigid_with_one_point,
  elastic_with_one_point
};

/// A software pipeline. Each stage is one long chain of dependent instructions, so a round gathers
/// one pack, improves the one before and scatters the one before that, which the processor can
/// overlap.
template <SweepCase sweep_case, class Work>
[[gnu::flatten, gnu::noinline]] Floats improve_and_scatter(Work work, Span<const Row> rows,
                                                           const LoadScatter scatter, Index first,
                                                           Index end) {
  if constexpr (sweep_case != SweepCase::nothing) {
    work.sweep.action = Sweep::Action::iterate;
    work.sweep.keep_trial = false;
    work.sweep.holds_normal = false;
    work.arrays.cohesions = {};
  }
  if constexpr (sweep_case == SweepCase::rigid || sweep_case == SweepCase::rigid_with_one_point)
    work.arrays.compliances = {};
  if constexpr (sweep_case >= SweepCase::rigid_with_one_point) work.arrays.points = 1;
  work.arrays.constraints.is_interleaved = true;
  Floats worst{};
  decltype(work.template gather<Floats>(0, rows)) motions[pack_size / lanes];
  const Index count = (end - first) / pack_size;
  const Index first_pack = first / pack_size;
#pragma GCC unroll 1
  for (Index round = 0; round < count + 2; ++round) {
    SCREE_UNROLL
    for (Index batch = 0; batch < pack_size / lanes; ++batch) {
      const auto slot = [&](Index behind) SCREE_INLINE_LAMBDA {
        return (first_pack + round - behind) * pack_size + batch * lanes;
      };
      if (round - 1 < count) work.improve(slot(1), motions[batch], worst);
      if (round >= 2) scatter.add(work.arrays.slots, slot(2), work.template loads<Floats>(slot(2)));
      if (round < count) motions[batch] = work.template gather<Floats>(slot(0), rows);
    }
  }
  return worst;
}

template <FrictionModel model, bool has_levers, bool has_extras>
SCREE_INLINE Floats improve(const ContactSweep<model, has_levers, has_extras>& work,
                            Span<const Row> rows, const LoadScatter& scatter, Index first,
                            Index end) {
  const bool is_usual = work.sweep.action == Sweep::Action::iterate && !work.sweep.keep_trial &&
                        !work.sweep.holds_normal && work.arrays.cohesions.empty();
  const bool is_rigid = work.arrays.compliances.empty();
  const bool has_one_point = work.arrays.points == 1;
  if (is_usual && is_rigid && has_one_point)
    return improve_and_scatter<SweepCase::rigid_with_one_point>(work, rows, scatter, first, end);
  if constexpr (has_levers) {
    if (is_usual && is_rigid)
      return improve_and_scatter<SweepCase::rigid>(work, rows, scatter, first, end);
  }
  if constexpr (model == FrictionModel::coulomb) {
    if (is_usual && has_one_point)
      return improve_and_scatter<SweepCase::elastic_with_one_point>(work, rows, scatter, first,
                                                                    end);
  }
  return improve_and_scatter<SweepCase::nothing>(work, rows, scatter, first, end);
}

SCREE_INLINE Floats improve(const BondSweep& work, Span<const Row> rows, const LoadScatter& scatter,
                            Index first, Index end) {
  return improve_and_scatter<SweepCase::nothing>(work, rows, scatter, first, end);
}

SCREE_INLINE void run_on(const SweepSlots& kernel, Index first, Index end) {
  const SweepRows& rows = kernel.set.rows;
  const LoadScatter scatter(rows.after, kernel.first_waste_row);
  kernel.set.visit([&]<class Work>(const Work& work) {
    if constexpr (Work::has_impulses) {
      if (rows.sweep.improves())
        return Lanes<Floats>::raise(rows.residual[0],
                                    improve(work, rows.before, scatter, first, end));
    }
    scatter_loads(work, scatter, first, end);
  });
}

}  // namespace

template <InstructionSet set, class Kernel>
[[gnu::flatten]] void run_batches(const Kernel& kernel, Index first, Index end) {
  run_on(kernel, first, end);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type
#define SCREE_IN_SIMD(Kernel) \
  template void run_batches<InstructionSet::SCREE_VECTORS, Kernel>(const Kernel&, Index, Index)

SCREE_IN_SIMD(FlagActivePairs);
SCREE_IN_SIMD(PrepareSpherePairs);
SCREE_IN_SIMD(FindSplittingFactors);
SCREE_IN_SIMD(FindStepLengths);
SCREE_IN_SIMD(LoadImpulses);
SCREE_IN_SIMD(FindStiffestSpring);
SCREE_IN_SIMD(FindCompliances);
SCREE_IN_SIMD(ScaleByRows);
SCREE_IN_SIMD(ClearSums);
SCREE_IN_SIMD(SweepSlots);
SCREE_IN_SIMD(FinishSums);
SCREE_IN_SIMD(StoreImpulses);
SCREE_IN_SIMD(FindLargestLoad);
SCREE_IN_SIMD(SetUpCorrection);
SCREE_IN_SIMD(FindImpacts);
SCREE_IN_SIMD(ApplyJumps);
SCREE_IN_SIMD(FollowCell);

}  // namespace scree
