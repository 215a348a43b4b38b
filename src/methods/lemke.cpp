#include "src/methods/lemke.hpp"

#include <numeric>
#include <utility>
#include <vector>

namespace scree {
namespace {

/// The tableau of w − M z − z₀ = q, with the columns q, each w, each z, and z₀. Ties are broken
/// lexicographically over the columns of q and w, which keeps a degenerate problem from cycling.
class Tableau {
 public:
  Tableau(const Eigen::MatrixXd& matrix, const Eigen::VectorXd& offset)
      : size_(static_cast<int>(offset.size())), entries_(size_, 2 * size_ + 2), basis_(size_) {
    entries_ << offset, Eigen::MatrixXd::Identity(size_, size_), -matrix,
        -Eigen::VectorXd::Ones(size_);
    std::iota(basis_.begin(), basis_.end(), 1);
  }

  bool solve() {
    const int artificial = 2 * size_ + 1;
    int entering = artificial;
    for (int pivots = 0; pivots < 20 * size_; ++pivots) {
      const int row = blocking_row(entering, pivots == 0 ? -1 : 1);
      if (row < 0) return false;
      const int leaving = pivot(row, entering);
      if (leaving == artificial) return true;
      entering = leaving <= size_ ? leaving + size_ : leaving - size_;
    }
    return false;
  }

  [[nodiscard]] Eigen::VectorXd unknowns() const {
    Eigen::VectorXd z = Eigen::VectorXd::Zero(size_);
    for (int row = 0; row < size_; ++row) {
      if (basis_[row] > size_) z[basis_[row] - size_ - 1] = entries_(row, 0);
    }
    return z;
  }

 private:
  static constexpr double rounding = 1e-13;

  [[nodiscard]] int blocking_row(int column, double sign) const {
    int best = -1;
    for (int row = 0; row < size_; ++row) {
      if (sign * entries_(row, column) > 100 * rounding &&
          (best < 0 || blocks_sooner(row, best, column)))
        best = row;
    }
    return best;
  }

  [[nodiscard]] bool blocks_sooner(int row, int other, int column) const {
    for (int k = 0; k <= size_; ++k) {
      const double lead = entries_(other, k) / std::fabs(entries_(other, column)) -
                          entries_(row, k) / std::fabs(entries_(row, column));
      if (std::fabs(lead) > rounding) return lead > 0;
    }
    return false;
  }

  /// Returns the column that leaves the basis.
  int pivot(int row, int column) {
    entries_.row(row) /= double{entries_(row, column)};
    for (int other = 0; other < size_; ++other) {
      if (other != row) entries_.row(other) -= double{entries_(other, column)} * entries_.row(row);
    }
    return std::exchange(basis_[row], column);
  }

  int size_;
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> entries_;
  std::vector<int> basis_;
};

}  // namespace

std::optional<Eigen::VectorXd> solve_by_lemke(const Eigen::MatrixXd& matrix,
                                              const Eigen::VectorXd& offset) {
  if (offset.minCoeff() >= 0) return Eigen::VectorXd::Zero(offset.size());
  const double unit = offset.cwiseAbs().maxCoeff();
  Tableau tableau(matrix, offset / unit);
  if (!tableau.solve()) return std::nullopt;
  return tableau.unknowns() * unit;
}

}  // namespace scree
