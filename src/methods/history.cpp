#include "src/methods/history.hpp"

#include <random>

namespace scree {
namespace {

/// Shortens a long vector by adding its entries into random bins with random signs (a count
/// sketch). That preserves distances to about 1%.
Vector sketch_of(const Vector& velocity) {
  constexpr Eigen::Index most = 16'384;
  if (velocity.size() <= most) return velocity;
  std::mt19937 random;
  Vector sketch = Vector::Zero(most);
  for (const double value : velocity) {
    const auto draw = static_cast<Eigen::Index>(random());
    sketch[draw / 2 % most] += draw % 2 == 0 ? value : -value;
  }
  return sketch;
}

}  // namespace

void ConvergenceHistory::add(const IterationRecord& record, const Vector& velocity) {
  records_.push_back(record);
  sketches_.push_back(sketch_of(velocity));
}

std::vector<IterationRecord> ConvergenceHistory::against(const Vector& velocity,
                                                         double unit) const {
  const Vector reference = sketch_of(velocity);
  std::vector<IterationRecord> records = records_;
  for (std::size_t i = 0; i < records.size(); ++i)
    records[i].velocity_error = (sketches_[i] - reference).norm() / (unit > 0 ? unit : 1);
  return records;
}

}  // namespace scree
