// The bound on which a sweep's step rests, against the eigenvalue itself.
#include "kernels/solve/mass_splitting.hpp"

#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>
#include <random>

#include "kernels/solve/contact_sweep.hpp"

namespace scree {
namespace {

using Normals = std::vector<Vec3d>;

/// Of a sphere that is end a of contacts with these normals, and end b of those `reversed`.
float factor_of(const Normals& normals, const Normals& reversed = {}) {
  const auto sum = [&](bool is_first) {
    RowLanes<float> total;
    const auto add = [&](const Vec3d& normal, bool is_end_b) {
      const RowLanes<float> term =
          load_on(normal_terms(is_first, true, to_float(normal), 0.0F), is_end_b && is_first);
      total = {total.linear + term.linear, total.spin + term.spin};
    };
    for (const Vec3d& normal : normals) add(normal, false);
    for (const Vec3d& normal : reversed) add(normal, true);
    return total;
  };
  return splitting_factor(sum(true), sum(false));
}

/// Of M^-½ Jᵀ S J M^-½ for a sphere of unit mass and radius, S being the steps of a lone contact.
double largest_eigenvalue(const Normals& normals) {
  Eigen::MatrixXd answer = Eigen::MatrixXd::Zero(6, 6);
  for (const Vec3d& n : normals) {
    const Eigen::Vector3d normal(n.x, n.y, n.z);
    const Eigen::Vector3d across = normal.unitOrthogonal();
    const auto add = [&](const Eigen::Vector3d& direction, double step) {
      Eigen::VectorXd row(6);
      row << direction, normal.cross(direction) / std::sqrt(0.4);
      answer += step * row * row.transpose();
    };
    add(normal, 1);
    add(across, 1 / 3.5);
    add(normal.cross(across), 1 / 3.5);
  }
  return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(answer).eigenvalues().maxCoeff();
}

TEST(SplittingFactor, BoundsTheLargestEigenvalueAndIsAtMostTheCount) {
  std::mt19937_64 bits(1);
  std::normal_distribution<double> any;
  for (int trial = 0; trial < 400; ++trial) {
    const Vec3d lean = Vec3d{any(bits), any(bits), any(bits)} * (trial % 4);
    const double flatness = trial % 3 == 0 ? 0.05 : 1;
    Normals normals(1 + trial % 70);
    for (Vec3d& normal : normals) {
      const Vec3d way = lean + Vec3d{any(bits), any(bits), flatness * any(bits)};
      normal = way / std::sqrt(dot(way, way));
    }
    EXPECT_GT(factor_of(normals), 0.9999 * largest_eigenvalue(normals)) << trial;
    EXPECT_LE(factor_of(normals), 1.00001F * static_cast<float>(normals.size())) << trial;
  }
}

TEST(SplittingFactor, IsExactInACubicLattice) {
  const Normals six{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  EXPECT_NEAR(factor_of(six), 2 + 4 / 3.5, 1e-5);
  EXPECT_NEAR(largest_eigenvalue(six), 2 + 4 / 3.5, 1e-12);
}

TEST(SplittingFactor, OfTheOtherEndIsThatOfTheOppositeNormal) {
  const Vec3d normal{0.6, 0, -0.8};
  EXPECT_EQ(factor_of({{0, 0.28, 0.96}}, {normal}), factor_of({{0, 0.28, 0.96}, -normal}));
}

}  // namespace
}  // namespace scree
