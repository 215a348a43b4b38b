// The frames of all bodies' parts. They are computed once a step, since each is in many pairs.
#pragma once

#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/pairs/ellipsoid_pair.hpp"
#include "kernels/narrow/solids/ellipsoid.hpp"

namespace scree {

/// A part of a grain, or a named shape, in world axes.
struct PartFrame {
  Vec3d offset;    ///< from the grain's centre to the part's
  double bound;    ///< the radius of its bounding sphere
  double turning;  ///< the speed of its grain's outline due to rotation
  /// Its index in `Rules::parts`, or the size of that list plus the index of a named shape.
  /// `no_index` for a grain without a shape.
  Index shape;
  ShapeType type;
  double margin;                   ///< ellipsoid: the margin around its core
  SymmetricMatrix<double> matrix;  ///< ellipsoid: A of pairs/ellipsoid_pair.hpp
  Vec3d half;                      ///< box, ellipsoid: the half lengths
  Tensor axes;
  Quaternion orientation;
  double scale;
};

/// The frames of all grains' parts, and then those of the named shapes.
struct PartFrames {
  Span<const Index> firsts;  ///< each grain's first frame, then the named shapes' first
  Span<const PartFrame> all;

  /// The frames of one end of a candidate: a grain's parts, or one named shape.
  [[nodiscard]] SCREE_INLINE Span<const PartFrame> of(Index end) const {
    const Index grains = firsts.size - 1;
    if (end >= grains) return all.part(firsts[grains] + (end - grains), 1);
    return all.part(firsts[end], firsts[end + 1] - firsts[end]);
  }
};

/// A part's shape. It must not be called for a grain without a shape.
SCREE_INLINE const Shape& shape_of(const Colliders& colliders, const PartFrame& part) {
  const Span<const PlacedShape>& parts = colliders.rules.parts;
  return part.shape < parts.size ? parts[part.shape].shape
                                 : colliders.shared.shapes[part.shape - parts.size].shape;
}

struct CountParts {
  Colliders colliders;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index row) const {
    counts[row] = max<Index>(colliders.kind(row).part_count, 1);
  }
};

/// Writes the frames. It runs once for each grain, and then once for each named shape.
struct PlaceParts {
  Colliders colliders;
  Span<const Index> firsts;
  Span<PartFrame> frames;

  SCREE_INLINE void operator()(Index end) const {
    const Span<const PlacedShape>& parts = colliders.rules.parts;
    const Index grains = colliders.spheres.size;
    if (end >= grains) {
      const SharedShape& named = colliders.named(end);
      return place(named.shape, parts.size + (end - grains), 1, {{}, named.pose.orientation}, 0,
                   frames[firsts[grains] + (end - grains)]);
    }
    const Sphere& sphere = colliders.spheres[end];
    const GrainKind& kind = colliders.kind(end);
    if (!kind.is_shaped())
      return place({.radius = 1, .bound = 1}, no_index, sphere.radius, {}, 0, frames[firsts[end]]);
    const Pose grain{{}, colliders.orientations[end]};
    const double turning = length(to_double(sphere.spin));
    for (Index i = 0; i < kind.part_count; ++i) {
      const PlacedShape& unit = parts[kind.first_part + i];
      place(unit.shape, kind.first_part + i, unit.scale * sphere.radius,
            grain * Pose{unit.pose.position * sphere.radius, unit.pose.orientation}, turning,
            frames[firsts[end] + i]);
    }
  }

  SCREE_INLINE static void place(const Shape& shape, Index number, double scale, const Pose& pose,
                                 double turning, PartFrame& frame) {
    frame.offset = pose.position;
    frame.bound = shape.bound * scale;
    frame.turning = turning;
    frame.shape = number;
    frame.type = shape.type;
    frame.half = shape.size * (scale / 2);
    frame.axes = axes_of(pose.orientation);
    frame.orientation = pose.orientation;
    frame.scale = scale;
    if (shape.type != ShapeType::ellipsoid) return;
    frame.margin = EllipsoidSolid::margin_of(frame.half);
    frame.matrix = ellipsoid_matrix(frame.axes, frame.half);
  }
};

}  // namespace scree
