// The grains that one rank owns, and the impulses that they cache for warm starting.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/grain.hpp"
#include "kernels/device/on_host.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// A contact impulse that a grain received. Both grains cache it, since either may migrate.
struct CachedImpulse {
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
  std::vector<Index> cache_counts;             ///< for each grain, or empty if the cache is
  std::vector<CachedImpulse> cached_impulses;  ///< grain by grain

  /// Calls `visit(grain, its cached impulses)` for each grain.
  template <class Visit>
  void visit_each(const Visit& visit) const {
    std::span<const CachedImpulse> rest = cached_impulses;
    for (std::size_t i = 0; i < grains.size(); ++i) {
      const Index count = cache_counts.empty() ? 0 : cache_counts[i];
      visit(grains[i], rest.first(count));
      rest = rest.subspan(count);
    }
  }

  void add(const Grain& grain, std::span<const CachedImpulse> entries) {
    grains.push_back(grain);
    cache_counts.push_back(static_cast<Index>(entries.size()));
    cached_impulses.insert(cached_impulses.end(), entries.begin(), entries.end());
  }
  void add(const Migrants& more) {
    more.visit_each([&](const Grain& grain, auto entries) { add(grain, entries); });
  }
};

/// A rank's grains, on its device. Their order has no effect on any result.
struct GrainStore {
  Array<Grain> grains;
  Array<Index> rows;      ///< each grain's row in the neighbour list, or `no_index`
  Array<Extent> extents;  ///< each grain's part of `cached_impulses`
  Array<CachedImpulse> cached_impulses;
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
