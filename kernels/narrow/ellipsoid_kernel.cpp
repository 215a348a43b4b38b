#include "kernels/narrow/ellipsoid_kernel.hpp"

#include <cstdlib>
#include <string_view>

#include "kernels/narrow/pairs/ellipsoid_lanes.hpp"

namespace scree {
namespace {

/// The widest vectors that the processor has, unless SCREE_VECTORS asks for the baseline.
auto* choose_ellipsoid_lanes() {
#ifdef __x86_64__
  const char* wanted = std::getenv("SCREE_VECTORS");
  const bool wants_baseline = wanted != nullptr && std::string_view(wanted) == "baseline";
  if (!wants_baseline && __builtin_cpu_supports("avx2")) return &approach_normals_avx2;
#endif
  return &approach_normals_baseline;
}

}  // namespace

void collide_ellipsoid_batches(const CollideEllipsoids& kernel, Index first, Index last) {
  static const auto approach_normals = choose_ellipsoid_lanes();
  const CollideEllipsoids local = kernel;  // a copy that no store can alias
  EllipsoidBatch batch;
  PlacedPair parts[EllipsoidBatch::size];
  for (Index i = first; i < last; i += EllipsoidBatch::size) {
    for (Index lane = 0; lane < EllipsoidBatch::size; ++lane) {
      parts[lane] = placed_pair(local.input, local.bucket.pairs[min(i + lane, last - 1)]);
      batch.pairs[lane] = CollideEllipsoids::ellipsoids_of(parts[lane]);
    }
    approach_normals(batch);
    for (Index lane = 0; lane < min(last - i, Index{EllipsoidBatch::size}); ++lane)
      local.finish(i + lane, parts[lane], batch.found[lane], batch.squared_residuals[lane]);
  }
}

}  // namespace scree
