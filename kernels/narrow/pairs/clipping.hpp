// Sutherland-Hodgman clipping: the overlap of two shapes' support faces, as seen along a normal.
//
// Neither is a reference face: the overlap is found in the plane perpendicular to the normal, and
// each corner is then projected onto both faces. So the points and their ids are the same whichever
// face gave the normal.
#pragma once

#include "kernels/narrow/pairs/manifold.hpp"
#include "kernels/narrow/solids/solid_traits.hpp"

namespace scree {

struct OutlineCorner {
  double u, v;
  Index id;
  Index edge;  ///< the id of the edge to the next corner
};

/// A polygon, a segment or a point in the plane perpendicular to the normal.
template <Index capacity>
struct Outline {
  Index count;
  OutlineCorner corners[capacity];

  SCREE_INLINE void add(const OutlineCorner& corner) {
    if (count < capacity) corners[count++] = corner;
  }
};

/// A line in that plane, with a unit normal (u, v) that points outwards.
struct ClipLine {
  double u, v, offset;
  double band;  ///< corners that are this near count as lying on it

  [[nodiscard]] SCREE_INLINE double height_of(const OutlineCorner& corner) const {
    return corner.u * u + corner.v * v - offset;
  }
  /// Moves a corner onto the line if its `height` is positive.
  [[nodiscard]] SCREE_INLINE OutlineCorner within(const OutlineCorner& corner,
                                                  double height) const {
    const double by = max(height, 0.0);
    return {corner.u - u * by, corner.v - v * by, corner.id, corner.edge};
  }
};

/// The buffers for clipping two faces of up to `corners` corners. Each edge of one can add a corner
/// to the other, and the deepest point may need one more place.
template <Index corners>
struct ClipBuffers {
  SupportFace<corners> of_a;
  SupportFace<corners> of_b;
  ClipLine lines[corners];
  Outline<2 * corners> outlines[2];
  PointBuffer<2 * corners + 1> overlap;
};

/// The id of edge i of a face, which is the same from both faces that share the edge.
template <Index corners>
SCREE_INLINE Index edge_id(const SupportFace<corners>& face, Index i, Index owner) {
  const Index next = face.ids[i + 1 == face.count ? 0 : i + 1];
  return hash_ids(hash_ids(owner, min(face.ids[i], next)), max(face.ids[i], next));
}

/// The factor by which to narrow the tolerance bands of two lines that meet at an acute corner,
/// where they would otherwise reach far beyond it.
SCREE_INLINE double bluntness(const ClipLine& p, const ClipLine& q) {
  return p.u * q.u + p.v * q.v < 0 ? std::fabs(p.u * q.v - p.v * q.u) : 1;
}

/// Clips an outline by a line, whose id is `id`. Corners within the line's band keep their ids, and
/// no edge is cut beside them, so that the flush sides of two bricks give the same corners however
/// they jitter.
template <Index capacity>
SCREE_INLINE void clip(const Outline<capacity>& in, const ClipLine& line, Index id,
                       Outline<capacity>& out) {
  const double band = line.band;
  out.count = 0;
  for (Index i = 0; i < in.count; ++i) {
    const OutlineCorner& p = in.corners[i];
    const OutlineCorner& q = in.corners[i + 1 == in.count ? 0 : i + 1];
    const double from = line.height_of(p);
    const double to = line.height_of(q);
    const bool leaves = from <= band;
    if (leaves) out.add(line.within(p, from));
    if (leaves == (to <= band) || (in.count == 2 && i == 1)) continue;

    const bool grazes = min(from, to) >= -band;
    const double level = grazes ? band : 0;
    const double t = (from - level) / (from - to);
    const double du = q.u - p.u;
    const double dv = q.v - p.v;
    // An edge that runs far along the line before it leaves the band is cut there after all.
    if (!grazes || square(leaves ? t : 1 - t) * (du * du + dv * dv) > square(20 * band)) {
      out.add(line.within({p.u + du * t, p.v + dv * t, hash_ids(p.edge, id), leaves ? id : p.edge},
                          level));
    } else if (leaves && out.count > 0) {
      out.corners[out.count - 1].edge = id;
    }
  }
}

/// The point of a face of one or two corners that is nearest to `point`, as seen along the normal.
template <Index corners>
SCREE_INLINE Vec3d on_segment(const SupportFace<corners>& face, const Vec3d& point,
                              const Vec3d& normal) {
  const Vec3d& first = face.points[0];
  if (face.count == 1) return first;
  const Vec3d edge = face.points[1] - first;
  const Vec3d seen = edge - normal * dot(edge, normal);
  const double squared = dot(seen, seen);
  return squared > 0 ? first + edge * clamp(dot(point - first, seen) / squared, 0.0, 1.0) : first;
}

/// Clips two segments, which touch where they run side by side. Where they diverge a little, the
/// round sides about them are treated as parabolas, whose closest points lie between the segments.
template <Index room>
SCREE_NOINLINE void clip_segments(const Face& a, const Face& b, const Vec3d& normal, double band,
                                  PointBuffer<room>& overlap) {
  const double radii = a.radius + b.radius;
  Vec3d last;
  for (Index i = 0; i < 2; ++i) {
    const Vec3d on_b = on_segment(b, a.points[i], normal);
    const Vec3d on_a = on_segment(a, on_b, normal);
    const double gap = dot(on_a - on_b, normal);
    const Vec3d aside = on_a - on_b - normal * gap;
    if (length(aside) > 0.1 * radii + band) continue;
    if (overlap.count == 1 && length(cross(on_a - last, normal)) < band) continue;
    last = on_a;
    const double share = radii > 0 ? a.radius / radii : 0;
    const double fall = radii > 0 ? dot(aside, aside) / (2 * radii) : 0;
    overlap.add({on_a + (normal * fall - aside) * share, gap + fall, hash_ids(2, a.ids[i])});
  }
}

/// Clips any face by a polygon. The rows of `view` are u, v and the normal. The result is one of
/// the buffers' outlines.
template <Index corners>
SCREE_INLINE const Outline<2 * corners>& overlap_of(const SupportFace<corners>& face,
                                                    const SupportFace<corners>& polygon,
                                                    const Tensor& view, double band,
                                                    ClipBuffers<corners>& buffers) {
  Outline<2 * corners>* in = &buffers.outlines[0];
  Outline<2 * corners>* out = &buffers.outlines[1];
  in->count = face.count;
  for (Index i = 0; i < face.count; ++i) {
    in->corners[i] = {dot(view.x, face.points[i]), dot(view.y, face.points[i]),
                      hash_ids(0, face.ids[i]), edge_id(face, i, 0)};
  }
  const Vec3d* points = polygon.points;
  const double winding = dot(cross(points[1] - points[0], points[2] - points[0]), view.z);
  const auto line_at = [&](Index i) {
    const Vec3d edge = points[i + 1 == polygon.count ? 0 : i + 1] - points[i];
    const double du = dot(edge, view.x);
    const double dv = dot(edge, view.y);
    const double size = root(du * du + dv * dv);
    const double factor = with_sign_of(winding, size > 0 ? 1 / size : 0);
    return ClipLine{dv * factor, -du * factor,
                    (dv * dot(points[i], view.x) - du * dot(points[i], view.y)) * factor,
                    min(band, 0.02 * size)};
  };
  ClipLine* lines = buffers.lines;
  for (Index i = 0; i < polygon.count; ++i) lines[i] = line_at(i);
  double before = bluntness(lines[polygon.count - 1], lines[0]);
  for (Index i = 0; i < polygon.count; ++i) {
    ClipLine line = lines[i];
    const double after = bluntness(line, lines[i + 1 == polygon.count ? 0 : i + 1]);
    line.band *= min(before, after);
    before = after;
    double highest = -infinity;
    for (Index k = 0; k < in->count; ++k) highest = max(line.height_of(in->corners[k]), highest);
    if (highest <= 0) continue;
    clip(*in, line, edge_id(polygon, i, 1), *out);
    Outline<2 * corners>* const spare = in;
    in = out;
    out = spare;
  }
  return *in;
}

/// Projects points onto a face, along the contact normal.
template <Index corners>
struct FaceLift {
  const SupportFace<corners>& face;
  const Vec3d& normal;
  Vec3d slope;  ///< for a polygon: its normal ÷ the cosine between the two normals

