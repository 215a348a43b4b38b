// The narrow phase: from the candidates of the broad phase to contacts. docs/theory/collisions.md
// describes it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/device/array.hpp"
#include "kernels/narrow/colliders.hpp"
#include "kernels/narrow/shape_contact.hpp"

namespace scree {

/// The narrow phase for grains. It keeps its buffers and its manifold cache from step to step.
/// Neither changes a result, so it has no state to save or to migrate. The shapes of `Rules::parts`
/// and of the named bodies must stay the same while it lives.
class NarrowPhase {
 public:
  explicit NarrowPhase(Device& device);
  NarrowPhase(NarrowPhase&&) noexcept;
  NarrowPhase& operator=(NarrowPhase&&) noexcept;
  ~NarrowPhase();

  /// Finds the contacts that may close in this step. Those of candidate i are [first_contacts[i],
  /// first_contacts[i + 1]). Cache slots are below `slot_count`. Returns false if there would be
  /// more than `most` contacts, or too many pairs of parts to fit in comparable memory.
  [[nodiscard]] bool find(const Colliders& colliders, const Array<Candidate>& candidates,
                          Index slot_count, std::uint64_t most, Array<Index>& first_contacts,
                          Array<ShapeContact>& contacts);

 private:
  class Pipeline;
  std::unique_ptr<Pipeline> pipeline_;
};

/// Finds the contacts among named bodies, on the host. `shapes` lists the pairs of shapes that may
/// meet. The first shape of a pair must not be a wall.
std::vector<ShapeContact> find_named_contacts(const Rules& rules, const SharedBodies& shared,
                                              const std::vector<Pair>& shapes, Index sphere_count);

}  // namespace scree
