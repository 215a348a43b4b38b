#include "kernels/math/exponential.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

TEST(Exponential, AgreesWithTheCLibrary) {
  for (int i = -1000; i <= 1000; ++i) {
    const double x = 0.0371 * i;
    EXPECT_NEAR(exponential(x) / std::exp(x), 1, 1e-13) << x;
    EXPECT_NEAR(log_of_one_plus(std::exp(x)) / std::log1p(std::exp(x)), 1, 1e-15) << x;
    EXPECT_NEAR(log_of_one_plus(0.000999 * i), std::log1p(0.000999 * i), 1e-14) << i;
  }
}

}  // namespace
}  // namespace scree
