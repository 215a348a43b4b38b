// The methods for problems that are given as matrices, and their parts.
#include <gtest/gtest.h>

#include <random>

#include "src/methods/friction_law.hpp"
#include "src/methods/lemke.hpp"
#include "src/methods/solve.hpp"
#include "src/methods/subsolvers.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

using enum FrictionModel;
using Eigen::MatrixXd;

constexpr std::array every_model{coulomb, relaxed, none, box, pyramid, prism, polyhedral, cylinder};
constexpr std::array every_method{Method::accelerated, Method::pgj,      Method::pgs,
                                  Method::cpg,         Method::minres,   Method::newton,
                                  Method::amg,         Method::automatic};

class Matrices : public testing::Test {
 protected:
  MatrixXd any(int rows, int columns) {
    MatrixXd matrix(rows, columns);
    for (double& entry : matrix.reshaped()) entry = normal_(random_);
    return matrix;
  }

  MatrixXd any_definite(int size) {
    const MatrixXd factor = any(size, size);
    return factor.lazyProduct(factor.transpose()) + 0.1 * MatrixXd::Identity(size, size);
  }

 private:
  std::mt19937 random_{6};
  std::normal_distribution<double> normal_;
};

ContactProblem contacts_with(const Sparse& whole, const Vector& free_velocity, double friction) {
  ContactProblem problem{whole, diagonal_matrix(Vector::Ones(whole.rows())), free_velocity};
  for (int row = 0; row + 2 < problem.size(); row += 3)
    problem.blocks.push_back({RowBlock::Kind::contact, row, row, friction});
  return problem;
}

ContactSolution solved(const ContactProblem& problem, SolverSettings settings,
                       double error = 1e-10) {
  settings.iterations = 200'000;
  settings.tolerance = error;
  return solve_standalone(problem, settings);
}

/// Points all round a section of radius 1, and its corners among them.
std::vector<ConeSection::Point> rim_of(int corners, double size, double first_angle) {
  const auto corner = [&](int k) {
    const double angle = first_angle + 2 * pi * k / corners;
    return ConeSection::Point(size * std::cos(angle), size * std::sin(angle));
  };
  std::vector<ConeSection::Point> rim;
  const int each = 720 / corners;
  for (int k = 0; k < 720; ++k)
    rim.emplace_back(corner(k / each) +
                     (corner(k / each + 1) - corner(k / each)) * (k % each) / each);
  return rim;
}

TEST_F(Matrices, NoPointOfASectionsRimIsNearerOrDissipatesMore) {
  const std::vector<std::pair<ConeSection, std::vector<ConeSection::Point>>> sections{
      {ConeSection{}, rim_of(720, 1, 0)},
      {ConeSection::square(), rim_of(4, std::sqrt(2), pi / 4)},
      {ConeSection::polygon(6), rim_of(6, 1, 0)}};
  for (const auto& [section, rim] : sections) {
    for (int trial = 0; trial < 20; ++trial) {
      const Eigen::Matrix2d a = any_definite(2);
      const ConeSection::Point b = 2 * any(2, 1);
      const ConeSection::Point landed = section.project(b, 0.7).point;
      const ConeSection::Point best = section.minimise(a, b, 0.7);
      double nearest = infinity;
      double least = infinity;
      for (const ConeSection::Point& unit : rim) {
        const ConeSection::Point x = 0.7 * unit;
        nearest = min(nearest, (x - b).norm());
        least = min(least, x.dot(a * x / 2 + b));
      }
      EXPECT_NEAR((landed - b).norm(), landed == b ? 0 : nearest, 2e-3);
      EXPECT_LE(best.dot(a * best / 2 + b), least + 1e-12);
      EXPECT_LT((section.project(best, 0.7).point - best).norm(), 1e-12);
    }
  }
}

TEST_F(Matrices, AFaceIsTheDerivativeOfTheProjection) {
  const std::vector<RowBlock> blocks{
      {RowBlock::Kind::contact, 0, 0, 0.8},
      {RowBlock::Kind::turning, 3, 0, 0.9, 0.7, -infinity},
      {.kind = RowBlock::Kind::joint, .row = 6, .load_row = 6, .low = -0.5, .high = 1}};
  for (const FrictionModel model : {coulomb, none, pyramid, polyhedral, relaxed}) {
    for (int trial = 0; trial < 60; ++trial) {
      const FrictionLaw following(blocks, model, 8);
      const FrictionLaw law =
          trial % 2 == 0 && model != relaxed ? following : following.fixed_at(any(7, 1));
      const Vector point = any(7, 1);
      const Vector way = any(7, 1);
      const FreeFace face = law.face_at(point);
      const Vector along =
          Vector(face.directions.transpose() * way).array() / (1 + face.curvature.array());
      const Vector expected = (law.project(point + 1e-7 * way) - law.project(point)) / 1e-7;
      EXPECT_LT((face.directions * along + face.growth * way[0] - expected).norm(), 1e-5)
          << name_of(model);
    }
  }
}

