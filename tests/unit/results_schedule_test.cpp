#include <gtest/gtest.h>

#include <vector>

#include "src/results/csv.hpp"
#include "src/results/schedule.hpp"

namespace scree {
namespace {

using Steps = std::vector<std::uint64_t>;

StepReport after(std::uint64_t steps, double length) {
  const auto count = static_cast<double>(steps);
  return {
      .step = steps, .time = count * length, .time_before = (count - 1) * length, .length = length};
}

/// Of a millisecond each.
Steps due_steps(const Schedule& schedule, std::uint64_t first, std::uint64_t last) {
  Steps due;
  for (std::uint64_t step = first; step <= last; ++step) {
    if (schedule.is_due(after(step, 0.001), step == last)) due.push_back(step);
  }
  return due;
}

TEST(Schedule, AnIntervalBetweenStepsDoesNotDrift) {
  const Schedule schedule(0.0025);
  EXPECT_EQ(due_steps(schedule, 0, 11), (Steps{0, 3, 5, 8, 10, 11}));
  EXPECT_EQ(due_steps(schedule, 1'000'000'000, 1'000'000'006),
            (Steps{1'000'000'000, 1'000'000'003, 1'000'000'005, 1'000'000'006}));
}

TEST(Schedule, RoundingNeverDelaysAMultipleOfTheStep) {
  for (int every = 1; every <= 100; ++every) {
    const Schedule schedule(every / 1e4);
    for (int step = 0; step < 5000; ++step) {
      ASSERT_EQ(schedule.is_due(after(step, 1e-4), false), step % every == 0)
          << step << " at every " << every;
    }
  }
}

TEST(Schedule, ZeroIsNeverDueAndATinyIntervalAlways) {
  EXPECT_EQ(due_steps(Schedule(0), 0, 3), Steps{});
  EXPECT_EQ(due_steps(Schedule(1e-320), 0, 3), (Steps{0, 1, 2, 3}));
}

TEST(ResultNumbers, TimesAreThoseThatAPersonWouldWrite) {
  for (int step = 0; step < 5000; ++step) ASSERT_EQ(tidy_time(step * 0.001), step / 1000.0);
}

TEST(ResultNumbers, StateHasTheShortestDigitsThatReadBack) {
  std::string row = "7";
  end_row(row, 0.1, 0.1 + 0.2, Vec3d{1, -2.2250738585072014e-308, 1e22});
  EXPECT_EQ(row, "7,0.1,0.30000000000000004,1,-2.2250738585072014e-308,1e+22\n");
}

}  // namespace
}  // namespace scree