  SCREE_INLINE FaceLift(const SupportFace<corners>& onto, const Vec3d& along)
      : face(onto),
        normal(along),
        slope(onto.count > 2 ? onto.normal * (1 / dot(along, onto.normal)) : Vec3d{}) {}

  SCREE_INLINE Vec3d operator()(const Vec3d& point) const {
    if (face.count <= 2) return on_segment(face, point, normal);
    return point + normal * dot(face.points[0] - point, slope);
  }
};

/// Fills `overlap` with the corners of the overlap of the two faces, at least one of which is a
/// polygon, and their gaps along a unit normal from b towards a. There may be none.
template <Index corners>
SCREE_INLINE void clip_polygons(const Vec3d& normal, double band, ClipBuffers<corners>& buffers) {
  const Vec3d u = across(normal);
  const Vec3d v = cross(normal, u);
  const bool by_b = buffers.of_b.count > 2;
  const auto& outline =
      overlap_of(by_b ? buffers.of_a : buffers.of_b, by_b ? buffers.of_b : buffers.of_a,
                 {u, v, normal}, band, buffers);
  const FaceLift<corners> onto_a(buffers.of_a, normal);
  const FaceLift<corners> onto_b(buffers.of_b, normal);
  buffers.overlap.count = outline.count;
  for (Index i = 0; i < outline.count; ++i) {
    const OutlineCorner& corner = outline.corners[i];
    const Vec3d seen = u * corner.u + v * corner.v;
    const Vec3d on_a = onto_a(seen);
    buffers.overlap.points[i] = {on_a, dot(on_a - onto_b(seen), normal), corner.id};
  }
}

}  // namespace scree
