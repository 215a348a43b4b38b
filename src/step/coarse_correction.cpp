#include "src/step/coarse_correction.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>

namespace scree {
namespace {

/// Every rank holds the whole grid, so a larger bed gets wider cells.
constexpr double most_cells = 2048;
/// The most fixed-point quanta that one grain adds to a sum. That leaves room for 10⁸ grains.
constexpr double most_quanta = 0x1p36;

CoarseGrid grid_for(const CoarseExtent& loaded, const Periodicity& periodicity,
                    double least_width) {
  const double most = clamp(static_cast<double>(loaded.count) / 32, 1.0, most_cells);
  Box box = loaded.box;
  for (int axis = 0; axis < 3; ++axis) {
    if (!periodicity.repeats(axis)) continue;
    box.low[axis] = periodicity.cell().low[axis];
    box.high[axis] = periodicity.cell().high[axis];
  }
  const Vec3d size = box.high - box.low;
  CoarseGrid grid{box.low};
  for (double width = least_width, count = infinity; count > most; width *= 1.25) {
    count = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double cells = clamp(std::floor(size[axis] / width), 1.0, 2 * most_cells);
      grid.cells[axis] = static_cast<Index>(cells);
      grid.per_width[axis] = cells / max(size[axis], periodicity.repeats(axis) ? 0 : least_width);
      count *= cells;
    }
  }
  return grid;
}

/// The node at each corner of each cell.
std::vector<int> corner_nodes(const CoarseGrid& grid, const Periodicity& periodicity) {
  const Index cells = grid.cells.x * grid.cells.y * grid.cells.z;
  std::vector<int> nodes;
  for (Index i = 0; i < cells * CoarseGrid::corners; ++i) {
    Index rest = i / CoarseGrid::corners;
    Index node = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const Index count = grid.cells[axis] + (periodicity.repeats(axis) ? 0 : 1);
      node = node * count + (rest % grid.cells[axis] + (i >> axis & 1U)) % count;
      rest /= grid.cells[axis];
    }
    nodes.push_back(static_cast<int>(node));
  }
  return nodes;
}

struct SmoothField {
  std::vector<float> at_corners;  ///< of each cell
  double size = 0;                ///< see `CoarseCorrection::find`
};

/// Assembles and solves the Galerkin system. `unit` is the fixed-point quantum of the right side ÷
/// that of the matrix.
SmoothField solve_field(const std::vector<int>& nodes, const std::vector<std::uint64_t>& sums,
                        double unit) {
  const int size = std::ranges::max(nodes) + 1;
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd side = Eigen::VectorXd::Zero(size);
  auto word = sums.begin();
  for (auto cell = nodes.begin(); cell != nodes.end(); cell += CoarseGrid::corners) {
    for (Index k = 0; k < CoarseGrid::corners; ++k) side[cell[k]] += from_fixed(*word++) * unit;
    for (Index k = 0; k < CoarseGrid::corners; ++k) {
      for (Index l = 0; l < k; ++l) {
        entries.emplace_back(cell[k], cell[l], from_fixed(*word));
        entries.emplace_back(cell[l], cell[k], from_fixed(*word++));
      }
      // Regularise: the matrix must stay definite despite rounding, and at nodes with few grains.
      entries.emplace_back(cell[k], cell[k], from_fixed(*word++) * 1.00001 + 1e4);
    }
  }
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>, Eigen::Lower | Eigen::Upper> solver(matrix);
  const Eigen::VectorXd field = solver.setTolerance(1e-3).setMaxIterations(400).solve(side);

  const Eigen::VectorXd weights = matrix.diagonal();
  SmoothField found{.size = root(weights.dot(field.cwiseAbs2()) / weights.sum())};
  // A small field is largely rounding noise, which would shake the bed if applied in full.
  const double gain = found.size < 0.01 ? 0.6 : 1;
  for (const int node : nodes)
    found.at_corners.push_back(static_cast<float>(clamp(gain * field[node], -0.9, 1e3)));
  return found;
}

}  // namespace

double CoarseCorrection::find(const SolverInput& input, const CoarseSums& sums) {
  Device& device = context_.device;
  const Index count = list_.row_count();
  const CoarseRows rows{input.rules, list_.rows().members.read(), input.bodies.spheres,
                        input.bodies.masses.inverse_masses, sums};
  const double least_width = 8 * (model_.min_radius + model_.max_grain_radius);
  const CoarseExtent here = reduce(device, count, FindCoarseExtent{rows, least_width});
  const CoarseExtent all = context_.exchanging([&] { return context_.ranks.reduce(here); });
  changes_.reset_to_zeros(device, count);
  largest_change_ = 0;
  // Squares of very small loads underflow, and the loads of a diverging solve are NaN.
  if (!std::isnormal(all.largest_side) || !std::isnormal(static_cast<float>(all.largest_entry)))
    return 0;

  const CoarseGrid grid = grid_for(all, input.rules.periodicity, least_width);
  sums_.reset_to_zeros(device, grid.cells.x * grid.cells.y * grid.cells.z * CoarseGrid::words);
  for_each(device, count,
           AssembleCoarse{rows, grid, most_quanta / all.largest_entry,
                          most_quanta / all.largest_side, sums_.write()});
  std::vector<std::uint64_t> words = sums_.download();
  context_.exchanging([&] { context_.ranks.sum(words); });

  const SmoothField field = solve_field(corner_nodes(grid, input.rules.periodicity), words,
                                        all.largest_side / all.largest_entry);
  largest_change_ = std::ranges::max(field.at_corners);
  at_corners_.assign(device, field.at_corners);
  for_each(
      device, count,
      InterpolateCoarse{rows.members, rows.spheres, grid, at_corners_.read(), changes_.write()});
  context_.exchanging([&] { list_.halo().exchange(changes_); });
  return field.size;
}

}  // namespace scree
