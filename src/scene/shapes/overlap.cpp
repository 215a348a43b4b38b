// A grid of parallel lines is laid through the solids, and the integrals along each are exact.
#include "src/scene/shapes/overlap.hpp"

#include <algorithm>
#include <set>

#include "kernels/narrow/convex.hpp"
#include "src/scene/shapes/chord.hpp"

namespace scree {
namespace {

/// A solid in the grid's axes, where the lines run along z.
struct ScannedSolid {
  BodyShape part;
  Box footprint;  ///< its bounding rectangle in x and y
};

struct Hit {
  std::int64_t column;
  Chord chord;
};

/// Separating-axis test on the first solid's three axes. It also holds for parts that only abut.
bool is_beside(const BodyShape& first, const BodyShape& second, const Geometry& geometry) {
  const ConvexShape a = convex_of(geometry, {first.shape, first.pose}, first.pose);
  const ConvexShape b = convex_of(geometry, {second.shape, second.pose}, first.pose);
  for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    const auto reach = [&](const ConvexShape& solid, double side) {
      return dot(support(solid, axis * side), axis);
    };
    const double shared = min(reach(a, 1), reach(b, 1)) - max(reach(a, -1), reach(b, -1));
    if (shared <= 1e-12 * min(reach(a, 1) - reach(a, -1), reach(b, 1) - reach(b, -1))) return true;
  }
  return false;
}

bool may_overlap(std::span<const BodyShape> solids, const Geometry& geometry) {
  for (std::size_t a = 0; a < solids.size(); ++a) {
    if (solids[a].shape.is_free) return true;  // a mesh's own shells may overlap
    for (std::size_t b = 0; b < a; ++b) {
      const double distance = length(solids[a].pose.position - solids[b].pose.position);
      if (distance >= (1 - 1e-9) * (solids[a].shape.bound + solids[b].shape.bound)) continue;
      if (!is_beside(solids[a], solids[b], geometry) && !is_beside(solids[b], solids[a], geometry))
        return true;
    }
  }
  return false;
}

ScannedSolid scanned_solid_of(const BodyShape& part, const Pose& grid,
                              const HostGeometry& geometry) {
  const Pose pose{to_local(grid, part.pose.position),
                  inverse(grid.orientation) * part.pose.orientation};
  const Geometry view = view_of(geometry);
  const Shape outline =
      part.shape.is_free ? Shape{.type = ShapeType::box, .size = part.shape.size} : part.shape;
  const ConvexShape solid = convex_of(view, {outline, pose}, Pose{});
  return {{part.shape, pose},
          {{support(solid, {-1, 0, 0}).x, support(solid, {0, -1, 0}).y, 0},
           {support(solid, {1, 0, 0}).x, support(solid, {0, 1, 0}).y, 0}}};
}

/// Integrates the union of the solids, and their overlap, along a grid of lines.
class LineScan {
 public:
  /// With `density` times the usual number of lines.
  LineScan(std::vector<ScannedSolid> targets, const HostGeometry& geometry, double density)
      : targets_(std::move(targets)), geometry_(geometry) {
    double area = 0;
    double reach = 0;
    for (const auto& [part, footprint] : targets_) {
      area += (footprint.high.x - footprint.low.x) * (footprint.high.y - footprint.low.y);
      reach = max(reach, length(part.pose.position) + part.shape.bound);
    }
    const double lines = density * (1e5 + 2e3 * static_cast<double>(targets_.size()));
    spacing_ = max(root(area / lines), 1e-15 * reach);

    std::set<std::int64_t> rows;
    for (const ScannedSolid& target : targets_) {
      const std::int64_t last = line_before(target.footprint.high.y);
      for (std::int64_t row = line_before(target.footprint.low.y) + 1; row <= last; ++row) {
        rows.insert(row);
      }
    }
    for (const std::int64_t row : rows) scan_row(place_of(row));
  }

