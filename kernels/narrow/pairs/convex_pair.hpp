// The manifold of any two solids: GJK or EPA for the normal, then the clipping of their faces.
#pragma once

#include "kernels/narrow/face.hpp"
#include "kernels/narrow/pairs/clipping.hpp"
#include "kernels/narrow/pairs/passing.hpp"
#include "kernels/narrow/pairs/reduction.hpp"
#include "kernels/narrow/pairs/separation.hpp"

namespace scree {

/// The buffers that are too large for the stack of a GPU's thread. Nothing in them outlasts a pair.
struct ConvexWorkspace {
  ConvexShape a;
  ConvexShape b;
  DistanceWorkspace distance;
  ClipBuffers<most_face_corners> clip;
  Manifold manifold;
  Manifold spare;
};

/// Fills `buffers.overlap` with the corners of the overlap of two shapes' support faces, and their
/// gaps along a unit normal from b towards a. There may be none.
SCREE_NOINLINE void clip_faces(const ConvexShape& a, const ConvexShape& b, const Vec3d& normal,
                               ClipBuffers<most_face_corners>& buffers) {
  supporting_face(a, -normal, buffers.of_a);
  supporting_face(b, normal, buffers.of_b);
  refine_rim_near(a, b, buffers.of_a);
  refine_rim_near(b, a, buffers.of_b);
  const double band = edge_tolerance(min(a.bound, b.bound));
  buffers.overlap.count = 0;
  if (buffers.of_a.count > 2 || buffers.of_b.count > 2) {
    clip_polygons(normal, band, buffers);
  } else if (buffers.of_a.count == 2 && buffers.of_b.count == 2) {
    clip_segments(buffers.of_a, buffers.of_b, normal, band, buffers.overlap);
  }
}

/// Makes a manifold of the points in `work.clip.overlap`.
SCREE_NOINLINE void reduce_overlap(ConvexWorkspace& work, const Separation& deepest, double reach,
                                   double bound, Manifold& manifold) {
  reduce_to_four(work.clip.overlap, deepest, reach, depth_tolerance(bound), manifold);
}

/// Computes the manifold of `work.a` and `work.b`. It has no points if the distance exceeds `reach`
/// or is at most `floor`.
SCREE_NOINLINE void convex_manifold(ConvexWorkspace& work, double reach, double floor,
                                    Manifold& manifold) {
  const ConvexShape& a = work.a;
  const ConvexShape& b = work.b;
  manifold.clear();
  if (length(a.centre - b.centre) > (a.bound + b.bound) * (1 + tie_tolerance) + reach) return;
  const Separation found = separation(a, b, reach, work.distance);
  if (!(found.distance <= reach)) return;
  if (found.distance <= floor) {
    manifold.distance = found.distance;
  } else if (is_round(a) || is_round(b)) {
    manifold.set_to_point(found);
  } else {
    clip_faces(a, b, found.normal, work.clip);
    reduce_overlap(work, found, reach, min(a.bound, b.bound), manifold);
  }
}

/// Sets `work.manifold` for a step in which `work.a` moves by `travel` relative to `work.b`. It
/// changes `work.a.centre`.
SCREE_INLINE void collide_convex(ConvexWorkspace& work, const Vec3d& travel, double reach) {
  convex_manifold(work, reach, -infinity, work.manifold);
  const Vec3d start = work.a.centre;
  choose_plane({travel, min(work.a.bound, work.b.bound), work.a.margin + work.b.margin},
               work.manifold, work.spare, [&](const Vec3d& moved, double floor, Manifold& later) {
                 work.a.centre = start + moved;
                 convex_manifold(work, reach, floor, later);
               });
}

}  // namespace scree
