// The bound on which a sweep's step rests, against the eigenvalue itself.
#include "kernels/solve/crowding.hpp"

#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>
#include <random>

namespace scree {
namespace {

using Normals = std::vector<Vec3d>;

float crowding_of(const Normals& normals) {
  Bearings sum{};
  for (const Vec3d& normal : normals) sum.add(Bearings(normal));
  return sum.crowding(static_cast<Index>(normals.size()));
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

TEST(Crowding, BoundsTheLargestEigenvalueAndIsAtMostTheCount) {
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
    // The normals are rounded to 1/128.
    EXPECT_GT(crowding_of(normals), 0.99 * largest_eigenvalue(normals)) << trial;
    EXPECT_LE(crowding_of(normals), static_cast<float>(normals.size())) << trial;
  }
}

TEST(Crowding, IsExactInACubicLattice) {
  const Normals six{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  EXPECT_NEAR(crowding_of(six), 2 + 4 / 3.5, 1e-5);
  EXPECT_NEAR(largest_eigenvalue(six), 2 + 4 / 3.5, 1e-12);
}

TEST(Crowding, OfTheOtherEndIsThatOfTheOppositeNormal) {
  const Vec3d normal{0.6, 0, -0.8};
  Bearings sum(Vec3d{0, 0.28, 0.96});
  sum.add(Bearings(normal).reversed());
  EXPECT_EQ(sum.crowding(2), crowding_of({{0, 0.28, 0.96}, -normal}));
}

}  // namespace
}  // namespace scree
