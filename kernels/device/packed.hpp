// Arrays of small records, laid out as each device reads them fastest.
//
// For SIMD, sixteen records form a pack, with each field's sixteen values side by side. For a GPU,
// whose threads each load 16 bytes at once, the records simply follow each other.
#pragma once

#include "kernels/device/array.hpp"

#ifdef __CUDA_ARCH__
#define SCREE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SCREE_UNROLL
#else
#define SCREE_UNROLL _Pragma("GCC unroll 16")
#endif

namespace scree {

inline constexpr Index pack_size = 16;

/// How many records share a pack on this device.
inline Index pack_width(const Device& device) {
  return device.backend() == Backend::cpu ? pack_size : 1;
}

/// A view of packed records. `Record<Word>` has nothing but fields of the four-byte type `Word`.
template <template <class> class Record, class Word = float>
struct Packed {
  static constexpr Index fields = sizeof(Record<Word>) / sizeof(Word);

  /// A record, aligned to the widest load that divides it.
  struct alignas(fields % 4 == 0 ? 16 : (fields % 2 == 0 ? 8 : 4)) Cell {
    Record<Word> record;
  };

  Span<Cell> cells;
  bool is_interleaved = false;

  [[nodiscard]] SCREE_INLINE bool empty() const { return cells.size == 0; }

  /// The i-th record; or, if `Lane` is a SIMD batch, as many from there on as it has lanes.
  template <class Lane = Word>
  [[nodiscard]] SCREE_INLINE Record<Lane> get(Index i) const {
    if constexpr (std::is_same_v<Lane, Word>) {
      if (is_plain()) return Cell(cells[i]).record;
    }
    Record<Lane> record;
    SCREE_UNROLL
    for (Index field = 0; field < fields; ++field)
      reinterpret_cast<Lane*>(&record)[field] = *reinterpret_cast<const Lane*>(at(i, field));
    return record;
  }

  template <class Lane>
  SCREE_INLINE void set(Index i, const Record<Lane>& record) const {
    if constexpr (std::is_same_v<Lane, Word>) {
      if (is_plain()) {
        cells[i] = {record};
        return;
      }
    }
    SCREE_UNROLL
    for (Index field = 0; field < fields; ++field)
      *reinterpret_cast<Lane*>(at(i, field)) = reinterpret_cast<const Lane*>(&record)[field];
  }

  /// The address of a field of the i-th record, in the interleaved layout.
  [[nodiscard]] SCREE_INLINE Word* at(Index i, Index field) const {
    assert(i < cells.size);
    return reinterpret_cast<Word*>(cells.data + (i - i % pack_size)) + i % pack_size +
           std::size_t{field} * pack_size;
  }

 private:
  [[nodiscard]] SCREE_INLINE bool is_plain() const {
#ifdef __CUDA_ARCH__
    return true;
#else
    return !is_interleaved;
#endif
  }
};

template <template <class> class Record, class Word = float>
class PackedArray {
 public:
  /// Resizes to `count` records, a multiple of the device's `pack_width`. The contents are lost.
  Packed<Record, Word> reset(Device& device, Index count) {
    cells_.reset(device, count);
    return {cells_.write(), pack_width(device) > 1};
  }

 private:
  Array<typename Packed<Record, Word>::Cell> cells_;
};

/// A record of one number.
template <class Real>
struct Single {
  Real value;
};

}  // namespace scree
