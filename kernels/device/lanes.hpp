// Kernels that are written once for a lane type `Real`: a float in a GPU's thread, and a SIMD batch
// of floats on a CPU. Such a kernel has `template <class Real = float> operator()(Index i)`, which
// processes the items from i on, one in each lane.
#pragma once

#include <string_view>

#include "kernels/device/atomic.hpp"
#include "kernels/device/loops.hpp"
#include "kernels/device/packed.hpp"
#include "kernels/math/select.hpp"

namespace scree {

/// The traits of a lane type. Those of SIMD batches are in kernels/simd/batches.hpp.
template <class Real>
struct Lanes;

template <>
struct Lanes<float> {
  static constexpr Index count = 1;

  SCREE_INLINE static float get(float value, Index /*lane*/) { return value; }
  SCREE_INLINE static bool is_set(bool mask, Index /*lane*/) { return mask; }

  /// The record whose lanes are `of_lane(lane)`.
  template <template <class> class Record, class OfLane>
  SCREE_INLINE static Record<float> collect(const OfLane& of_lane) {
    return of_lane(0);
  }

  /// Stores each lane's small whole number as a byte, as far as `bytes` reaches, and returns the
  /// old values.
  SCREE_INLINE static float exchange(Span<std::uint8_t> bytes, float value) {
    const float before = bytes[0];
    bytes[0] = static_cast<std::uint8_t>(value);
    return before;
  }

  /// The maximum of two non-negative numbers. It propagates NaN.
  SCREE_INLINE static float larger(float a, float b) {
    return bits_as<float>(max(bits_as<std::uint32_t>(a), bits_as<std::uint32_t>(b)));
  }
  /// An atomic maximum: raises `bits`, those of a non-negative float, to the largest lane's.
  SCREE_INLINE static void raise(std::uint32_t& bits, float value) {
    atomic_max(bits, bits_as<std::uint32_t>(value));
  }
};

enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

/// The widest instruction set that this processor can run, or the one that SCREE_VECTORS names.
InstructionSet instruction_set();
std::string_view name_of(InstructionSet set);

/// Processes the items [first, end) in batches, the last of which may run past the end. `first` is
/// a multiple of `pack_size`. kernels/simd/kernels.cpp instantiates it for each set and kernel.
template <InstructionSet set, class Kernel>
void run_batches(const Kernel& kernel, Index first, Index end);

template <class Kernel>
void run_batches(const Kernel& kernel, Index first, Index end) {
#ifdef __x86_64__
  using enum InstructionSet;
  if (instruction_set() == avx512) return run_batches<avx512>(kernel, first, end);
  if (instruction_set() == avx2) return run_batches<avx2>(kernel, first, end);
#endif
  run_batches<InstructionSet::baseline>(kernel, first, end);
}

/// As `for_each`, but in SIMD batches on a CPU.
template <class Kernel>
void for_each_lane(Device& device, Index count, const Kernel& kernel) {
  if (device.backend() != Backend::cpu) return for_each(device, count, kernel);
  for_each_range(device, count, [&](int /*thread*/, IndexRange share) {
    const auto whole = [](Index i) { return (i + pack_size - 1) / pack_size * pack_size; };
    run_batches(kernel, whole(share.first), min(whole(share.last), count));
  });
}

}  // namespace scree
