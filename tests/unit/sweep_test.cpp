// The grid of a sweep, the cells of its table, and the thinning of curves.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "kernels/failure.hpp"
#include "src/report/curve.hpp"
#include "src/sweep/grid.hpp"
#include "src/sweep/table.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> varied_values(const std::string& text) {
  return parse_varied_key("key=" + text).values;
}

TEST(Vary, SplitsOnlyAtCommasOutsideBracketsAndQuotes) {
  EXPECT_THAT(varied_values("1, 2 ,3"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(varied_values("[0, [1, 2]],max(a, b)"), ElementsAre("[0, [1, 2]]", "max(a, b)"));
  EXPECT_THAT(varied_values("{ a = \"},\", b = 1 },t == 1"),
              ElementsAre("{ a = \"},\", b = 1 }", "t == 1"));
  EXPECT_THAT(varied_values(R"("a\",b",'c,\',d)"), ElementsAre(R"("a\",b")", R"('c,\')", "d"));
  EXPECT_THAT(varied_values("Ann's.csv,Bo's.csv"), ElementsAre("Ann's.csv", "Bo's.csv"));
}

TEST(Vary, NamesWhatIsUnbalancedOrEmpty) {
  for (const auto& mistake : {std::pair{"[1,2", "a ] is missing"},
                              {"(1],2", "a ] closes no bracket"},
                              {"1,\"2", "a quote is not closed"},
                              {"1,,2", "value 2 is empty"},
                              {"1,", "value 2 is empty"},
                              {"", "value 1 is empty"}}) {
    EXPECT_THAT([&] { varied_values(mistake.first); },
                ThrowsMessage<InputError>(HasSubstr(mistake.second)));
  }
}

TEST(CaseGrid, TheLastKeyChangesFastest) {
  const CaseGrid grid({{"a", {"1", "2"}}, {"b", {"x", "y", "z"}}});
  EXPECT_EQ(grid.size(), 6);
  EXPECT_THAT(grid.settings_of(2), ElementsAre("a=1", "b=y"));
  EXPECT_THAT(grid.settings_of(4), ElementsAre("a=2", "b=x"));
}

TEST(CaseGrid, RefusesAKeyThatUndoesAnEarlierOne) {
  const auto size_of = [](const char* first, const char* second) {
    return CaseGrid({{first, {"1"}}, {second, {"1", "2"}}}).size();
  };
  EXPECT_THROW(size_of("body.\"a\".force[2]", "body.a.force.2"), InputError);
  EXPECT_THROW(size_of("body.a.force[2]", "body.a.force"), InputError);
  EXPECT_EQ(size_of("body.a.force", "body.a.force[2]"), 2);
  EXPECT_EQ(size_of("parameters.pulling", "parameters.pull"), 2);
}

TEST(CaseGrid, RefusesTooManyCases) {
  const std::vector<std::string> values(101, "1");
  EXPECT_THROW(CaseGrid({{"a", values}, {"b", values}}), InputError);
}

TEST(TextCell, IsNeverAFormula) {
  EXPECT_EQ(text_cell("-1e-3"), "-1e-3");
  EXPECT_EQ(text_cell("-1+a"), "'-1+a");
  EXPECT_EQ(text_cell("-inf"), "'-inf");
  EXPECT_EQ(text_cell("=a(\"b\")"), "\"'=a(\"\"b\"\")\"");
  EXPECT_EQ(text_cell("a;=b"), "\"a;=b\"");
}

TEST(CurveThinner, KeepsTheEndsAndTheExtremesInOrder) {
  std::mt19937 random(1);
  for (const int rows : {1, 2, 41, 42, 43, 1000, 4097}) {
    CurveThinner thinner(42);
    std::vector<double> values(rows);
    for (int row = 0; row < rows; ++row) {
      values[row] = static_cast<double>(random());
      thinner.add({static_cast<double>(row), values[row]});
    }
    const Curve curve = thinner.curve();
    EXPECT_LE(curve.size(), 42U);
    EXPECT_TRUE(std::ranges::is_sorted(curve, {}, &CurvePoint::time));
    EXPECT_EQ(curve.front().time, 0);
    EXPECT_EQ(curve.back().time, rows - 1);
    for (const CurvePoint& point : curve) EXPECT_EQ(point.value, values[std::lround(point.time)]);
    const auto [low, high] = std::ranges::minmax(curve, {}, &CurvePoint::value);
    EXPECT_EQ(low.value, std::ranges::min(values));
    EXPECT_EQ(high.value, std::ranges::max(values));
  }
}

}  // namespace
}  // namespace scree
