#include "src/methods/contact_problem.hpp"

#include <algorithm>

#include "kernels/math/tensor.hpp"

namespace scree {
namespace {

Eigen::Vector3d scale_of(const RowBlock& block, const Eigen::Matrix3d& own, bool is_isotropic) {
  double along = own(0, 0);
  double across = larger_eigenvalue(own(1, 1), own(2, 2), square((own(1, 2) + own(2, 1)) / 2));
  if (is_isotropic) along = across = own.trace() / block.size();
  // A constrained body may have no inverse mass in some direction, so the diagonal gets a floor.
  const double least = 1e-4 * max(along, across);
  if (!(least > 0)) return {1, 1, 1};
  return Eigen::Vector3d(along, across, across).cwiseMax(least).cwiseSqrt().cwiseInverse();
}

}  // namespace

int ContactProblem::contact_count() const {
  return static_cast<int>(std::ranges::count(blocks, RowBlock::Kind::contact, &RowBlock::kind));
}

Vector ContactProblem::change(const Vector& impulses) const {
  const Vector motion = response * impulses;
  return jacobian * motion;
}

Eigen::Matrix3d ContactProblem::diagonal_block(const RowBlock& block) const {
  Eigen::Matrix3d own = Eigen::Matrix3d::Zero();
  for (int i = 0; i < block.size(); ++i) {
    for (int j = 0; j < block.size(); ++j)
      own(i, j) = jacobian.row(block.row + i).dot(response.col(block.row + j));
  }
  return own;
}

ScaledProblem::ScaledProblem(const ContactProblem& problem, bool is_isotropic)
    : ContactProblem(problem), scale(problem.size()) {
  for (RowBlock& block : blocks) {
    block.put(scale_of(block, diagonal_block(block), is_isotropic), scale);
    block.low /= scale[block.row];
    block.high /= scale[block.row];
    if (block.kind == RowBlock::Kind::joint) continue;
    block.spinning *= scale[block.load_row] / scale[block.row];
    block.friction *= scale[block.load_row] / scale[block.row + 1];
  }
  for (int row = 0; row < size(); ++row) {
    jacobian.row(row) *= scale[row];
    response.col(row) *= scale[row];
  }
  free_velocity.array() *= scale.array();
}

Sparse sparse_of(Eigen::Index rows, Eigen::Index columns, const Triplets& entries) {
  Sparse matrix(rows, columns);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

Sparse diagonal_matrix(const Vector& diagonal) {
  Sparse matrix(diagonal.size(), diagonal.size());
  matrix.setIdentity();
  matrix.coeffs() = diagonal;
  return matrix;
}

Sparse product(const Sparse& left, const Sparse& right) { return left * right; }

}  // namespace scree
