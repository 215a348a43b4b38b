// Classical algebraic multigrid for a symmetric, positive definite matrix.
#pragma once

#include <deque>

#include "src/methods/contact_problem.hpp"

namespace scree {

class AmgHierarchy {
 public:
  explicit AmgHierarchy(const Sparse& matrix);

  /// One V-cycle from a zero guess: a symmetric approximation of the matrix's inverse × `right`.
  [[nodiscard]] Vector cycle(const Vector& right, std::size_t depth = 0) const;
  /// The operator complexity: the nonzeros of all levels ÷ those of the finest.
  [[nodiscard]] double complexity() const;

 private:
  struct Level {
    Sparse matrix;
    Vector diagonal;
    Sparse interpolation;  ///< from the next coarser level
  };

  std::deque<Level> levels_;
};

}  // namespace scree
