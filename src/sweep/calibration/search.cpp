#include "src/sweep/calibration/search.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <boost/random/sobol.hpp>
#include <unsupported/Eigen/NonLinearOptimization>

namespace scree {
namespace {

using Eigen::ArrayXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

ArrayXd as_array(const std::vector<double>& values) {
  return ArrayXd::Map(values.data(), std::ssize(values));
}

/// The box in which a round's trials lie: `centre` ± `reach`. Its local coordinates run from -1 to
/// 1.
struct SearchWindow {
  ArrayXd centre;
  ArrayXd reach;

  [[nodiscard]] ArrayXd local(const TrialPoint& point) const {
    return (as_array(point) - centre) / reach;
  }
  [[nodiscard]] ArrayXd global(const ArrayXd& local) const { return centre + reach * local; }

  /// Recentres the window on `optimum` and halves it, except along an axis on which the true
  /// optimum may lie outside it.
  void close_in_on(const ArrayXd& optimum) {
    const auto is_held_back =
        (optimum - centre).abs() > 0.99 * reach && (optimum - 0.5).abs() < 0.5 - 0.01 * reach;
    reach = is_held_back.select(reach, reach / 2).eval();
    centre = optimum.max(reach).min(1 - reach);
  }
};

/// The monomials of a quadratic: 1, each xᵢ, and each product xᵢ xⱼ.
VectorXd quadratic_terms(const ArrayXd& x) {
  VectorXd terms((x.size() + 1) * (x.size() + 2) / 2);
  terms.head(x.size() + 1) << 1, x.matrix();
  Eigen::Index next = x.size() + 1;
  for (Eigen::Index i = 0; i < x.size(); ++i) {
    for (Eigen::Index j = 0; j <= i; ++j) terms[next++] = x[i] * x[j];
  }
  return terms;
}

/// A fitted quadratic for each target's relative error, posed as the residuals of a least-squares
/// problem. Its unknowns u are unbounded: cos u is the point within the window.
class ResponseSurface {
 public:
  /// Trials outside the window count less, as a quadratic's error grows with the cube of distance.
  ResponseSurface(const std::vector<Trial>& trials, const SearchWindow& window) {
    MatrixXd terms(trials.size(), quadratic_terms(window.centre).size());
    MatrixXd misses(trials.size(), trials.front().misses.size());
    for (Eigen::Index i = 0; i < terms.rows(); ++i) {
      const ArrayXd local = window.local(trials[i].point);
      const double distance = std::max(local.abs().maxCoeff(), 1.0);
      const double weight = 1 / (distance * distance * distance);
      terms.row(i) = weight * quadratic_terms(local);
      misses.row(i) = weight * as_array(trials[i].misses).matrix();
    }
    coefficients_ = terms.completeOrthogonalDecomposition().solve(misses).transpose();
    keys_ = window.centre.size();
  }

  // The optimiser calls these three.

  [[nodiscard]] Eigen::Index values() const { return coefficients_.rows() + keys_; }

  /// The residuals. A weak penalty on the distance from the centre fixes what the targets leave
  /// undetermined.
  int operator()(const VectorXd& u, VectorXd& residuals) const {
    const ArrayXd local = u.array().cos();
    residuals << coefficients_ * quadratic_terms(local), 1e-7 * local.matrix();
    return 0;
  }

  int df(const VectorXd& u, MatrixXd& jacobian) const {
    constexpr double step = 1e-6;
    VectorXd ahead(values());
    VectorXd behind(values());
    for (Eigen::Index key = 0; key < keys_; ++key) {
      (*this)(u + step * VectorXd::Unit(keys_, key), ahead);
      (*this)(u - step * VectorXd::Unit(keys_, key), behind);
      jacobian.col(key) = (ahead - behind) / (2 * step);
    }
    return 0;
  }

 private:
  MatrixXd coefficients_;  ///< a row for each target
  Eigen::Index keys_ = 0;
};

/// Minimises the response surface within the window by the Levenberg-Marquardt method, starting
/// from the best trial.
ArrayXd optimum_in(const SearchWindow& window, std::vector<Trial> trials) {
  std::erase_if(trials, [](const Trial& trial) { return trial.misses.empty(); });
  if (trials.empty()) return window.centre;
  const auto total_miss = [](const Trial& trial) { return as_array(trial.misses).square().sum(); };
  const ArrayXd start = window.local(std::ranges::min(trials, {}, total_miss).point);
  VectorXd u = start.max(-0.9).min(0.9).acos();
  ResponseSurface surface(trials, window);
  Eigen::LevenbergMarquardt<ResponseSurface> optimiser(surface);
  // Limits the first step to this share of u, so that it jumps no maximum of cos u.
  optimiser.parameters.factor = 0.3;
  optimiser.minimize(u);
  return window.global(u.array().cos());
}

/// False if `point` has already been tried, or if the trial nearest to it has failed.
bool is_worth_a_trial(const ArrayXd& point, const std::vector<Trial>& earlier) {
  const auto distance = [&](const Trial& trial) {
    return (as_array(trial.point) - point).abs().maxCoeff();
  };
  const Trial nearest = std::ranges::min(earlier, {}, distance);
  return !nearest.misses.empty() && distance(nearest) > 1e-6;
}

/// A Latin hypercube from -1 to 1. Along each axis its points are ranked as those of a Sobol
/// sequence, from the point `first` on.
std::vector<ArrayXd> latin_hypercube(int keys, int count, std::size_t first) {
  boost::random::sobol sobol(keys);
  sobol.discard(first * keys);
  std::vector<ArrayXd> drawn(count, ArrayXd(keys));
  for (ArrayXd& point : drawn) {
    for (double& coordinate : point) coordinate = static_cast<double>(sobol());
  }
  std::vector<ArrayXd> points = drawn;
  for (int i = 0; i < count; ++i) {
    ArrayXd rank = ArrayXd::Zero(keys);
    for (const ArrayXd& other : drawn) rank += (other < drawn[i]).cast<double>();
    points[i] = (2 * rank + 1) / count - 1;
  }
  return points;
}

}  // namespace

int default_round_size(int keys) { return ((keys + 1) * (keys + 2) / 2 + 2) / 2 * 2; }

std::vector<TrialPoint> next_round(const std::vector<Trial>& earlier, int keys, int round_size) {
  SearchWindow window{ArrayXd::Constant(keys, 0.5), ArrayXd::Constant(keys, 0.5)};
  ArrayXd optimum;
  for (auto end = earlier.begin(); end != earlier.end();) {
    end += round_size;
    optimum = optimum_in(window, {earlier.begin(), end});
    window.close_in_on(optimum);
  }
  std::vector<ArrayXd> round = latin_hypercube(keys, round_size, earlier.size());
  for (ArrayXd& point : round) point = window.global(point);
  if (!earlier.empty() && is_worth_a_trial(optimum, earlier)) {
    const auto distance = [&](const ArrayXd& point) {
      return ((point - optimum) / window.reach).square().sum();
    };
    *std::ranges::min_element(round, {}, distance) = optimum;
  }
  std::vector<TrialPoint> points;
  points.reserve(round.size());
  for (const ArrayXd& point : round) points.emplace_back(point.begin(), point.end());
  return points;
}

}  // namespace scree
