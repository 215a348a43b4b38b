// The grains that one rank owns, and the impulses that they remember from the last step.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/grain.hpp"
#include "kernels/device/on_host.hpp"
#include "kernels/math/box.hpp"

namespace scree {

/// An impulse that a grain received. Both grains of a contact keep one, since either may migrate.
struct Remembered {
  BodyId other = 0;  ///< a grain's id, or a `feature_key`
  Vec3f impulse;
  Index feature = 0;  ///< tells apart the general contacts of two bodies; 0 on the fast path
};

struct Extent {
  Index first = 0;
  Index count = 0;
};

/// Grains on the host, on their way into a store or out of one.
struct Travellers {
  std::vector<Grain> grains;
  std::vector<Index> memory_counts;  ///< for each grain, or empty if none remembers anything
  std::vector<Remembered> memories;  ///< one grain's after another's
};

/// The order of the grains has no effect on any result.
struct GrainStore {
  Array<Grain> grains;
  Array<Extent> extents;  ///< each grain's part of `memories`
  Array<Remembered> memories;

  GrainStore() = default;
  GrainStore(Device& device, const Travellers& initial);

  [[nodiscard]] Index size() const { return grains.size(); }

  /// The positions of the grains whose centre is, or is not, in `box`.
  [[nodiscard]] Array<Index> select(Device& device, const Box& box, bool inside) const;
  [[nodiscard]] Travellers copy_out(Device& device, const Array<Index>& positions) const;
  /// Keeps the grains at `positions`, in that order, and adds the arrivals.
  void rearrange(Device& device, const Array<Index>& positions, const Travellers& arrivals = {});
  /// Keeps all, and adds the arrivals.
  void admit(Device& device, const Travellers& arrivals);

 private:
  void fill_last_places(Device& device, const Travellers& arrivals);
};

/// The grains for host code to read: a copy if they are on a GPU, else the array itself.
struct HostGrains : OnHost<Grain> {
  HostGrains(const Device& device, const GrainStore& store) : OnHost(device, store.grains) {}
};

struct FlagGrainsInBox {
  Span<const Grain> grains;
  Box box;
  bool inside;
  Span<Index> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = contains(box, grains[i].position) == inside ? 1 : 0;
  }
};

}  // namespace scree
