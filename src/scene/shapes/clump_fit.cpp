// A greedy set cover. The surface is cut into small subtriangles. In each round, spheres are
// inscribed at some of those that are still uncovered, and the spheres that cover the most are
// kept.
#include "src/scene/shapes/clump_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>

#include "kernels/failure.hpp"
#include "kernels/narrow/distance.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/shapes/polygon_area.hpp"

namespace scree {
namespace {

using Corners = TriangleSoup::value_type;

constexpr std::size_t most_subtriangles = 1 << 22;
// For each round: how many spheres are tried, and on how many subtriangles they are scored.
constexpr std::size_t candidates = 256;
constexpr std::size_t scoring_samples = 2048;

struct Subtriangle {
  Corners corners;
  Index triangle = 0;  ///< the mesh triangle from which it was cut
};

Vec3d middle_of(const Corners& corners) { return (corners[0] + corners[1] + corners[2]) / 3.0; }

bool ray_hits(const Vec3d& start, const Vec3d& direction, const Corners& corners) {
  const Vec3d a = corners[0] - start;
  const Vec3d b = corners[1] - start;
  const Vec3d c = corners[2] - start;
  const double side = dot(a, cross(b, c));
  return dot(direction, cross(a, b)) * side > 0 && dot(direction, cross(b, c)) * side > 0 &&
         dot(direction, cross(c, a)) * side > 0;
}

class ClumpFitter {
 public:
  ClumpFitter(const TriangleSoup& soup, double error, std::string place)
      : error_(error), place_(std::move(place)) {
    const BuiltMesh built = add_mesh(soup, geometry_);
    if (built.shape.face_count == 0 || !built.is_closed) {
      throw InputError(place_, "the mesh is open, so it has no inside to fill; close its holes");
    }
    mesh_ = built.shape;
    for (const Triangle& triangle : geometry_.triangles) {
      const auto& [a, b, c] = triangle.corners;
      triangles_.push_back({geometry_.vertices[a], geometry_.vertices[b], geometry_.vertices[c]});
    }
    inwards_.resize(triangles_.size());
    for (Index i = 0; i < triangles_.size(); ++i) cut({triangles_[i], i});
    while (!uncovered_.empty()) add_best_spheres();
  }

  std::vector<BodyShape> spheres;

 private:
  [[noreturn]] void refuse_error() const {
    throw InputError(place_,
                     fmt::format("an error of {:g} m is too small for this mesh, as a clump "
                                 "has at most {} spheres. Raise --error, or set --scale if "
                                 "the file is not in metres",
                                 error_, limits::parts_of_a_shape));
  }

  /// Bisects a subtriangle until a sphere that touches its centroid is sure to cover it.
  void cut(Subtriangle subtriangle) {
    Corners& corners = subtriangle.corners;
    const auto edge = [&](int k) { return length(corners[(k + 1) % 3] - corners[k]); };
    const int longest = edge(0) >= max(edge(1), edge(2)) ? 0 : (edge(1) >= edge(2) ? 1 : 2);
    if (edge(longest) <= 1.5 * error_) {
      if (uncovered_.size() == most_subtriangles) refuse_error();
      return uncovered_.push_back(subtriangle);
    }
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    const Vec3d middle = (corners[0] + corners[1]) / 2.0;
    cut({{corners[0], middle, corners[2]}, subtriangle.triangle});
    cut({{middle, corners[1], corners[2]}, subtriangle.triangle});
  }

  /// A triangle's inward normal. It is found by counting ray crossings, since files often wind some
  /// triangles the wrong way.
  Vec3d inwards(Index triangle) {
    if (inwards_[triangle] != Vec3d{}) return inwards_[triangle];
    const Vec3d area = area_vector(triangles_[triangle]);
    const Vec3d normal = area / length(area);
    const Vec3d askew = normal + Vec3d{0.2137, -0.3391, 0.1753};
    const Vec3d start = middle_of(triangles_[triangle]);
    bool leads_in = false;
    for (Index other = 0; other < triangles_.size(); ++other) {
      if (other != triangle && ray_hits(start, askew, triangles_[other])) leads_in = !leads_in;
    }
    return inwards_[triangle] = leads_in ? normal : -normal;
  }