  Moments whole;
  Moments excess;
  double hits = 0;

 private:
  [[nodiscard]] std::int64_t line_before(double place) const {
    return static_cast<std::int64_t>(std::floor(place / spacing_));
  }
  [[nodiscard]] double place_of(std::int64_t line) const {
    return static_cast<double>(line) * spacing_;
  }

  [[nodiscard]] std::vector<Hit> hits_in_row(double y) const {
    std::vector<Hit> found;
    for (const auto& [part, footprint] : targets_) {
      if (y < footprint.low.y || y > footprint.high.y) continue;
      const Vec3d direction = rotate(inverse(part.pose.orientation), Vec3d{0, 0, 1});
      const std::int64_t last = line_before(footprint.high.x);
      for (std::int64_t column = line_before(footprint.low.x) + 1; column <= last; ++column) {
        const Vec3d start = to_local(part.pose, {place_of(column), y, 0});
        const auto hit = [&](const Chord& chord) {
          if (!chord.is_empty()) found.push_back({column, chord});
        };
        if (part.shape.is_free) {
          std::ranges::for_each(chords_through_mesh(part.shape, geometry_, start, direction), hit);
        } else {
          hit(chord_through(part.shape, geometry_, start, direction));
        }
      }
    }
    // Stable, so that every library sums in the same order.
    std::stable_sort(found.begin(), found.end(), [](const Hit& a, const Hit& b) {
      return a.column != b.column ? a.column < b.column : a.chord.enter < b.chord.enter;
    });
    return found;
  }

  void scan_row(double y) {
    std::optional<std::int64_t> column;
    double covered = 0;
    for (const Hit& hit : hits_in_row(y)) {
      if (column != hit.column) covered = -infinity;
      column = hit.column;
      ++hits;
      const double x = place_of(hit.column);
      add(excess, x, y, {hit.chord.enter, min(covered, hit.chord.leave)});
      add(whole, x, y, {max(covered, hit.chord.enter), hit.chord.leave});
      covered = max(covered, hit.chord.leave);
    }
  }

  /// Integrates along a chord by two-point Gauss quadrature.
  void add(Moments& moments, double x, double y, const Chord& chord) const {
    if (chord.is_empty()) return;
    const double half = (chord.leave - chord.enter) / 2;
    for (const double side : {-1.0, 1.0}) {
      moments.add({x, y, chord.enter + half + side * half / root(3.0)}, half * square(spacing_));
    }
  }

  std::vector<ScannedSolid> targets_;
  const HostGeometry& geometry_;
  double spacing_ = 0;
};

}  // namespace

std::optional<Overlap> measure_overlap(std::span<const BodyShape> solids,
                                       const HostGeometry& geometry) {
  if (!may_overlap(solids, view_of(geometry))) return std::nullopt;
  // The grid is tilted against any likely face. If lines ran along a face, the lengths of their
  // chords would jump, and the integral would converge slowly.
  const Pose grid{solids[0].pose.position, normalised({0.83, {0.37, -0.29, 0.19}})};
  std::vector<ScannedSolid> targets;
  for (const BodyShape& part : solids) targets.push_back(scanned_solid_of(part, grid, geometry));
  std::optional<LineScan> scan(std::in_place, targets, geometry, 1);
  if (scan->excess.volume() <= 1e-9 * scan->whole.volume()) return std::nullopt;
  // Most lines miss a slender frame, so scan again with more of them if too few hit.
  constexpr double enough_hits = 1e4;
  if (const double hits = scan->hits; hits < enough_hits)
    scan.emplace(targets, geometry, min(3 * enough_hits / hits, 100.0));

  const auto in_body = [&](const VolumeProperties& properties) {
    return VolumeProperties{properties.volume, to_world(grid, properties.centre),
                            rotate(grid.orientation, properties.unit_inertia)};
  };
  return Overlap{in_body(scan->whole.properties()), in_body(scan->excess.properties())};
}

}  // namespace scree
