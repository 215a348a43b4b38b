// A column of a series, with few enough points to draw.
#pragma once

#include <cstdint>
#include <vector>

namespace scree {

struct CurvePoint {
  double time = 0;
  double value = 0;
};

/// Rows of the series, in order of time.
using Curve = std::vector<CurvePoint>;

/// Min-max decimation. Keeps the first and last of any number of points, and the lowest and highest
/// of each stretch between, so that no peak is lost. Its memory does not grow with the number of
/// points.
class CurveThinner {
 public:
  explicit CurveThinner(std::size_t most_points);

  /// A value that is not finite is left out.
  void add(const CurvePoint& point);

  [[nodiscard]] Curve curve() const;
  [[nodiscard]] bool has_dropped_points() const { return points_in_a_stretch_ > 2; }

 private:
  struct Stretch {
    CurvePoint low;
    CurvePoint high;

    void take_in(const Stretch& later);
  };

  void join_pairs();

  std::size_t most_stretches_;  ///< always even
  std::vector<Stretch> stretches_;
  std::uint64_t points_in_a_stretch_ = 1;
  std::uint64_t room_in_the_last_ = 0;
  CurvePoint first_;
  CurvePoint last_;
};

}  // namespace scree
