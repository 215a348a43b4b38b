#include "src/methods/cone_section.hpp"

#include <Eigen/LU>
#include <algorithm>

#include "kernels/solve/projections.hpp"

namespace scree {
namespace {

using Point = ConeSection::Point;

ConeSection::SectionProjection project_on_disc(const Point& point, double radius) {
  const double size = point.norm();
  if (size < radius) return {point, 2};
  if (size == 0) return {point};
  const Point outward = point / size;
  const double share = share_within(radius, size);
  if (!(share > 1e-100)) return {.point = point * share, .growth = outward};
  return {point * share, 1, {-outward.y(), outward.x()}, 1 / share - 1, outward};
}

/// Minimises on the circle |x| = `radius`, by Newton's method on 1 ÷ |x| as a function of the
/// Lagrange multiplier, which is nearly linear.
Point minimise_on_rim(const Eigen::Matrix2d& a, const Point& b, double radius) {
  double multiplier = 0;
  Point x;
  for (int step = 0; step < 30; ++step) {
    const Eigen::Matrix2d inverse = (a + multiplier * Eigen::Matrix2d::Identity()).inverse();
    x = -inverse * b;
    const double excess = x.norm() / radius - 1;
    if (excess < 1e-14) break;
    multiplier += excess * x.squaredNorm() / x.dot(inverse * x);
  }
  return project_on_disc(x, radius).point;
}

}  // namespace

ConeSection ConeSection::square() {
  ConeSection section;
  section.edges_ = {{{1, 0}, 1, 1}, {{0, 1}, 1, 1}, {{-1, 0}, 1, 1}, {{0, -1}, 1, 1}};
  return section;
}

ConeSection ConeSection::polygon(int corners) {
  ConeSection section;
  const double half_angle = pi / corners;
  for (int k = 0; k < corners; ++k) {
    const double angle = (2 * k + 1) * half_angle;
    section.edges_.push_back(
        {{std::cos(angle), std::sin(angle)}, std::cos(half_angle), std::sin(half_angle)});
  }
  return section;
}

ConeSection::SectionProjection ConeSection::project(const Point& point, double radius) const {
  if (edges_.empty()) return project_on_disc(point, radius);
  const Edge& edge = *std::ranges::max_element(
      edges_, {}, [&](const Edge& each) { return each.normal.dot(point); });
  if (edge.normal.dot(point) < edge.distance * radius) return {point, 2};
  const Point middle = edge.normal * edge.distance;
  const double aside = edge.along().dot(point);
  if (std::fabs(aside) < edge.half_length * radius)
    return {middle * radius + edge.along() * aside, 1, edge.along(), 0, middle};
  const Point corner = middle + edge.along() * std::copysign(edge.half_length, aside);
  return {.point = corner * radius, .growth = corner};
}

Point ConeSection::minimise(const Eigen::Matrix2d& a, const Point& b, double radius) const {
  if (!(radius > 1e-100 * b.norm())) return Point::Zero();
  Point best = -a.inverse() * b;
  if (project(best, radius).freedom == 2) return best;
  if (edges_.empty()) return minimise_on_rim(a, b, radius);

  // The energies of nearby points differ by less than rounding, so the best edge is the one with
  // the smallest projected gradient.
  double least = infinity;
  for (const Edge& edge : edges_) {
    const Point middle = edge.normal * (edge.distance * radius);
    const Point along = edge.along();
    const double end = edge.half_length * radius;
    const Point x =
        middle + along * clamp(-along.dot(a * middle + b) / along.dot(a * along), -end, end);
    const double miss = (project(x - (a * x + b), radius).point - x).norm();
    if (miss < least) best = x;
    least = min(least, miss);
  }
  return best;
}

}  // namespace scree
