#include "src/methods/subsolvers.hpp"

#include <Eigen/LU>

#include "src/methods/lemke.hpp"

namespace scree {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// A block's velocity as the function a x + b of its impulse x. It is regularised a little about
/// the current impulse, so that `a` is invertible.
struct AffineBlockVelocity {
  AffineBlockVelocity(const BlockProblem& one, double omega)
      : a(one.own / omega + 1e-9 * Matrix3d::Identity()), b(one.velocity - a * one.impulse) {}

  Matrix3d a;
  Vector3d b;
};

/// Updates the first (normal) row, and then the two across it, by one projected step or exactly.
Vector3d one_after_the_other(BlockProblem one, double omega, bool is_exact) {
  const double along =
      FrictionLaw::clamp_along(one.block, one.load, one.impulse[0] - omega * one.velocity[0]);
  const double radius = one.law.friction_of(one.block) * one.load.at(along);
  if (radius == 0) return {along, 0, 0};
  one.velocity += one.own.col(0) * (along - one.impulse[0]);
  const ConeSection& section = one.law.section_of(one.block);
  if (!is_exact) {
    const ConeSection::Point across =
        section.project((one.impulse - omega * one.velocity).tail<2>(), radius).point;
    return {along, across.x(), across.y()};
  }
  const Eigen::Matrix2d a = AffineBlockVelocity(one, omega).a.bottomRightCorner<2, 2>();
  const ConeSection::Point across =
      section.minimise(a, one.velocity.tail<2>() - a * one.impulse.tail<2>(), radius);
  return {along, across.x(), across.y()};
}

/// Tries every state of a contact: open or closed, and stuck, on an edge or in a corner. Each is
/// three linear equations.
class Enumeration {
 public:
  Enumeration(const BlockProblem& one, double omega)
      : one_(one), own_(one, omega), best_(one.impulse) {}

  Vector3d solve() {
    if (tries(own_.a, -own_.b)) return best_;
    for (const ConeSection::Edge& edge : one_.law.section_of(one_.block).edges()) {
      Matrix3d left = own_.a;
      Vector3d right = -own_.b;
      left.row(2) = edge.along().transpose() * own_.a.bottomRows<2>();
      right[2] = -edge.along().dot(own_.b.tail<2>());
      hold(left, right, 1, edge.normal, edge.distance);
      if (tries(left, right)) break;
      hold(left, right, 2, edge.along(), edge.half_length);
      if (tries(left, right)) break;
    }
    return best_;
  }

 private:
  /// Replaces one equation by: the friction impulse in `direction` = `distance` × the friction
  /// bound.
  void hold(Matrix3d& left, Vector3d& right, int row, const ConeSection::Point& direction,
            double distance) const {
    const double reach = distance * one_.law.friction_of(one_.block);
    left.row(row) << -reach * one_.load.own, direction.x(), direction.y();
    right[row] = reach * one_.load.fixed;
  }

  bool tries(Matrix3d left, Vector3d right) {
    if (fits(left.inverse() * right)) return true;
    left.row(0) << 1, 0, 0;
    right[0] = 0;
    return fits(left.inverse() * right);
  }

  /// Whether `x` solves the block. Rounding may make every state miss slightly, so the best is
  /// kept.
  bool fits(const Vector3d& x) {
    const Vector3d projected = one_.law.project(one_.block, one_.load, x - own_.a * x - own_.b);
    const double miss = (projected - x).norm();
    if (!(miss < least_miss_)) return false;
    least_miss_ = miss;
    best_ = projected;
    return miss <= 1e-14 * own_.b.norm();
  }

  const BlockProblem& one_;
  AffineBlockVelocity own_;
  Vector3d best_;
  double least_miss_ = infinity;
};

/// Stewart and Trinkle's linear complementarity problem. Its unknowns are the normal impulse, the
/// friction towards each corner, and the speed of sliding.
Vector3d by_pivoting(const BlockProblem& one, double omega) {
  const std::vector<ConeSection::Edge>& edges = one.law.section_of(one.block).edges();
  const auto corners = static_cast<int>(edges.size());
  const int speed = corners + 1;
  Eigen::MatrixXd impulse_of = Eigen::MatrixXd::Zero(3, speed + 1);
  impulse_of(0, 0) = 1;
  for (int k = 0; k < corners; ++k) impulse_of.col(1 + k).tail<2>() = edges[k].last_corner();

  const AffineBlockVelocity own(one, omega);
  const double friction = one.law.friction_of(one.block);
  Eigen::MatrixXd matrix = impulse_of.transpose().lazyProduct(own.a.lazyProduct(impulse_of).eval());
  Vector offset = impulse_of.transpose().lazyProduct(own.b);
  matrix.col(speed).segment(1, corners).setConstant(1);
  matrix.row(speed).segment(1, corners).setConstant(-1);
  matrix(speed, 0) = friction * one.load.own;
  offset[speed] = friction * one.load.fixed;
  const std::optional<Vector> unknowns = solve_by_lemke(matrix, offset);
  if (!unknowns) return Enumeration(one, omega).solve();
  return one.law.project(one.block, one.load, impulse_of.lazyProduct(*unknowns));
}

}  // namespace

Vector3d improved_by(Subsolver subsolver, const BlockProblem& one, double omega) {
  if (subsolver == Subsolver::block)
    return one.law.project(one.block, one.load, one.impulse - omega * one.velocity);
  // Rolling has a round bound in every model, and a joint has no rows across.
  const bool has_corners = !one.law.section_of(one.block).edges().empty();
  if (subsolver == Subsolver::enumeration && has_corners) return Enumeration(one, omega).solve();
  if (subsolver == Subsolver::lemke && has_corners) return by_pivoting(one, omega);
  return one_after_the_other(one, omega, subsolver != Subsolver::scalar);
}

}  // namespace scree
