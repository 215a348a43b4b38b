#include <gmock/gmock.h>

#include <random>

#include "comm/distributed_cloud.hpp"

namespace scree {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Le;
using Points = std::vector<WeightedPoint>;

Cuts bisect_alone(const Points& points, int ranks) {
  Device device;
  return bisect(device, {device, points}, ranks, [](std::span<std::uint64_t>) {});
}

std::vector<std::uint64_t> loads(const Points& points, int ranks) {
  const Cuts cuts = bisect_alone(points, ranks);
  std::vector<std::uint64_t> weights(cuts.ranks());
  for (const WeightedPoint& point : points) weights[cuts.owner(point.position)] += point.weight;
  return weights;
}

Points cloud(int count, const Vec3d& corner, const Vec3d& size) {
  std::mt19937_64 random(7);
  std::uniform_real_distribution<double> unit;
  Points points(count);
  for (WeightedPoint& point : points) {
    point.position = corner + scale(size, {unit(random), unit(random), unit(random)});
  }
  return points;
}

Points lattice(int columns, int rows, int layers, const Vec3d& pitch) {
  Points points;
  for (int x = 0; x < columns; ++x) {
    for (int y = 0; y < rows; ++y) {
      for (int z = 0; z < layers; ++z) points.push_back({{x * pitch.x, y * pitch.y, z * pitch.z}});
    }
  }
  return points;
}

TEST(Bisection, SharesAreEqualForAnyRankCount) {
  for (const int ranks : {1, 2, 3, 5, 7, 8, 13, 31}) {
    EXPECT_THAT(loads(cloud(50 * ranks, {-1, -1, -1}, {2, 2, 2}), ranks), Each(50U)) << ranks;
  }
}

TEST(Bisection, FineGrainsFarFromTheOriginAreSharedEqually) {
  EXPECT_THAT(loads(cloud(700, {1e4, -1e4, 1e4}, {5e-4, 5e-4, 5e-4}), 7), Each(100U));
}

TEST(Bisection, SharesAreOfWeightNotOfPoints) {
  Points points = cloud(3000, {}, {1, 1, 1});
  std::uint64_t total = 0;
  for (WeightedPoint& point : points) total += point.weight = point.position.z < 0.2 ? 10 : 1;
  EXPECT_THAT(loads(points, 5), Each(AllOf(Ge(total / 5 - 10), Le(total / 5 + 10))));
}

TEST(Bisection, ALongBedIsCutAcrossItsLengthInSpiteOfStrayPoints) {
  Points points = cloud(1000, {}, {1, 20, 1});
  points.insert(points.end(), {{{1e6, 0, 0}}, {{-1e6, 0, 0}}, {{0, 0, -1e9}}});
  const Cuts cuts = bisect_alone(points, 4);
  for (const Cut& cut : cuts.cuts()) EXPECT_EQ(cut.axis, 1);
}

TEST(Bisection, ACubeOnEightRanksIsCutIntoOctants) {
  const Cuts cuts = bisect_alone(lattice(6, 6, 6, {1, 1, 1}), 8);
  EXPECT_EQ(cuts.box(0).high, (Vec3d{2.5, 2.5, 2.5}));
  EXPECT_EQ(cuts.box(7).low, (Vec3d{2.5, 2.5, 2.5}));
}

TEST(Bisection, AnAxisWhoseTiesSpoilTheBalanceIsPassedOver) {
  EXPECT_THAT(loads(lattice(3, 10, 10, {100, 1, 1}), 2), ElementsAre(150, 150));
}

TEST(Bisection, NeighbouringDoublesAreParted) {
  const Points points{{{1, 0, 0}}, {{std::nextafter(1.0, 2.0), 0, 0}}};
  EXPECT_THAT(loads(points, 2), ElementsAre(1, 1));
}

TEST(Bisection, FewerPointsThanRanksGetARankEach) {
  EXPECT_THAT(loads(cloud(3, {}, {1, 1, 1}), 7), Each(Le(1U)));
}

TEST(Bisection, IdenticalPointsStayTogether) {
  EXPECT_THAT(loads(Points(10, {{1, 2, 3}}), 3), testing::UnorderedElementsAre(0, 0, 10));
}

TEST(Bisection, CutsAreFiniteWithoutPointsOrWeight) {
  for (const Points& points : {Points{}, Points(4, {{1, 2, 3}, 0})}) {
    const Cuts cuts = bisect_alone(points, 5);
    EXPECT_EQ(cuts.ranks(), 5);
    for (const Cut& cut : cuts.cuts()) EXPECT_TRUE(std::isfinite(cut.position));
  }
}

TEST(Bisection, SumsGrowWithTheDepthOfTheTreeNotItsWidth) {
  int sums = 0;
  Device device;
  bisect(device, {device, cloud(640, {}, {1, 1, 1})}, 64,
         [&](std::span<std::uint64_t>) { ++sums; });
  EXPECT_EQ(sums, 6 * 17);
}

}  // namespace
}  // namespace scree
