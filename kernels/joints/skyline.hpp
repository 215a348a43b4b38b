// The factors L D Lᵀ of a symmetric matrix, each of whose rows is stored from its first entry that
// is not zero up to the diagonal. Factoring fills in nothing beyond that, so a chain or a ring of
// joints costs in proportion to its length.
#pragma once

#include "kernels/device/span.hpp"

namespace scree {

struct SkylineRow {
  Index first_column = 0;
  Index offset = 0;  ///< of that entry
};

struct Skyline {
  Span<const SkylineRow> rows;
  Span<double> entries;  ///< once factored: those of L, and 1 ÷ D on the diagonal

  [[nodiscard]] SCREE_INLINE double& at(Index row, Index column) const {
    return entries[rows[row].offset + (column - rows[row].first_column)];
  }

  /// Factors a row, after those before it. Returns what it added to the diagonal, so that the pivot
  /// is at least `least`.
  [[nodiscard]] SCREE_INLINE double eliminate(Index row, double least) const {
    const Index first = rows[row].first_column;
    for (Index column = first; column < row; ++column) {
      const Index from = max(first, rows[column].first_column);
      at(row, column) -= product(&at(row, from), &at(column, from), column - from);
    }
    double pivot = at(row, row);
    for (Index column = first; column < row; ++column) {
      const double factor = at(row, column) * at(column, column);
      pivot -= factor * at(row, column);
      at(row, column) = factor;
    }
    at(row, row) = 1 / max(pivot, least);
    return max(least - pivot, 0.0);
  }

  /// Replaces the right-hand side by the solution.
  SCREE_INLINE void solve(Span<double> x) const {
    for (Index row = 0; row < rows.size; ++row) {
      const Index first = rows[row].first_column;
      x[row] -= product(&at(row, first), &x[first], row - first);
    }
    for (Index row = 0; row < rows.size; ++row) x[row] *= at(row, row);
    for (Index row = rows.size; row-- > 0;) {
      const Index first = rows[row].first_column;
      const double* factors = &at(row, first);
      const double value = x[row];
      for (Index k = 0; k < row - first; ++k) x[first + k] -= factors[k] * value;
    }
  }

 private:
  /// In two sums, so that an addition need not wait for the one before.
  SCREE_INLINE static double product(const double* a, const double* b, Index count) {
    double even = 0;
    double odd = count % 2 == 1 ? a[0] * b[0] : 0;
    for (Index k = count % 2; k < count; k += 2) {
      even += a[k] * b[k];
      odd += a[k + 1] * b[k + 1];
    }
    return even + odd;
  }
};

}  // namespace scree
