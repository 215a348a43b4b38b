#include <fmt/format.h>

#include <Eigen/SparseCholesky>
#include <map>

#include "src/fclib/arrays.hpp"
#include "src/fclib/fclib.hpp"
#include "src/methods/sparse_lu.hpp"

namespace scree {
namespace {

Sparse side_by_side(const Sparse& left, const Sparse& right) {
  Sparse both(left.rows(), left.cols() + right.cols());
  both.leftCols(left.cols()) = left;
  both.rightCols(right.cols()) = right;
  return both;
}

Vector end_to_end(const Vector& first, const Vector& second) {
  Vector both(first.size() + second.size());
  both << first, second;
  return both;
}

/// A symmetric matrix may be stored as one triangle.
Sparse with_both_triangles(const Sparse& matrix) {
  const Sparse above = Sparse(matrix.triangularView<Eigen::StrictlyUpper>()).pruned();
  const Sparse below = Sparse(matrix.triangularView<Eigen::StrictlyLower>()).pruned();
  if (above.nonZeros() > 0 && below.nonZeros() > 0) return matrix;
  return matrix + Sparse(Sparse(above + below).transpose());
}

/// The diagonal blocks of a mass matrix, as (first row, size). Each is taken to be one body.
std::vector<std::pair<int, int>> bodies_in(const Sparse& mass) {
  const Sparse pattern = Sparse(mass.cwiseAbs()) + Sparse(mass.cwiseAbs().transpose());
  std::vector<std::pair<int, int>> bodies;
  int reach = 0;
  for (int column = 0; column < pattern.cols(); ++column) {
    if (column == reach) bodies.emplace_back(column, 0);
    ++bodies.back().second;
    reach = max(reach, column + 1);
    for (Sparse::InnerIterator entry(pattern, column); entry; ++entry)
      reach = max(reach, entry.index() + 1);
  }
  return bodies;
}

class ProblemReader {
 public:
  ProblemReader(const Hdf5Reader& file, const std::string& form)
      : file_(file), form_(form), vectors_(form + "/vectors/") {
    if (const int dimensions = read_whole(file, form + "/spacedim"); dimensions != 3)
      file.refuse(form + "/spacedim",
                  fmt::format("is {}; only 3D problems are solved, not 2D or rolling-friction ones",
                              dimensions));
    if (file.has(vectors_ + "mu_r"))
      file.refuse(vectors_ + "mu_r", "makes it a rolling-friction problem, which is not solved");
    for (const double friction : read_vector(file, vectors_ + "mu")) {
      const auto contact = static_cast<int>(problem_.blocks.size());
      if (friction < 0)
        file.refuse(fmt::format("{}mu[{}]", vectors_, contact),
                    fmt::format("= {} is a negative friction coefficient", friction));
      problem_.blocks.push_back({RowBlock::Kind::contact, 3 * contact, 3 * contact, friction});
    }
    contacts_ = {3 * Eigen::Index{problem_.contact_count()},
                 fmt::format("the length of mu, {},", problem_.contact_count())};
  }

  ContactProblem local() {
    problem_.free_velocity = read_vector(file_, vectors_ + "q", contacts_);
    Sparse delassus = read_matrix(file_, form_ + "/W", contacts_, contacts_);
    require_diagonal(delassus, "/W", false);
    if (file_.has(form_ + "/V")) {
      const Dimension joints = add_joints("s");
      const Sparse coupling = read_matrix(file_, form_ + "/V", contacts_, joints);
      const Sparse own = read_matrix(file_, form_ + "/R", joints, joints);
      require_diagonal(own, "/R", false);
      delassus = side_by_side(side_by_side(delassus.transpose(), coupling).transpose(),
                              side_by_side(coupling.transpose(), own.transpose()).transpose());
    }
    return with_delassus(delassus);
  }

