// The search of a calibration, on formulas; and the angle of repose, on heaps that are carved.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "src/sweep/calibration/search.hpp"
#include "src/sweep/measures/repose.hpp"

namespace scree {
namespace {

using Misses = std::function<std::vector<double>(const TrialPoint&)>;

TrialPoint best_after(int rounds, int keys, const Misses& misses_at) {
  std::vector<Trial> trials;
  for (int round = 0; round < rounds; ++round) {
    for (const TrialPoint& point : next_round(trials, keys, default_round_size(keys))) {
      for (const double share : point) EXPECT_NEAR(share, 0.5, 0.5 + 1e-12);
      trials.push_back({point, misses_at(point)});
    }
  }
  const auto total = [](const Trial& trial) {
    double sum = trial.misses.empty() ? infinity : 0;
    for (const double miss : trial.misses) sum += miss * miss;
    return sum;
  };
  return std::ranges::min(trials, {}, total).point;
}

TEST(CalibrationSearch, FindsTheRootOfACurveThatLevelsOff) {
  for (const double root : {0.02, 0.1, 0.37, 0.5, 0.8, 0.99}) {
    const auto misses = [&](const TrialPoint& at) {
      return std::vector{std::exp(-4 * root) - std::exp(-4 * at[0])};
    };
    EXPECT_NEAR(best_after(5, 1, misses)[0], root, 1e-3);
  }
}

TEST(CalibrationSearch, FitsKeysThatActTogether) {
  const auto model = [](const TrialPoint& at) {
    return std::vector{std::tanh(at[0] + at[1] * at[2]), std::sqrt(0.1 + at[1]) / (1 + at[0]),
                       std::exp(at[2] - at[0])};
  };
  const TrialPoint hidden{0.2, 0.85, 0.6};
  const TrialPoint found = best_after(5, 3, [&](const TrialPoint& at) {
    std::vector<double> misses = model(at);
    for (int i = 0; i < 3; ++i) misses[i] -= model(hidden)[i];
    return misses;
  });
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(found[i], hidden[i], 1e-3);
}

TEST(CalibrationSearch, EndsOnTheBoundThatIsNearestToATargetBeyondIt) {
  EXPECT_NEAR(best_after(3, 1, [](const TrialPoint& at) { return std::vector{at[0] - 2}; })[0], 1,
              1e-6);
}

TEST(CalibrationSearch, GoesOnWhereTrialsFail) {
  const auto misses = [](const TrialPoint& at) {
    return at[0] > 0.5 ? std::vector<double>{} : std::vector{at[0] * at[0] - 0.09};
  };
  EXPECT_NEAR(best_after(5, 1, misses)[0], 0.3, 1e-3);
}

TEST(CalibrationSearch, IsNotLedFurtherOffThanTheScatter) {
  constexpr double scatter = 0.03;
  constexpr int searches = 50;
  std::mt19937 random(1);
  std::normal_distribution noise(0.0, scatter);
  double variance = 0;
  for (int i = 0; i < searches; ++i) {
    const double root = (i + 0.5) / searches;
    const auto misses = [&](const TrialPoint& at) {
      return std::vector{at[0] - root + noise(random)};
    };
    variance += square(best_after(5, 1, misses)[0] - root) / searches;
  }
  EXPECT_LT(std::sqrt(variance), scatter);
}

/// Random centres, as many as a bed of unit diameters has, under `height` in a square of side 50.
std::vector<Grain> heap_under(const std::function<double(double, double)>& height) {
  std::mt19937 random(2);
  std::uniform_real_distribution across(-25.0, 25.0);
  std::vector<Grain> grains;
  for (int i = 0; i < 140'000; ++i) {
    Grain grain;
    grain.position = {across(random), across(random), across(random) + 25};
    grain.radius = 0.5;
    if (grain.position.z < height(grain.position.x, grain.position.y)) grains.push_back(grain);
  }
  return grains;
}

TEST(AngleOfRepose, IsTheSlopeOfEachFormOfHeap) {
  for (const double degrees : {20.0, 35.0}) {
    const double slope = std::tan(degrees * pi / 180);
    const std::vector<std::function<double(double, double)>> forms{
        [&](double x, double y) {
          return 2 + slope * std::max(22 - std::hypot(x - 2, y + 1), 0.0);
        },
        [&](double x, double y) { return 2 + slope * std::min(std::hypot(x, y), 22.0); },
        [&](double x, double) { return 2 + slope * (25 - std::fabs(x)); },
        [&](double, double y) { return 2 + slope * std::fabs(y); },
        [&](double x, double y) { return 2 + slope * (35 + 0.6 * x - 0.8 * y); }};
    for (const auto& form : forms)
      EXPECT_NEAR(angle_of_repose(heap_under(form)).value(), degrees, 1);
  }
}

TEST(AngleOfRepose, IsZeroForALevelBedAndUnknownForAHandful) {
  std::vector<Grain> bed = heap_under([](double, double) { return 4; });
  EXPECT_LT(angle_of_repose(bed).value(), 0.5);
  bed.resize(5);
  EXPECT_FALSE(angle_of_repose(bed));
}

}  // namespace
}  // namespace scree
