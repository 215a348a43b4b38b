// A contact problem as matrices: find impulses r whose velocities u = W r + q obey each block's
// law.
#pragma once

#include <Eigen/SparseCore>
#include <vector>

#include "kernels/math/scalar.hpp"

namespace scree {

using Vector = Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;
using SparseRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Triplets = std::vector<Eigen::Triplet<double>>;

/// The rows that one law binds: one along an axis and, but for a joint, two across it.
struct RowBlock {
  enum class Kind : std::uint8_t {
    contact,  ///< the normal, and two tangents
    turning,  ///< spinning about a contact's normal, and rolling
    joint,
  };

  Kind kind = Kind::contact;
  int row = 0;
  int load_row = 0;     ///< the normal of the contact whose impulse bounds it
  double friction = 0;  ///< the bound across ÷ that load
  double spinning = 0;  ///< that along, for turning
  double low = 0;       ///< the bounds along, for the others
  double high = infinity;

  [[nodiscard]] int size() const { return kind == Kind::joint ? 1 : 3; }

  [[nodiscard]] Eigen::Vector3d of(const Vector& all) const {
    return kind == Kind::joint ? Eigen::Vector3d(all[row], 0, 0) : all.segment<3>(row).eval();
  }
  void put(const Eigen::Vector3d& own, Vector& all) const {
    for (int i = 0; i < size(); ++i) all[row + i] = own[i];
  }
};

/// W is `reading` × `effect`. Between the two are the bodies' velocities, so that a body with many
/// contacts does not make it dense; where only W is known, `effect` is the identity.
struct ContactProblem {
  SparseRows reading;
  Sparse effect;
  Vector free_velocity;          ///< q
  std::vector<RowBlock> blocks;  ///< in the order of their rows, the contacts first

  [[nodiscard]] int size() const { return static_cast<int>(free_velocity.size()); }
  [[nodiscard]] int contact_count() const;
  /// W × impulses.
  [[nodiscard]] Vector change(const Vector& impulses) const;
  [[nodiscard]] Vector velocity(const Vector& impulses) const {
    return change(impulses) + free_velocity;
  }
  /// The part of W that couples a block to itself.
  [[nodiscard]] Eigen::Matrix3d own_part(const RowBlock& block) const;
};

/// The same problem in units in which a step of 1 suits every row, so that no method needs others.
struct ScaledProblem : ContactProblem {
  /// With `is_isotropic`, a block's rows share the step 3 ÷ its trace, as in Tasora and Anitescu.
  /// Otherwise the row along and those across each get the step that would solve them alone.
  ScaledProblem(const ContactProblem& problem, bool is_isotropic);

  Vector scale;  ///< an impulse ÷ the scaled one, and a scaled velocity ÷ the true one
};

Sparse sparse_of(Eigen::Index rows, Eigen::Index columns, const Triplets& entries);
Sparse diagonal_matrix(const Vector& diagonal);
Sparse product(const Sparse& left, const Sparse& right);

}  // namespace scree
