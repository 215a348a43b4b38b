// The cross-section of a friction cone: a disc or a regular polygon, scaled by a radius.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace scree {

class Section {
 public:
  using Point = Eigen::Vector2d;

  struct Edge {
    Point normal;
    double distance;  ///< from the centre, at a radius of 1
    double half_length;

    [[nodiscard]] Point along() const { return {-normal.y(), normal.x()}; }
    [[nodiscard]] Point last_corner() const { return normal * distance + along() * half_length; }
  };

  /// Where a projection puts a point, and how that moves with the point and with the radius.
  struct Landing {
    Point point;
    int freedom = 0;  ///< 2 inside, 1 on an edge or the circle, 0 in a corner
    Point along = Point::Zero();
    double curvature = 0;  ///< it moves `along` by 1 ÷ (1 + this) of what the point does
    Point growth = Point::Zero();
  };

  /// The disc.
  Section() = default;
  /// Its edges touch the disc, and are at right angles to the axes.
  static Section square();
  /// Its corners lie on the disc's rim, the first on the first axis.
  static Section polygon(int corners);

  /// None for the disc.
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] Landing land(const Point& point, double radius) const;
  /// The x in it with the least ½ xᵀ a x + bᵀ x: the friction of maximum dissipation.
  [[nodiscard]] Point minimise(const Eigen::Matrix2d& a, const Point& b, double radius) const;

 private:
  std::vector<Edge> edges_;
};

}  // namespace scree