  /// The largest sphere inside the mesh that touches the subtriangle's centroid, grown by the
  /// error.
  BodyShape inscribe(const Subtriangle& subtriangle) {
    const Vec3d start = middle_of(subtriangle.corners);
    const Vec3d way = inwards(subtriangle.triangle);
    const Geometry view = view_of(geometry_);
    const double slack = 1e-3 * error_;
    double fits = 0;
    double fails = 2 * mesh_.bound;
    while (fails - fits > 10 * slack) {
      const double radius = (fits + fails) / 2;
      const double room = distance_within(view, mesh_, start + way * radius, radius);
      (room >= radius - slack ? fits : fails) = radius;
    }
    if (fits > mesh_.bound + error_) {
      throw InputError(place_, "the mesh crosses itself; unite its parts in the CAD program");
    }
    const double radius = fits - slack + error_;
    return {{.radius = radius, .bound = radius}, {start + way * fits}};
  }

  [[nodiscard]] bool covers(const BodyShape& sphere, const Subtriangle& subtriangle) const {
    const double reach = square(sphere.shape.radius + error_);
    return std::ranges::all_of(subtriangle.corners, [&](const Vec3d& corner) {
      const Vec3d offset = corner - sphere.pose.position;
      return dot(offset, offset) <= reach;
    });
  }

  [[nodiscard]] std::vector<Subtriangle> sample(std::size_t most) const {
    const std::size_t count = min(most, uncovered_.size());
    std::vector<Subtriangle> chosen(count);
    for (std::size_t i = 0; i < count; ++i) chosen[i] = uncovered_[i * uncovered_.size() / count];
    return chosen;
  }

  /// One round of lazy greedy selection. A sphere's gain can only fall, so it is counted again only
  /// when it reaches the top of the queue.
  void add_best_spheres() {
    std::vector<Subtriangle> scoring_set = sample(scoring_samples);
    std::vector<BodyShape> candidate_spheres;
    std::priority_queue<std::pair<std::ptrdiff_t, std::size_t>> gains;
    for (const Subtriangle& subtriangle : sample(candidates)) {
      gains.emplace(std::ssize(scoring_set), candidate_spheres.size());
      candidate_spheres.push_back(inscribe(subtriangle));
    }
    std::ptrdiff_t best = 0;
    while (!gains.empty() && 2 * gains.top().first > best - 1) {
      const std::size_t number = gains.top().second;
      gains.pop();
      const auto is_covered = [&](const Subtriangle& subtriangle) {
        return covers(candidate_spheres[number], subtriangle);
      };
      const std::ptrdiff_t gain = std::ranges::count_if(scoring_set, is_covered);
      if (!gains.empty() && gain < gains.top().first) {
        gains.emplace(gain, number);
      } else if (2 * gain >= best && std::erase_if(uncovered_, is_covered) > 0) {
        if (spheres.size() == limits::parts_of_a_shape) refuse_error();
        spheres.push_back(candidate_spheres[number]);
        std::erase_if(scoring_set, is_covered);
        best = max(best, gain);
      }
    }
  }

  double error_;
  std::string place_;
  HostGeometry geometry_;
  Shape mesh_;
  TriangleSoup triangles_;
  std::vector<Vec3d> inwards_;  ///< each triangle's inward normal; zero until it is needed
  std::vector<Subtriangle> uncovered_;
};

}  // namespace

std::vector<BodyShape> fit_sphere_clump(const TriangleSoup& triangles, double error,
                                        const std::string& place) {
  return ClumpFitter(triangles, error, place).spheres;
}

}  // namespace scree
