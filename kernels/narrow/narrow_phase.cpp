#include "kernels/narrow/narrow_phase.hpp"

#include <array>

#include "kernels/device/on_host.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/narrow/contact_kernels.hpp"
#include "kernels/narrow/ellipsoid_kernel.hpp"
#include "kernels/narrow/free_mesh_kernel.hpp"
#include "kernels/narrow/manifold_kernels.hpp"
#include "kernels/narrow/sphere_kernels.hpp"
#include "kernels/narrow/wall_kernel.hpp"

namespace scree {

class NarrowPhase::Pipeline {
 public:
  explicit Pipeline(Device& device)
      : device_(device),
        bucket_firsts_(device, bucket_count + 1),
        counters_(device, counter_count) {
    counters_.clear();
  }

  bool find(const Colliders& colliders, const Array<Candidate>& candidates, Index slot_count,
            std::uint64_t most, Array<Index>& first_contacts, Array<ShapeContact>& contacts) {
    first_contacts.reset(device_, candidates.size() + 1);
    if (candidates.empty()) {
      first_contacts.clear();
      contacts.reset(device_, 0);
      return true;
    }
    // The pool's size also bounds every count below, so that none overflows.
    constexpr std::uint64_t most_indices = std::uint64_t{1} << 31U;
    most_points_ = min(8 * min(most, most_indices) + (1U << 16U), most_indices);
    const NarrowInput input{colliders, candidates.read(), place_parts(colliders)};
    if (!sort_into_buckets(input)) return false;
    prepare_cache(slot_count);
    if (!collide_buckets(input)) return false;

    const FoundPoints found{input, heads_.read(), pairs_.read(), points_.read()};
    for_each(device_, candidates.size(), CountShapeContacts{found, first_contacts.write()});
    const Index count = counts_to_offsets(device_, first_contacts);
    if (count > most) return false;
    contacts.reset(device_, count);
    for_each(device_, candidates.size(),
             WriteShapeContacts{found, first_contacts.read(), contacts.write()});
    for_each(
        device_, candidates.size(),
        CloseNamedSeams{colliders, candidates.read(), first_contacts.read(), contacts.write()});
    return true;
  }

 private:
  // Indices into `counters_`.
  static constexpr Index deep_pairs = 0;
  static constexpr Index requested_points = 1;
  static constexpr Index requested_entries = 2;
  static constexpr Index counter_count = 3;

  PartFrames place_parts(const Colliders& colliders) {
    if (colliders.orientations.size == 0) return {};
    const Index grains = colliders.spheres.size;
    const Index named = colliders.shared.shapes.size;
    first_parts_.reset(device_, grains + 1);
    for_each(device_, grains, CountParts{colliders, first_parts_.write()});
    frames_.reset(device_, counts_to_offsets(device_, first_parts_) + named);
    for_each(device_, grains + named, PlaceParts{colliders, first_parts_.read(), frames_.write()});
    return {first_parts_.read(), frames_.read()};
  }

  bool sort_into_buckets(const NarrowInput& input) {
    const Index count = input.candidates.size;
    // A GPU needs many threads, so its chunks hold one candidate. On a CPU, larger chunks shorten
    // the scan, as long as there are enough of them to share among its threads.
    const Index on_cpu = device_.threads().size() == 1 ? 64 : clamp<Index>(count / 2048, 1, 64);
    const Index size = device_.backend() == Backend::cpu ? on_cpu : 1;
    const CandidateChunks chunks{size, (count - 1) / size + 1};
    if (std::uint64_t{chunks.count} * bucket_count >= no_index) return false;
    chunk_firsts_.reset(device_, chunks.count * bucket_count + 1);
    heads_.reset(device_, count);
    for_each(device_, chunks.count,
             CountPartPairs{input, chunks, chunk_firsts_.write(), heads_.write()});
    const std::uint64_t pair_count = counts_to_wide_total(device_, chunk_firsts_);
    if (pair_count > most_points_) return false;
    pairs_.reset(device_, static_cast<Index>(pair_count));
    for_each(device_, chunks.count,
             WritePartPairs{input, chunks, chunk_firsts_.read(), heads_.write(), pairs_.write()});
    for_each(device_, bucket_count + 1,
             ListBuckets{chunks, chunk_firsts_.read(), bucket_firsts_.write()});
    firsts_ = read_back<bucket_count + 1>(device_, bucket_firsts_);
    return true;
  }

