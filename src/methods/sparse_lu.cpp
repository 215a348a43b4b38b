#include "src/methods/sparse_lu.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseLU>

namespace scree {

/// The matrices have a symmetric pattern and a large diagonal. So rows and columns get the same
/// ordering, and off-diagonal pivots are used only when needed, which keeps the factors sparse.
struct SparseLuFactors::Library {
  Eigen::PermutationMatrix<Eigen::Dynamic> order;
  Eigen::SparseLU<Sparse, Eigen::NaturalOrdering<int>> lu;
};

SparseLuFactors::SparseLuFactors(const Sparse& matrix) : library_(std::make_unique<Library>()) {
  auto& [order, lu] = *library_;
  if (matrix.size() == 0) return;
  Eigen::AMDOrdering<int>()(matrix, order);
  Sparse ordered = order.transpose() * matrix * order;
  ordered.makeCompressed();
  lu.isSymmetric(true);
  lu.setPivotThreshold(1e-3);
  lu.compute(ordered);
}

SparseLuFactors::~SparseLuFactors() = default;

bool SparseLuFactors::is_singular() const {
  return library_->order.size() == 0 || library_->lu.info() != Eigen::Success;
}

Vector SparseLuFactors::solve(const Vector& right) const {
  const Vector ordered = library_->lu.solve(Vector(library_->order.transpose() * right));
  return library_->order * ordered;
}

}  // namespace scree
