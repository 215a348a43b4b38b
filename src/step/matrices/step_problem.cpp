#include "src/step/matrices/step_problem.hpp"

#include <Eigen/Eigenvalues>
#include <unordered_map>
#include <utility>

#include "kernels/solve/step_lengths.hpp"

namespace scree {
namespace {

Tensor axes_of(const ContactJacobian& point) {
  const Vec3d normal = to_double(point.constraint.normal);
  const auto [x, y, z] = axes_about(normal / length(normal));
  return {x, y, z};
}

bool resists_turning(const ContactJacobian& point) {
  return point.turning.rolling > 0 || point.turning.spinning > 0;
}

/// Assembles the Jacobian row by row, and gives a body its columns when a row first uses it.
class RowGatherer {
 public:
  explicit RowGatherer(double mass_unit) : mass_unit_(mass_unit) {}

  [[nodiscard]] int count() const { return static_cast<int>(speeds_.size()); }

  void add(const std::array<JacobianBody, 2>& bodies, const std::array<Screw, 2>& on, double speed,
           double impulse) {
    for (std::size_t end = 0; end < 2; ++end) {
      for (const Freedom& freedom : freedoms_of(bodies[end])) {
        const double entry = dot(freedom.direction, on[end]);
        if (entry != 0) entries_.emplace_back(count(), freedom.column, entry);
      }
    }
    speeds_.push_back(speed + 0.0);  // + 0.0 turns −0 into 0, whichever copy of a contact gave it
    impulses_.push_back(impulse * mass_unit_ + 0.0);
  }

  /// Makes the last row compliant, by giving it a column of its own.
  void soften(double compliance) {
    if (compliance > 0) entries_.emplace_back(count() - 1, new_column(compliance), 1);
  }

  void finish(StepProblem& step) const {
    const auto vector = [](const std::vector<double>& values) -> Vector {
      return Vector::Map(values.data(), static_cast<Eigen::Index>(values.size()));
    };
    step.inverse_masses = vector(inverse_masses_);
    step.impulses = vector(impulses_);
    step.problem.free_velocity = vector(speeds_);
    step.problem.jacobian = sparse_of(count(), step.inverse_masses.size(), entries_);
    step.problem.response = step.inverse_masses.asDiagonal() * step.problem.jacobian.transpose();
  }

 private:
  struct Freedom {
    Screw direction;
    int column;
  };

  int new_column(double inverse_mass) {
    inverse_masses_.push_back(inverse_mass / mass_unit_);
    return static_cast<int>(inverse_masses_.size()) - 1;
  }

  const std::vector<Freedom>& freedoms_of(const JacobianBody& body) {
    const auto [place, is_new] = freedoms_.try_emplace(body.key);
    std::vector<Freedom>& freedoms = place->second;
    if (!is_new) return freedoms;
    const Tensor& turning = body.mobility.inverse_inertia;
    Eigen::Matrix3d matrix;
    matrix << turning.x.x, turning.x.y, turning.x.z, turning.y.x, turning.y.y, turning.y.z,
        turning.z.x, turning.z.y, turning.z.z;
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(matrix);
    for (int axis = 0; axis < 3; ++axis) {
      Screw slide;
      slide.linear[axis] = 1;
      if (body.mobility.inverse_mass[axis] > 0)
        freedoms.push_back({slide, new_column(body.mobility.inverse_mass[axis])});
    }
    for (int axis = 0; axis < 3; ++axis) {
      const Eigen::Vector3d about = principal.eigenvectors().col(axis);
      const double yield = principal.eigenvalues()[axis];
      if (yield > 1e-14 * principal.eigenvalues()[2])
        freedoms.push_back({{{}, {about.x(), about.y(), about.z()}}, new_column(yield)});
    }
    return freedoms;
  }

  double mass_unit_;
  std::unordered_map<BodyId, std::vector<Freedom>> freedoms_;
  Triplets entries_;
  std::vector<double> inverse_masses_;
  std::vector<double> speeds_;
  std::vector<double> impulses_;
};

void add_contact(const ContactJacobian& point, RowGatherer& rows) {
  const Tensor axes = axes_of(point);
  const LeverArms<float>& levers = point.levers;
  for (const Vec3d& axis : {axes.x, axes.y, axes.z}) {
    rows.add(
        point.bodies,
        {{{axis, cross(to_double(levers.a), axis)}, {-axis, cross(axis, to_double(levers.b))}}},
        dot(axis, to_double(point.constraint.bias)), dot(axis, to_double(point.impulse.impulse)));
  }
}

void add_turning(const ContactJacobian& point, RowGatherer& rows) {
  const Tensor axes = axes_of(point);
  const TurningConstraint<float>& turning = point.turning;
  for (const Vec3d& axis : {axes.x, axes.y, axes.z}) {
    rows.add(point.bodies,
             {{{{}, axis * double{turning.ratio_a}}, {{}, axis * -double{turning.ratio_b}}}},
             dot(axis, to_double(turning.bias)), dot(axis, to_double(point.impulse.torque)));
  }
}

}  // namespace

StepProblem::StepProblem(const JacobianRows& jacobian, double mass_unit) {
  RowGatherer rows(mass_unit);
  std::vector<RowBlock>& blocks = problem.blocks;
  for (const ContactJacobian& point : jacobian.contacts) {
    blocks.push_back(
        {RowBlock::Kind::contact, rows.count(), rows.count(), point.constraint.friction});
    add_contact(point, rows);
  }
  for (std::size_t i = 0; i < jacobian.contacts.size(); ++i) {
    const ContactJacobian& point = jacobian.contacts[i];
    if (!resists_turning(point)) continue;
    blocks.push_back({RowBlock::Kind::turning, rows.count(), blocks[i].row, point.turning.rolling,
                      point.turning.spinning, -infinity});
    add_turning(point, rows);
  }
  for (const JointJacobian& joint : jacobian.joints) {
    blocks.push_back({.kind = RowBlock::Kind::joint,
                      .row = rows.count(),
                      .load_row = rows.count(),
                      .low = joint.law.low * mass_unit,
                      .high = joint.law.high * mass_unit});
    rows.add(joint.bodies, joint.on, joint.law.bias, joint.impulse);
    rows.soften(joint.law.compliance);
  }
  rows.finish(*this);

  Vector pull = Vector::Zero(problem.size());
  for (std::size_t i = 0; i < jacobian.contacts.size(); ++i)
    pull[blocks[i].row] = jacobian.contacts[i].cohesion * mass_unit;
  impulses += pull;
  problem.free_velocity -= problem.change(pull);
}

void take_impulses(const Vector& impulses, double mass_unit,
                   std::vector<ContactJacobian>& contacts) {
  int row = 0;
  const auto next = [&](const ContactJacobian& point, double pull) {
    const Eigen::Vector3d own = impulses.segment<3>(std::exchange(row, row + 3)) / mass_unit;
    const Tensor axes = axes_of(point);
    return to_float(axes.x * (own[0] - pull) + axes.y * own[1] + axes.z * own[2]);
  };
  for (ContactJacobian& point : contacts) point.impulse = {next(point, point.cohesion)};
  for (ContactJacobian& point : contacts) {
    if (resists_turning(point)) point.impulse.torque = next(point, 0);
  }
}

Vector with_joint_impulses(Vector impulses, double mass_unit,
                           const std::vector<JointJacobian>& joints) {
  Eigen::Index row = impulses.size() - static_cast<Eigen::Index>(joints.size());
  for (const JointJacobian& joint : joints) impulses[row++] = joint.impulse * mass_unit;
  return impulses;
}

}  // namespace scree
