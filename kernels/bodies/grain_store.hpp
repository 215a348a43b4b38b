// The grains that one rank owns, and the impulses that they cache for warm starting.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/grain.hpp"
#include "kernels/device/on_host.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// A contact impulse that a grain received. Both grains cache it, since either may migrate.
struct Remembered {
  BodyId other = 0;  ///< a grain's id, or the `feature_key` of a named shape
  Vec3f impulse;
  Index feature = 0;  ///< tells apart the contacts of two bodies
};

/// A range of entries in the impulse cache.
struct Extent {
  Index first = 0;
  Index count = 0;
};

/// Grains on the host, on their way into a store or out of one.
struct Migrants {
  std::vector<Grain> grains;
  std::vector<Index> memory_counts;  ///< for each grain, or empty if the cache is
  std::vector<Remembered> memories;  ///< grain by grain

  /// Calls `visit(grain, its cached impulses)` for each grain.
  template <class Visit>
  void visit_each(const Visit& visit) const {
    std::span<const Remembered> rest = memories;
    for (std::size_t i = 0; i < grains.size(); ++i) {
      const Index count = memory_counts.empty() ? 0 : memory_counts[i];
      visit(grains[i], rest.first(count));
      rest = rest.subspan(count);
    }
  }

  void add(const Grain& grain, std::span<const Remembered> remembered) {
    grains.push_back(grain);
    memory_counts.push_back(static_cast<Index>(remembered.size()));
    memories.insert(memories.end(), remembered.begin(), remembered.end());
  }
  void add(const Migrants& more) {
    more.visit_each([&](const Grain& grain, auto remembered) { add(grain, remembered); });
  }
};

/// A rank's grains, on its device. Their order has no effect on any result.
struct GrainStore {
  Array<Grain> grains;
  Array<Index> rows;      ///< each grain's row in the neighbour list, or `no_index`
  Array<Extent> extents;  ///< each grain's part of `memories`
  Array<Remembered> memories;
  /// Whether grains have been removed or reordered since the neighbour list was last updated.
  bool is_reordered = false;

  GrainStore() = default;
  GrainStore(Device& device, const Migrants& initial);

  [[nodiscard]] Index size() const { return grains.size(); }

  [[nodiscard]] Migrants copy_out(Device& device, const Array<Index>& positions) const;
  /// Copies at most `most` grains to the host, starting at `first`.
  [[nodiscard]] Migrants copy_out(Device& device, Index first = 0, Index most = no_index) const;
  /// Puts the grains in the order of `positions`.
  void reorder(Device& device, const Array<Index>& positions);
  /// Removes the grains at `positions`, and fills the holes with grains from the end.
  void remove(Device& device, const Array<Index>& positions);
  void admit(Device& device, const Migrants& arrivals);
};

/// The grains for host code to read: a copy if they are on a GPU, else the array itself.
struct HostGrains : OnHost<Grain> {
  HostGrains(const Device& device, const GrainStore& store) : OnHost(device, store.grains) {}
  explicit HostGrains(std::vector<Grain> grains) : OnHost(std::move(grains)) {}
};

}  // namespace scree
