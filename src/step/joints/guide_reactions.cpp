#include "src/step/joints/guide_reactions.hpp"

#include <Eigen/QR>

namespace scree {
namespace {

/// A joint row whose direction the `motion` already constrains.
struct IdleRow {
  Index joint;
  Screw direction;
  Screw on_body;  ///< about its origin
};

}  // namespace

void add_guide_reactions(Index body, std::span<const NamedBody> bodies,
                         std::span<const Joint> joints, std::span<const Index> own,
                         std::span<Reaction> reactions) {
  const NamedBody& guided = bodies[body];
  const Mobility& mobility = guided.mobility();
  const double size = guided.extent();
  const double rounding =
      1e-12 * (length(mobility.inverse_mass) +
               max(square(size), 1.0) * largest_row_sum(mobility.inverse_inertia));
  Screw by_guide = guided.unbalanced();
  std::vector<IdleRow> rows;
  for (const Index number : own) {
    const Joint& joint = joints[number];
    if (!joint.is_active()) continue;
    const Index end = joint.ends()[0] == body ? 0 : 1;
    const JointFrames frames = joint.frames();
    const Vec3d arm = points_of(joint.form(), frames)[1] - guided.pose().position;
    const auto on_body = [&](const Screw& load) {
      return Screw{load.linear, load.angular + cross(arm, load.linear)} * (end == 0 ? -1 : 1);
    };
    by_guide = by_guide + on_body(reactions[number].load) * -1;
    const Index other = joint.ends()[1 - end];
    if (other != no_index && is_free(bodies[other].table())) continue;
    const JointDirections directions = directions_of(joint.form(), frames);
    for (Index i = 0; i < joint.form().held_translations + joint.form().held_rotations; ++i) {
      const Screw on = on_body(directions.held[i]);
      if (dot(on, mobility.response(on)) <= rounding)
        rows.push_back({number, directions.held[i], on});
    }
  }
  if (rows.empty()) return;

  const auto column_of = [&](const Screw& load) {
    const Vec3d moment = load.angular / size;
    return Eigen::Vector<double, 6>{load.linear.x, load.linear.y, load.linear.z,
                                    moment.x,      moment.y,      moment.z};
  };
  Eigen::MatrixXd matrix(6, rows.size());
  for (Index i = 0; i < rows.size(); ++i) matrix.col(i) = column_of(rows[i].on_body);
  const Eigen::VectorXd forces =
      matrix.completeOrthogonalDecomposition().solve(column_of(by_guide));
  for (Index i = 0; i < rows.size(); ++i) {
    Screw& load = reactions[rows[i].joint].load;
    load = load + rows[i].direction * forces[i];
  }
}

}  // namespace scree
