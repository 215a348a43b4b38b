// The cross-section of a friction cone: a disc or a regular polygon, scaled by a radius.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace scree {

class ConeSection {
 public:
  using Point = Eigen::Vector2d;

  struct Edge {
    Point normal;
    double distance;  ///< from the centre, at a radius of 1
    double half_length;

    [[nodiscard]] Point along() const { return {-normal.y(), normal.x()}; }
    [[nodiscard]] Point last_corner() const { return normal * distance + along() * half_length; }
  };

  /// The projection of a point, and its derivatives with respect to the point and the radius.
  struct SectionProjection {
    Point point;
    int freedom = 0;  ///< 2 inside, 1 on an edge or the circle, 0 in a corner
    Point along = Point::Zero();
    double curvature = 0;  ///< the derivative in the direction `along` is 1 ÷ (1 + this)
    /// The derivative with respect to the radius.
    Point growth = Point::Zero();
  };

  /// The disc.
  ConeSection() = default;
  /// The square around the disc, with its edges at right angles to the axes.
  static ConeSection square();
  /// A regular polygon inscribed in the disc, with its first corner on the first axis.
  static ConeSection polygon(int corners);

  /// Empty for the disc.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] SectionProjection project(const Point& point, double radius) const;
  /// The x in the section that minimises ½ xᵀ a x + bᵀ x: the friction of maximum dissipation.
  [[nodiscard]] Point minimise(const Eigen::Matrix2d& a, const Point& b, double radius) const;

 private:
  std::vector<Edge> edges_;
};

}  // namespace scree
