// Loops, scans and sorts, against the standard library's.
#include "kernels/device/primitives.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

using Numbers = std::vector<Index>;

Numbers random_below(Index bound, Index count) {
  std::mt19937 bits(count);
  Numbers numbers(count);
  for (Index& number : numbers) number = bits() % bound;
  return numbers;
}

Numbers counting(Index count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Calls `test(device, count)` with counts both too small and large enough to share among threads.
template <class Test>
void on_every_device(const Test& test) {
  for (const Backend backend : {Backend::cpu, Backend::gpu_schedule}) {
    for (const int threads : {1, 3}) {
      Device device(backend, threads);
      for (const Index count : {0, 1, 2, 100, 10'007}) test(device, count);
    }
  }
}

TEST(Primitives, GatherTakesEachElementFromItsPosition) {
  on_every_device([](Device& device, Index count) {
    const Numbers values = random_below(1000, count);
    Numbers backwards = counting(count);
    std::reverse(backwards.begin(), backwards.end());
    EXPECT_EQ(gathered(device, Array(device, values), Array(device, backwards)).download(),
              Numbers(values.rbegin(), values.rend()));
  });
}

TEST(Primitives, OffsetsAreTheSumsOfTheCountsBefore) {
  on_every_device([](Device& device, Index count) {
    Numbers numbers = random_below(9, count + 1);
    Array<Index> array(device, numbers);
    std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), Index{0});
    EXPECT_EQ(counts_to_offsets(device, array), numbers.back());
    EXPECT_EQ(array.download(), numbers);
  });
}

TEST(Primitives, SortKeepsTheOrderOfEqualKeys) {
  on_every_device([](Device& device, Index count) {
    for (const int key_bits : {5, 21, 40, 64}) {
      std::mt19937_64 bits(1);
      std::vector<std::uint64_t> choices(50);
      for (std::uint64_t& choice : choices) choice = bits() >> (64 - key_bits);
      std::vector<std::uint64_t> keys;
      for (const Index choice : random_below(50, count)) keys.push_back(choices[choice]);

      Numbers order = counting(count);
      Array<std::uint64_t> sorted_keys(device, keys);
      Array<Index> sorted_values(device, order);
      sort_by_key(device, sorted_keys, sorted_values, key_bits);
      std::stable_sort(order.begin(), order.end(),
                       [&](Index a, Index b) { return keys[a] < keys[b]; });
      std::sort(keys.begin(), keys.end());
      EXPECT_EQ(sorted_keys.download(), keys);
      EXPECT_EQ(sorted_values.download(), order);
    }
  });
}

TEST(Primitives, HistogramCountsEachValue) {
  on_every_device([](Device& device, Index count) {
    const Numbers values = random_below(7, count);
    std::vector<std::uint64_t> expected(9);
    for (const Index value : values) ++expected[value];
    EXPECT_EQ(histogram(device, Array(device, values), 9), expected);
  });
}

TEST(Primitives, FlagsInARangeAreListedInOrder) {
  on_every_device([](Device& device, Index count) {
    const Numbers flags = random_below(5, count);
    Numbers expected = counting(count);
    std::erase_if(expected, [&](Index i) { return flags[i] < 2 || flags[i] > 3; });
    Array<Index> found;
    select(device, Flags(device, {flags.begin(), flags.end()}), found, 2, 3);
    EXPECT_EQ(found.download(), expected);
  });
}

TEST(Primitives, AnArrayKeepsItsElementsAndItsMemoryAsItIsResized) {
  on_every_device([](Device& device, Index count) {
    Array<Index> array(device, counting(count));
    grow(device, array, 2 * count, Index{7});
    Numbers expected = counting(count);
    expected.resize(2 * count, 7);
    EXPECT_EQ(array.download(), expected);
    const std::uint64_t allocations = device.allocations();
    array.resize(device, count / 2);
    EXPECT_EQ(array.download(), counting(count / 2));
    array.reset(device, 2 * count);
    EXPECT_EQ(device.allocations(), allocations);
  });
}

}  // namespace
}  // namespace scree