  [[nodiscard]] Index size_of_bucket(ShapeBucket bucket) const {
    const auto number = static_cast<Index>(bucket);
    return firsts_[number + 1] - firsts_[number];
  }

  /// Prepares the manifold cache. Its entries are never freed one by one, even if a slot passes to
  /// another pair. When it is full it is cleared, and resized to 1.5 times the pairs that can use
  /// it.
  void prepare_cache(Index slot_count) {
    const Index users = size_of_bucket(ShapeBucket::boxes) + size_of_bucket(ShapeBucket::convex);
    const Index slots = users > 0 ? slot_count : 0;
    if (slots == slots_.size() && !is_cache_full_) return;
    slots_.reset(device_, slots);
    entries_.reset(device_, min(users + users / 2 + 16, slots));
    slots_.clear();
    device_.clear(counters_.write().data + requested_entries, sizeof(std::uint64_t));
    is_cache_full_ = false;
  }

  /// Reserves each pair's storage in the pool of points and runs the buckets' kernels. They are
  /// repeated with a larger overflow area until all points fit.
  bool collide_buckets(const NarrowInput& input) {
    std::array<BucketPairs, bucket_count> buckets{};
    std::uint64_t own_points = 0;
    for (Index number = 0; number < bucket_count; ++number) {
      const auto bucket = static_cast<ShapeBucket>(number);
      buckets[number] = {pairs_.write().part(firsts_[number], size_of_bucket(bucket)),
                         static_cast<Index>(own_points), reserved_points_in(bucket)};
      own_points += std::uint64_t{size_of_bucket(bucket)} * reserved_points_in(bucket);
    }
    while (own_points + spare_points_ <= most_points_) {
      points_.reset(device_, static_cast<Index>(own_points + spare_points_));
      device_.clear(counters_.write().data, requested_entries * sizeof(std::uint64_t));
      for (Index number = 0; number < bucket_count; ++number) {
        buckets[number].pool = {points_.write(), static_cast<Index>(own_points),
                                counter(requested_points)};
        if (buckets[number].pairs.size > 0)
          collide_bucket(static_cast<ShapeBucket>(number), input, buckets[number]);
      }
      const auto counts = read_back<counter_count>(device_, counters_);
      is_cache_full_ = counts[requested_entries] > entries_.size();
      if (counts[requested_points] <= spare_points_) return true;
      spare_points_ = counts[requested_points] + counts[requested_points] / 2;
    }
    spare_points_ = 0;
    return false;
  }

  void collide_bucket(ShapeBucket bucket, const NarrowInput& input, const BucketPairs& pairs) {
    const Index count = pairs.pairs.size;
    const ManifoldCache cache{slots_.write(), entries_.write(), counter(requested_entries)};
    switch (bucket) {
      case ShapeBucket::sphere_grains:
        return for_each(device_, count, CollideSphereGrains{input, pairs});
      case ShapeBucket::sphere_grain_and_named:
        return for_each(device_, count, CollideSphereGrainAndNamed{input, pairs});
      case ShapeBucket::spheres:
        return for_each(device_, count, CollideSpheres{input, pairs});
      case ShapeBucket::sphere_and_solid:
        return for_each(device_, count, CollideSphereAndSolid{input, pairs});
      case ShapeBucket::ellipsoids:
        return collide_ellipsoid_bucket(input, pairs);
      case ShapeBucket::boxes:
        return for_each(device_, count, CollideBoxes{input, pairs, cache});
      case ShapeBucket::convex:
        return run_in(convex_workspaces_, count, CollideConvex{input, pairs, cache, {}});
      case ShapeBucket::plane_wall:
        return run_in(wall_queries_, count, CollideWithWall<ShapeBucket::plane_wall>{input, pairs});
      case ShapeBucket::revolved_wall:
        return run_in(wall_queries_, count,
                      CollideWithWall<ShapeBucket::revolved_wall>{input, pairs});
      case ShapeBucket::faceted_wall:
        return run_in(wall_queries_, count,
                      CollideWithWall<ShapeBucket::faceted_wall>{input, pairs});
      case ShapeBucket::free_mesh:
        return run_in(wall_queries_, count, CollideFreeMesh{input, pairs});
    }
  }

