// A contact problem in matrix form: find impulses r such that they and the velocities u = W r + q
// satisfy the law of each block. W is the Delassus operator.
#pragma once

#include <Eigen/SparseCore>
#include <vector>

#include "kernels/math/scalar.hpp"

namespace scree {

using Vector = Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;
using SparseRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Triplets = std::vector<Eigen::Triplet<double>>;

/// The rows that one law couples. The first acts along an axis, such as a contact's normal. Except
/// in a joint's block, two more act across that axis.
struct RowBlock {
  enum class Kind : std::uint8_t {
    contact,  ///< the normal, and two tangents
    turning,  ///< spinning about a contact's normal, and rolling
    joint,
  };

  Kind kind = Kind::contact;
  int row = 0;
  int load_row = 0;     ///< the normal row of the contact whose impulse, the load, bounds it
  double friction = 0;  ///< the bound on the two rows across the axis ÷ the load
  double spinning = 0;  ///< in a turning block, the bound on the first row ÷ the load
  double low = 0;       ///< in other blocks, the bounds on the first row
  double high = infinity;

  [[nodiscard]] int size() const { return kind == Kind::joint ? 1 : 3; }

  [[nodiscard]] Eigen::Vector3d of(const Vector& all) const {
    return kind == Kind::joint ? Eigen::Vector3d(all[row], 0, 0) : all.segment<3>(row).eval();
  }
  void put(const Eigen::Vector3d& own, Vector& all) const {
    for (int i = 0; i < size(); ++i) all[row + i] = own[i];
  }
};

/// W is kept as two factors, `jacobian` J × `response` M⁻¹ Jᵀ, so that a body with many contacts
/// does not make it dense. Where only W is known, `jacobian` holds it and `response` is the
/// identity.
struct ContactProblem {
  SparseRows jacobian;
  Sparse response;
  Vector free_velocity;          ///< q
  std::vector<RowBlock> blocks;  ///< in the order of their rows, the contacts first

  [[nodiscard]] int size() const { return static_cast<int>(free_velocity.size()); }
  [[nodiscard]] int contact_count() const;
  /// W × impulses.
  [[nodiscard]] Vector change(const Vector& impulses) const;
  [[nodiscard]] Vector velocity(const Vector& impulses) const {
    return change(impulses) + free_velocity;
  }
  /// The diagonal block of W that belongs to `block`.
  [[nodiscard]] Eigen::Matrix3d diagonal_block(const RowBlock& block) const;
};

/// The problem with W scaled diagonally, so that a step length of 1 suits every row and no method
/// needs step lengths of its own.
struct ScaledProblem : ContactProblem {
  /// With `is_isotropic`, a block's rows share the step length 3 ÷ its trace, as in Tasora and
  /// Anitescu. Otherwise the first row, and the two across it, each get the step length that would
  /// solve them alone.
  ScaledProblem(const ContactProblem& problem, bool is_isotropic);

  Vector scale;  ///< true impulse = scale × scaled one; scaled velocity = scale × true one
};

Sparse sparse_of(Eigen::Index rows, Eigen::Index columns, const Triplets& entries);
Sparse diagonal_matrix(const Vector& diagonal);
Sparse product(const Sparse& left, const Sparse& right);

}  // namespace scree
