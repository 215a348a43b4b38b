#include "src/methods/amg_hierarchy.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

struct Coupling {
  int other;
  double weight;  ///< −aᵢⱼ ÷ aᵢᵢ: the error here for a unit error of the other unknown
};

/// For each unknown, the few on which it depends most. The two sides of a contact may have either
/// sign, so unlike in a diffusion problem, positive entries count as much as negative ones.
std::vector<std::vector<Coupling>> strong_couplings(const Sparse& matrix) {
  constexpr std::size_t most = 4;
  const Vector diagonal = matrix.diagonal();
  std::vector<std::vector<Coupling>> all(matrix.cols());
  for (int i = 0; i < matrix.cols(); ++i) {
    std::vector<Coupling>& strong = all[i];
    for (Sparse::InnerIterator entry(matrix, i); entry; ++entry) {
      if (entry.index() != i && std::fabs(entry.value()) > 0.1 * diagonal[i])
        strong.push_back({entry.index(), -entry.value() / diagonal[i]});
    }
    std::ranges::stable_sort(strong, std::greater{},
                             [](const Coupling& c) { return std::fabs(c.weight); });
    if (strong.size() > most) strong.resize(most);
    while (!strong.empty() && std::fabs(strong.back().weight) < 0.5 * std::fabs(strong[0].weight))
      strong.pop_back();
  }
  return all;
}

/// The index of each unknown on the coarser level, or −1 if it is not kept. Unknowns on which most
/// others depend are chosen first, unless they can be interpolated from one already chosen.
std::vector<int> choose_coarse(const std::vector<std::vector<Coupling>>& strong) {
  std::vector<int> influence(strong.size());
  for (const std::vector<Coupling>& couplings : strong) {
    for (const Coupling& coupling : couplings) ++influence[coupling.other];
  }
  std::vector<int> order(strong.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int i) { return influence[i]; });

  std::vector<int> coarse(strong.size(), -1);
  for (const int i : order) {
    const auto is_coarse = [&](const Coupling& coupling) { return coarse[coupling.other] >= 0; };
    if (influence[i] > 0 && std::ranges::none_of(strong[i], is_coarse)) coarse[i] = 0;
  }
  int count = 0;
  for (int& number : coarse) number = number < 0 ? -1 : count++;
  return coarse;
}

/// Direct interpolation: the weights of an unknown's coarse neighbours are scaled up to stand in
/// for its fine neighbours too.
Sparse interpolation_for(const Sparse& matrix) {
  const std::vector<std::vector<Coupling>> strong = strong_couplings(matrix);
  const std::vector<int> coarse = choose_coarse(strong);
  Triplets weights;
  int count = 0;
  for (int i = 0; i < matrix.cols(); ++i) {
    if (coarse[i] >= 0) {
      weights.emplace_back(i, count++, 1);
      continue;
    }
    double of_all = 0;
    double of_coarse = 0;
    for (const Coupling& coupling : strong[i]) {
      of_all += std::fabs(coupling.weight);
      if (coarse[coupling.other] >= 0) of_coarse += std::fabs(coupling.weight);
    }
    for (const auto& [other, weight] : strong[i]) {
      if (coarse[other] >= 0)
        weights.emplace_back(i, coarse[other], weight * max(min(of_all, 1.0) / of_coarse, 1.0));
    }
  }
  return sparse_of(matrix.rows(), count, weights);
}

}  // namespace

AmgHierarchy::AmgHierarchy(const Sparse& matrix) : levels_{{matrix}} {
  while (true) {
    Level& fine = levels_.back();
    fine.diagonal = fine.matrix.diagonal();
    fine.interpolation = interpolation_for(fine.matrix);
    const Eigen::Index count = fine.interpolation.cols();
    if (count == 0 || 10 * count > 9 * fine.matrix.cols()) return;
    levels_.push_back(
        {product(fine.interpolation.transpose(), product(fine.matrix, fine.interpolation))});
  }
}

Vector AmgHierarchy::cycle(const Vector& right, std::size_t depth) const {
  const Level& level = levels_[depth];
  Vector x = Vector::Zero(right.size());
  const auto relax = [&](Eigen::Index i) {
    x[i] += (right[i] - level.matrix.col(i).dot(x)) / level.diagonal[i];
  };
  for (Eigen::Index i = 0; i < x.size(); ++i) relax(i);
  if (depth + 1 < levels_.size())
    x += level.interpolation *
         cycle(level.interpolation.transpose() * (right - level.matrix * x), depth + 1);
  for (Eigen::Index i = x.size(); i-- > 0;) relax(i);
  return x;
}

double AmgHierarchy::complexity() const {
  double entries = 0;
  for (const Level& level : levels_) entries += static_cast<double>(level.matrix.nonZeros());
  return entries / max(static_cast<double>(levels_.front().matrix.nonZeros()), 1.0);
}

}  // namespace scree
