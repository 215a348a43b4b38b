#include "src/report/curve.hpp"

#include <algorithm>
#include <cmath>

namespace scree {

CurveThinner::CurveThinner(std::size_t most_points)
    : most_stretches_((std::max<std::size_t>(most_points, 6) - 2) / 4 * 2) {}

void CurveThinner::Stretch::take_in(const Stretch& later) {
  // In a tie, `low` keeps the first point and `high` takes the last, so a flat part stays flat.
  if (later.low.value < low.value) low = later.low;
  if (later.high.value >= high.value) high = later.high;
}

void CurveThinner::add(const CurvePoint& point) {
  if (!std::isfinite(point.value)) return;
  if (stretches_.empty()) first_ = point;
  last_ = point;
  if (room_in_the_last_ == 0) {
    if (stretches_.size() == most_stretches_) join_pairs();
    stretches_.push_back({point, point});
    room_in_the_last_ = points_in_a_stretch_;
  }
  stretches_.back().take_in({point, point});
  --room_in_the_last_;
}

void CurveThinner::join_pairs() {
  for (std::size_t i = 0; i < stretches_.size() / 2; ++i) {
    stretches_[i] = stretches_[2 * i];
    stretches_[i].take_in(stretches_[2 * i + 1]);
  }
  stretches_.resize(stretches_.size() / 2);
  points_in_a_stretch_ *= 2;
}

Curve CurveThinner::curve() const {
  if (stretches_.empty()) return {};
  Curve points{first_};
  const auto append = [&](const CurvePoint& point) {
    if (point.time != points.back().time || point.value != points.back().value)
      points.push_back(point);
  };
  for (const Stretch& stretch : stretches_) {
    const bool rises = stretch.low.time <= stretch.high.time;
    append(rises ? stretch.low : stretch.high);
    append(rises ? stretch.high : stretch.low);
  }
  append(last_);
  const auto is_level = [&](const CurvePoint& point) { return point.value == first_.value; };
  if (points.size() > 2 && std::ranges::all_of(points, is_level)) return {first_, last_};
  return points;
}

}  // namespace scree
