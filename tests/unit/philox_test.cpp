#include "src/setup/philox.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

// C++26 requires this of the ten thousandth number of std::philox4x64, with its default seed.
TEST(Philox, GivesTheNumberThatTheStandardRequires) {
  EXPECT_EQ(philox({2499, 0, 0, 0}, {20111115, 0})[3], 3409172418970261260U);
}

}  // namespace
}  // namespace scree