  void collide_ellipsoid_bucket(const NarrowInput& input, const BucketPairs& pairs) {
    const Index count = pairs.pairs.size;
    deep_.reset(device_, count);
    const CollideEllipsoids kernel{input, pairs, deep_.write(), counter(deep_pairs)};
    if (device_.backend() == Backend::cpu) {
      for_each_range(device_, count, [&](int /*thread*/, IndexRange share) {
        collide_ellipsoid_batches(kernel, share.first, share.last);
      });
    } else {
      for_each(device_, count, kernel);
    }
    const auto deep = static_cast<Index>(read_back<counter_count>(device_, counters_)[deep_pairs]);
    if (deep > 0)
      run_in(convex_workspaces_, deep, CollideConvex{input, pairs, {}, deep_.read().part(0, deep)});
  }

  /// Runs a kernel whose threads each need a workspace.
  template <class Workspace, class Kernel>
  void run_in(Array<Workspace>& workspaces, Index count, const Kernel& kernel) {
    const bool is_cpu = device_.backend() == Backend::cpu;
    // A large GPU runs about this many threads at once, if each uses the most registers allowed.
    const Index most_threads = device_.is_gpu() ? 32768 : 61;
    const Index threads =
        is_cpu ? static_cast<Index>(device_.threads().size()) : min(count, most_threads);
    if (workspaces.size() < threads) workspaces.reset(device_, threads);
    const Span<Workspace> used = workspaces.write().part(0, threads);
    if (!is_cpu)
      return for_each(device_, threads, WithWorkspace<Kernel, Workspace>{kernel, count, used});
    for_each_range(device_, count, [&](int thread, IndexRange share) {
      for (Index i = share.first; i < share.last; ++i) kernel(i, used[thread]);
    });
  }

  Span<std::uint64_t> counter(Index which) { return counters_.write().part(which, 1); }

  Device& device_;
  Array<Index> first_parts_;
  Array<PartFrame> frames_;

  Array<Index> chunk_firsts_;
  Array<Index> bucket_firsts_;
  std::array<Index, bucket_count + 1> firsts_{};  ///< a copy of `bucket_firsts_` on the host
  Array<Index> heads_;                            ///< each candidate's first pair of parts
  Array<PartPair> pairs_;                         ///< sorted by bucket
  Array<Index> deep_;

  Array<ContactPoint> points_;
  std::uint64_t spare_points_ = 0;
  std::uint64_t most_points_ = 0;
  Array<std::uint64_t> counters_;
  Array<ConvexWorkspace> convex_workspaces_;
  Array<WallQuery> wall_queries_;

  Array<Index> slots_;
  Array<CachedManifold> entries_;
  bool is_cache_full_ = false;
};

NarrowPhase::NarrowPhase(Device& device) : pipeline_(std::make_unique<Pipeline>(device)) {}
NarrowPhase::NarrowPhase(NarrowPhase&&) noexcept = default;
NarrowPhase& NarrowPhase::operator=(NarrowPhase&&) noexcept = default;
NarrowPhase::~NarrowPhase() = default;

bool NarrowPhase::find(const Colliders& colliders, const Array<Candidate>& candidates,
                       Index slot_count, std::uint64_t most, Array<Index>& first_contacts,
                       Array<ShapeContact>& contacts) {
  return pipeline_->find(colliders, candidates, slot_count, most, first_contacts, contacts);
}

}  // namespace scree
