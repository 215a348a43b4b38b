// A counter-based random number generator, so that any rank can draw the numbers of any grain.
#pragma once

#include <array>
#include <cstdint>

namespace scree {

using PhiloxWords = std::array<std::uint64_t, 4>;

/// Philox4x64-10, of Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3".
inline PhiloxWords philox(PhiloxWords words, std::array<std::uint64_t, 2> key) {
  __extension__ using Wide = unsigned __int128;
  const auto high = [](Wide product) { return static_cast<std::uint64_t>(product >> 64U); };
  for (int round = 0; round < 10; ++round) {
    const Wide first = Wide{0xD2E7470EE14C6C93} * words[0];
    const Wide second = Wide{0xCA5A826395121157} * words[2];
    words = {high(second) ^ words[1] ^ key[0], static_cast<std::uint64_t>(second),
             high(first) ^ words[3] ^ key[1], static_cast<std::uint64_t>(first)};
    key = {key[0] + 0x9E3779B97F4A7C15, key[1] + 0xBB67AE8584CAA73B};
  }
  return words;
}

}  // namespace scree
