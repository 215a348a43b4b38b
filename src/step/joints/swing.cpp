#include "src/step/joints/swing.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace scree {
namespace {

/// A body's 6×6 inverse mass matrix: its response to each of six unit impulses.
struct MobilityMatrix {
  std::array<Screw, 6> columns{};

  MobilityMatrix() = default;
  explicit MobilityMatrix(const Mobility& mobility) {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d unit;
      unit[axis] = 1;
      columns[axis] = mobility.response({unit, {}});
      columns[3 + axis] = mobility.response({{}, unit});
    }
  }

  [[nodiscard]] Screw to(const Screw& impulse) const {
    Screw sum;
    for (int axis = 0; axis < 3; ++axis)
      sum = sum + columns[axis] * impulse.linear[axis] + columns[3 + axis] * impulse.angular[axis];
    return sum;
  }
  /// Subtracts the outer product `way` `way`ᵀ.
  void subtract_outer_product(const Screw& way) {
    for (int axis = 0; axis < 3; ++axis) {
      columns[axis] = columns[axis] + way * -way.linear[axis];
      columns[3 + axis] = columns[3 + axis] + way * -way.angular[axis];
    }
  }
  [[nodiscard]] Tensor of_spin() const {
    return {columns[3].angular, columns[4].angular, columns[5].angular};
  }
};

/// Eliminates a joint's rigid rows, one after the other, from a body's inverse mass matrix.
void hold_by(const Joint& joint, std::span<const NamedBody> bodies, Index body,
             const MobilityMatrix& parent, MobilityMatrix& own) {
  const JointFrames frames = joint.frames();
  const JointDirections directions = directions_of(joint.form(), frames);
  const std::array<Vec3d, 2> points = points_of(joint.form(), frames);
  const Index end = joint.ends()[0] == body ? 0 : 1;
  const std::array<MobilityMatrix, 2> free{own, parent};
  std::vector<std::array<Screw, 2>> ways;
  for (const RowRole& role : joint.roles()) {
    if (role.kind != RowRole::Kind::hold && role.kind != RowRole::Kind::rod) continue;
    const Screw& along =
        role.is_coordinate() ? directions.coordinates[0] : directions.held[role.index];
    const auto on = [&](Index which) {
      const Index number = joint.ends()[which];
      const Vec3d arm =
          number == no_index ? Vec3d{} : points[which] - bodies[number].world_centre();
      return Screw{along.linear, along.angular + cross(arm, along.linear)};
    };
    const std::array<Screw, 2> row{on(end), on(1 - end) * -1};
    const auto speed = [&](const std::array<Screw, 2>& way) {
      return dot(row[0], way[0]) + dot(row[1], way[1]);
    };
    std::array<Screw, 2> way{free[0].to(row[0]), free[1].to(row[1])};
    const double alone = speed(way);
    for (const std::array<Screw, 2>& earlier : ways)
      way = {way[0] + earlier[0] * -speed(earlier), way[1] + earlier[1] * -speed(earlier)};
    if (!(speed(way) > 1e-10 * alone)) continue;
    const double factor = 1 / root(speed(way));
    ways.push_back({way[0] * factor, way[1] * factor});
    own.subtract_outer_product(ways.back()[0]);
  }
}

}  // namespace

SpanningTree::SpanningTree(const Linkage& linkage, std::span<const Joint> joints,
                           std::span<const NamedBody> bodies) {
  std::set<Index> left(linkage.bodies.begin(), linkage.bodies.end());
  std::multimap<Index, Index> joints_on;  // all kinematic bodies count as the ground
  for (const Index joint : linkage.joints) {
    for (const Index body : joints[joint].ends())
      joints_on.emplace(left.contains(body) ? body : no_index, joint);
  }
  const auto branch_from = [&](Index body, Index parent) {
    for (auto [on, last] = joints_on.equal_range(body); on != last; ++on) {
      for (const Index other : joints[on->second].ends()) {
        if (left.erase(other) > 0) branches_.push_back({other, on->second, parent});
      }
    }
  };
  branch_from(no_index, no_index);
  if (branches_.empty()) {
    const Index heaviest =
        std::ranges::max(left, {}, [&](Index body) { return bodies[body].table().mass.mass; });
    left.erase(heaviest);
    branches_.push_back({heaviest, no_index, no_index});
  }
  for (Index next = 0; next < branches_.size(); ++next) branch_from(branches_[next].body, next);
}

// The largest eigenvalue of mobility × stiffness is at most its trace, to which each body adds.
bool SpanningTree::swings_within(double most, std::span<const Joint> joints,
                                 std::span<const NamedBody> bodies,
                                 std::span<const Tensor> stiffnesses) const {
  std::vector<MobilityMatrix> responses;
  responses.reserve(branches_.size());
  double trace = 0;
  for (const auto& [body, joint, parent] : branches_) {
    MobilityMatrix own(bodies[body].mobility());
    if (joint != no_index && joints[joint].is_active())
      hold_by(joints[joint], bodies, body,
              parent == no_index ? MobilityMatrix{} : responses[parent], own);
    trace += trace_of_product(own.of_spin(), stiffnesses[body]);
    if (!(trace <= most)) return false;
    responses.push_back(own);
  }
  return true;
}

}  // namespace scree