  ContactProblem global() {
    const Vector forces = read_vector(file_, vectors_ + "f");
    const Dimension freedoms{forces.size(), "the length of f"};
    const Sparse mass =
        with_both_triangles(read_matrix(file_, form_ + "/M", freedoms, freedoms).pruned());
    require_diagonal(mass, "/M", true);
    if (mass.size() > 0 && Eigen::SimplicialLLT<Sparse>(mass).info() != Eigen::Success)
      file_.refuse(form_ + "/M", "is singular, or not positive definite");
    problem_.free_velocity = read_vector(file_, vectors_ + "w", contacts_);
    Sparse rows = read_matrix(file_, form_ + "/H", freedoms, contacts_);
    if (file_.has(form_ + "/G"))
      rows = side_by_side(rows, read_matrix(file_, form_ + "/G", freedoms, add_joints("b")));

    const Sparse loads = side_by_side(rows, forces.sparseView());
    const Sparse responses = inverse_mass_times(loads.pruned(), mass);
    problem_.jacobian = Sparse(rows.pruned()).transpose();
    problem_.response = responses.leftCols(rows.cols());
    problem_.free_velocity += problem_.jacobian * Vector(responses.col(rows.cols()));
    if (!std::isfinite(problem_.free_velocity.norm() + problem_.response.norm()))
      file_.refuse(form_ + "/M", "is so small that the velocities overflow");
    // The M⁻¹ of a deformable body is dense, which makes the assembled W smaller than its factors.
    if (problem_.response.nonZeros() > 8 * problem_.jacobian.nonZeros())
      return with_delassus(product(problem_.jacobian, problem_.response));
    return problem_;
  }

 private:
  Dimension add_joints(const std::string& name) {
    const Vector speeds = read_vector(file_, vectors_ + name);
    for (int row = problem_.size(); row < problem_.size() + speeds.size(); ++row)
      problem_.blocks.push_back(
          {.kind = RowBlock::Kind::joint, .row = row, .load_row = row, .low = -infinity});
    problem_.free_velocity = end_to_end(problem_.free_velocity, speeds);
    return {speeds.size(), "the length of " + name};
  }

  void require_diagonal(const Sparse& matrix, const char* name, bool is_definite) const {
    const Vector diagonal = matrix.diagonal();
    const double rounding = 1e-12 * diagonal.lpNorm<1>();
    for (Eigen::Index i = 0; i < diagonal.size(); ++i) {
      if (is_definite ? diagonal[i] > 0 : diagonal[i] >= -rounding) continue;
      file_.refuse(form_ + name,
                   fmt::format("has {} on its diagonal, in row {}; it must be positive {}",
                               diagonal[i], i, is_definite ? "definite" : "semidefinite"));
    }
  }

  ContactProblem with_delassus(const Sparse& delassus) {
    problem_.jacobian = Sparse(delassus.pruned());
    problem_.response = diagonal_matrix(Vector::Ones(problem_.size()));
    return problem_;
  }

  /// M⁻¹ × `loads`, solved block by block so that the result stays sparse.
  [[nodiscard]] Sparse inverse_mass_times(const SparseRows& loads, const Sparse& mass) const {
    Triplets entries;
    for (const auto& [first, count] : bodies_in(mass)) {
      if (count == 1) {
        for (SparseRows::InnerIterator load(loads, first); load; ++load)
          entries.emplace_back(first, load.index(), load.value() / mass.coeff(first, first));
        continue;
      }
      std::map<int, Vector> columns;
      for (int row = 0; row < count; ++row) {
        for (SparseRows::InnerIterator load(loads, first + row); load; ++load)
          columns.try_emplace(load.index(), Vector::Zero(count)).first->second[row] = load.value();
      }
      const SparseLuFactors factors(mass.block(first, first, count, count));
      if (factors.is_singular())
        file_.refuse(form_ + "/M",
                     fmt::format("is singular in its rows {} to {}", first, first + count - 1));
      for (const auto& [column, load] : columns)
        add_column(factors.solve(load), first, column, entries);
    }
    return sparse_of(loads.rows(), loads.cols(), entries);
  }

  static void add_column(const Vector& values, int first_row, int column, Triplets& entries) {
    for (int row = 0; row < values.size(); ++row) {
      if (values[row] != 0) entries.emplace_back(first_row + row, column, values[row]);
    }
  }

  const Hdf5Reader& file_;
  std::string form_;
  std::string vectors_;
  Dimension contacts_;
  ContactProblem problem_;
};

}  // namespace

ContactProblem read_fclib(const std::filesystem::path& file) {
  const Hdf5Reader reader(file);
  if (reader.has("/fclib_local")) return ProblemReader(reader, "/fclib_local").local();
  if (reader.has("/fclib_global")) return ProblemReader(reader, "/fclib_global").global();
  if (reader.has("/fclib_global_rolling"))
    reader.refuse("/fclib_global_rolling", "is a rolling-friction problem, which is not solved");
  reader.refuse("/fclib_local and /fclib_global", "are both missing, so it holds no FCLib problem");
}

}  // namespace scree
