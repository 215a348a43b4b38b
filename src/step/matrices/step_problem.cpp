#include "src/step/matrices/step_problem.hpp"

#include <Eigen/Eigenvalues>
#include <unordered_map>
#include <utility>

namespace scree {
namespace {

Tensor axes_of(const ContactTie& tie) {
  const Vec3d normal = to_double(tie.levers.constraint.normal);
  return axes_about(normal / length(normal));
}

bool resists_turning(const ContactTie& tie) {
  return tie.turning.rolling > 0 || tie.turning.spinning > 0;
}

/// Gathers rows, and gives a body its columns when a row first names it.
class RowGatherer {
 public:
  explicit RowGatherer(double mass_unit) : mass_unit_(mass_unit) {}

  [[nodiscard]] int count() const { return static_cast<int>(speeds_.size()); }

  void add(const std::array<TiedBody, 2>& bodies, const std::array<Screw, 2>& on, double speed,
           double impulse) {
    for (std::size_t end = 0; end < 2; ++end) {
      for (const Freedom& freedom : freedoms_of(bodies[end])) {
        const double entry = dot(freedom.direction, on[end]);
        if (entry != 0) entries_.emplace_back(count(), freedom.column, entry);
      }
    }
    speeds_.push_back(speed + 0.0);  // a zero has one sign, whichever copy of a contact gave it
    impulses_.push_back(impulse * mass_unit_ + 0.0);
  }

  /// The last row yields, as if it had a body of its own.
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
    step.problem.reading = sparse_of(count(), step.inverse_masses.size(), entries_);
    step.problem.effect = step.inverse_masses.asDiagonal() * step.problem.reading.transpose();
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

  const std::vector<Freedom>& freedoms_of(const TiedBody& body) {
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

void add_contact(const ContactTie& tie, RowGatherer& rows) {
  const Tensor axes = axes_of(tie);
  const Levers<float>& levers = tie.levers;
  for (const Vec3d& axis : {axes.x, axes.y, axes.z}) {
    rows.add(
        tie.bodies,
        {{{axis, cross(to_double(levers.a), axis)}, {-axis, cross(axis, to_double(levers.b))}}},
        dot(axis, to_double(levers.constraint.bias)), dot(axis, to_double(tie.impulse.impulse)));
  }
}

void add_turning(const ContactTie& tie, RowGatherer& rows) {
  const Tensor axes = axes_of(tie);
  const Turning<float>& turning = tie.turning;
  for (const Vec3d& axis : {axes.x, axes.y, axes.z}) {
    rows.add(tie.bodies,
             {{{{}, axis * double{turning.ratio_a}}, {{}, axis * -double{turning.ratio_b}}}},
             dot(axis, to_double(turning.bias)), dot(axis, to_double(tie.impulse.torque)));
  }
}

}  // namespace

StepProblem::StepProblem(const Ties& ties, double mass_unit) {
  RowGatherer rows(mass_unit);
  std::vector<RowBlock>& blocks = problem.blocks;
  for (const ContactTie& tie : ties.contacts) {
    blocks.push_back(
        {RowBlock::Kind::contact, rows.count(), rows.count(), tie.levers.constraint.friction});
    add_contact(tie, rows);
  }
  for (std::size_t i = 0; i < ties.contacts.size(); ++i) {
    const ContactTie& tie = ties.contacts[i];
    if (!resists_turning(tie)) continue;
    blocks.push_back({RowBlock::Kind::turning, rows.count(), blocks[i].row, tie.turning.rolling,
                      tie.turning.spinning, -infinity});
    add_turning(tie, rows);
  }
  for (const JointTie& tie : ties.joints) {
    blocks.push_back({.kind = RowBlock::Kind::joint,
                      .row = rows.count(),
                      .load_row = rows.count(),
                      .low = tie.law.low * mass_unit,
                      .high = tie.law.high * mass_unit});
    rows.add(tie.bodies, tie.on, tie.law.bias, tie.impulse);
    rows.soften(tie.law.compliance);
  }
  rows.finish(*this);

  Vector pull = Vector::Zero(problem.size());
  for (std::size_t i = 0; i < ties.contacts.size(); ++i)
    pull[blocks[i].row] = ties.contacts[i].levers.cohesion * mass_unit;
  impulses += pull;
  problem.free_velocity -= problem.change(pull);
}

void take_impulses(const Vector& impulses, double mass_unit, std::vector<ContactTie>& contacts) {
  int row = 0;
  const auto next = [&](const ContactTie& tie, double pull) {
    const Eigen::Vector3d own = impulses.segment<3>(std::exchange(row, row + 3)) / mass_unit;
    const Tensor axes = axes_of(tie);
    return to_float(axes.x * (own[0] - pull) + axes.y * own[1] + axes.z * own[2]);
  };
  for (ContactTie& tie : contacts) tie.impulse = {next(tie, tie.levers.cohesion)};
  for (ContactTie& tie : contacts) {
    if (resists_turning(tie)) tie.impulse.torque = next(tie, 0);
  }
}

Vector with_joint_impulses(Vector impulses, double mass_unit, const std::vector<JointTie>& joints) {
  Eigen::Index row = impulses.size() - static_cast<Eigen::Index>(joints.size());
  for (const JointTie& joint : joints) impulses[row++] = joint.impulse * mass_unit;
  return impulses;
}

}  // namespace scree