TEST_F(Matrices, LemkeSolvesEveryDefiniteProblemAndNoneThatHasNoSolution) {
  for (int trial = 0; trial < 30; ++trial) {
    const MatrixXd matrix = any_definite(6);
    const Vector offset = any(6, 1);
    const Vector z = solve_by_lemke(matrix, offset).value();
    EXPECT_LT(z.cwiseMin(matrix.lazyProduct(z) + offset).norm(), 1e-10);
  }
  EXPECT_FALSE(solve_by_lemke(MatrixXd::Zero(2, 2), Vector::Constant(2, -1)));
}

TEST_F(Matrices, EnumerationAndLemkeSolveAContactAtOnce) {
  const std::vector<RowBlock> blocks{{RowBlock::Kind::contact, 0, 0, 0.6}};
  for (int trial = 0; trial < 80; ++trial) {
    const FrictionLaw law(blocks, trial % 2 == 0 ? pyramid : polyhedral, 8);
    const FrictionLaw::Load load =
        trial % 4 < 2 ? FrictionLaw::Load{0, 1} : FrictionLaw::Load{0.8, 0};
    const Eigen::Matrix3d own = any_definite(3);
    const Eigen::Vector3d free_velocity = any(3, 1);
    for (const Subsolver subsolver : {Subsolver::enumeration, Subsolver::lemke}) {
      const Eigen::Vector3d r =
          improved_by(subsolver, {law, blocks[0], load, own, {0, 0, 0}, free_velocity}, 1);
      EXPECT_LT((law.project(blocks[0], load, r - own * r - free_velocity) - r).norm(), 1e-7);
    }
  }
}

/// Friction lifts this contact's load, as it does that of a rod that is pushed along a floor.
TEST(Methods, GiveASlidingContactTheImpulseOfEachModel) {
  constexpr double friction = 0.5;
  constexpr double coupling = 0.4;
  const MatrixXd whole{{1, coupling, 0}, {coupling, 1, 0}, {0, 0, 1}};
  const ContactProblem problem =
      contacts_with(whole.sparseView(), Eigen::Vector3d(-1, 3, 0), friction);
  const auto expected = [&](FrictionModel model) -> Eigen::Vector3d {
    if (model == none) return {1, 0, 0};
    if (has_fixed_bounds(model)) return {1 + coupling * friction, -friction, 0};
    const Eigen::Vector3d edge(1, -friction, 0);
    return edge * (model == relaxed ? (1 + 3 * friction) / edge.dot(whole * edge)
                                    : 1 / (1 - coupling * friction));
  };
  for (const FrictionModel model : every_model) {
    for (const Method method : every_method) {
      SolverSettings settings = usual_settings(method, model);
      for (const BoundUpdate bounds : {BoundUpdate::continuous, BoundUpdate::outer}) {
        settings.bounds = bounds;
        const ContactSolution answer = solved(problem, settings);
        EXPECT_TRUE(answer.is_converged);
        EXPECT_LT((answer.impulses - expected(model)).norm(), 1e-7)
            << name_of(method) << ' ' << name_of(model);
      }
    }
  }
}

/// Unit masses that stand on each other, and would each gain a unit of speed.
ContactProblem column_of(int count) {
  Triplets entries;
  for (int row = 0; row < 3 * count; ++row) {
    entries.emplace_back(row, row, 1);
    if (row >= 3) entries.emplace_back(row, row - 3, -1);
  }
  const Sparse rows = sparse_of(3 * count, 3 * count, entries);
  Vector free_velocity = Vector::Zero(rows.rows());
  free_velocity[0] = -1;
  ContactProblem problem = contacts_with(rows, free_velocity, 0.3);
  problem.response = rows.transpose();
  return problem;
}

TEST(Methods, LetEachContactOfAColumnBearWhatIsAboveIt) {
  for (const Method method : every_method) {
    const ContactSolution answer = solved(column_of(8), usual_settings(method, coulomb));
    for (int i = 0; i < 8; ++i)
      EXPECT_NEAR(answer.impulses[3 * Eigen::Index{i}], 8 - i, 1e-6) << name_of(method);
  }
}

TEST(Methods, MultigridNeedsFewSweepsForATallColumn) {
  const ContactSolution by_sweeps = solved(column_of(100), usual_settings(Method::pgs, none), 1e-8);
  const ContactSolution by_cycles = solved(column_of(100), usual_settings(Method::amg, none), 1e-8);
  EXPECT_TRUE(by_cycles.is_converged);
  EXPECT_LT(by_cycles.sweeps, by_sweeps.sweeps / 20);
}

TEST(Methods, AStepThatIsTooLongIsHalvedUntilItConverges) {
  ContactProblem problem = column_of(4);
  for (RowBlock& block : problem.blocks) block.low = -infinity;
  SolverSettings settings = usual_settings(Method::pgj, none);
  settings.omega = 3;
  const ContactSolution answer = solved(problem, settings);
  EXPECT_TRUE(answer.is_converged);
  EXPECT_EQ(answer.divergences, 2);  // the largest eigenvalue is nearly 2
}

TEST(Methods, TheHistoryOfALargeProblemKeepsDistances) {
  ConvergenceHistory history;
  history.add({}, Vector::Constant(100'000, 3));
  EXPECT_NEAR(history.against(Vector::Ones(100'000), std::sqrt(1e5))[0].velocity_error, 2, 0.05);
}

}  // namespace
}  // namespace scree
