// The arithmetic on which equal bits rest, and the law of a single contact.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "kernels/math/exact_sum.hpp"
#include "kernels/math/sine.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {
namespace {

ExactSum sum_of(const std::vector<double>& terms) {
  ExactSum sum;
  for (const double term : terms) sum = combine(sum, ExactSum(term));
  return sum;
}

TEST(ExactSum, HasTheSameBitsInAnyOrderAndGrouping) {
  std::mt19937_64 bits(1);
  std::vector<double> terms(1000);
  long double total = 0;
  for (double& term : terms) {
    term = std::exp(std::uniform_real_distribution(-100.0, 100.0)(bits));
    total += term;
  }
  const double first = sum_of(terms).value();
  EXPECT_NEAR(first / static_cast<double>(total), 1, 1e-15);
  for (int split = 0; split <= 1000; split += 50) {
    std::shuffle(terms.begin(), terms.end(), bits);
    const auto middle = terms.begin() + split;
    EXPECT_EQ(combine(sum_of({middle, terms.end()}), sum_of({terms.begin(), middle})).value(),
              first);
  }
}

TEST(ExactSum, KeepsTermsThatPlainAdditionLoses) {
  std::vector<double> terms(1025, 0x1p-60);
  terms[0] = 1;
  EXPECT_EQ(sum_of(terms).value(), 1 + 0x1p-50);
}

TEST(ExactSum, OfOneTermIsThatTerm) {
  for (const double term : {0.0, 5e-324, 1e-300, 0.1, 1.0, 0x1p28, 1.7e308}) {
    EXPECT_EQ(ExactSum(term).value(), term);
  }
}

TEST(Sine, AgreesWithTheCLibraryInEveryQuadrant) {
  std::mt19937_64 bits(2);
  for (const double most : {1e-8, 1.0, 10.0, 1e3, 1e6}) {
    long double worst = 0;
    for (int i = 0; i < 2000; ++i) {
      const double angle = std::uniform_real_distribution(-most, most)(bits);
      const SineCosine ours = sine_cosine(angle);
      worst =
          std::max({worst, std::abs(ours.sine - sinl(angle)), std::abs(ours.cosine - cosl(angle))});
    }
    EXPECT_LT(worst, 3e-16 * min(most, 1.0) + 1e-16) << "up to " << most;
  }
}

constexpr float mu = 0.5F;
const Vec3f normal{0.6F, 0, 0.8F};
const Vec3f tangent{0.48F, 0.8F, -0.36F};

struct Impulse {
  float normal;
  float tangent;
};

/// With no velocity to answer, a sweep only projects.
template <FrictionModel model>
Impulse projected(const Impulse& trial, float tangent_ratio = 1) {
  const Vec3f result = improved<model>(Constraint<float>{normal, {}, 1, mu},
                                       normal * trial.normal + tangent * trial.tangent, Vec3f{},
                                       Sweep{.tangent_ratio = tangent_ratio})
                           .whole;
  EXPECT_NEAR(dot(result, cross(normal, tangent)), 0, 1e-6);
  return {dot(result, normal), dot(result, tangent)};
}

void expect_near(const Impulse& actual, const Impulse& expected, float tolerance = 1e-6F) {
  EXPECT_NEAR(actual.normal, expected.normal, tolerance);
  EXPECT_NEAR(actual.tangent, expected.tangent, tolerance);
}

TEST(ContactLaw, CoulombClampsTheNormalImpulseAndThenTheTangentToItsDisc) {
  using enum FrictionModel;
  expect_near(projected<coulomb>({2, 0.9F}), {2, 0.9F});
  expect_near(projected<coulomb>({2, -3}), {2, -2 * mu});
  expect_near(projected<coulomb>({-0.1F, 3}), {0, 0});
  expect_near(projected<coulomb>({0, 0}), {0, 0});
}

TEST(ContactLaw, WithoutFrictionOnlyAPushRemains) {
  expect_near(projected<FrictionModel::none>({2, 0.5F}), {2, 0});
  expect_near(projected<FrictionModel::none>({-2, 0.5F}), {0, 0});
}

/// By a search along the edge, in the metric that weighs each direction by one over its step.
Impulse nearest_in_cone(const Impulse& trial, double tangent_ratio) {
  if (trial.tangent <= mu * trial.normal) return trial;
  double best = 0;
  const auto cost = [&](double n) {
    return square(n - trial.normal) + square(mu * n - trial.tangent) / tangent_ratio;
  };
  for (int i = 0; i < 6000; ++i) best = cost(i * 1e-3) < cost(best) ? i * 1e-3 : best;
  return {static_cast<float>(best), static_cast<float>(mu * best)};
}

TEST(ContactLaw, RelaxedFrictionTakesTheNearestPointOfTheCone) {
  std::mt19937 bits(3);
  std::uniform_real_distribution<float> number(-2, 2);
  for (const float tangent_ratio : {1.0F, 1 / 3.5F}) {
    for (int i = 0; i < 100; ++i) {
      const Impulse trial{number(bits), std::abs(number(bits))};
      expect_near(projected<FrictionModel::relaxed>(trial, tangent_ratio),
                  nearest_in_cone(trial, tangent_ratio), 1e-3F);
    }
  }
}

}  // namespace
}  // namespace scree
