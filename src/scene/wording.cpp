#include "src/scene/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <numeric>

namespace scree {
namespace {

constexpr std::size_t longest_excerpt = 80;
constexpr std::size_t longest_listing = 24;

/// With U+FFFD in place of what is not UTF-8.
std::string as_utf8(std::string_view text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The fewest letters to insert, delete, replace or swap with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replaced});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool is_utf8(std::string_view text) { return as_utf8(text) == text; }

std::string excerpt(std::string_view text) {
  std::size_t end = std::min(text.size(), longest_excerpt);
  while (end > 0 && end < text.size() && continues_a_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return as_utf8(shown) + (end < text.size() ? "..." : "");
}

std::string cite(std::string_view text) {
  return fmt::format("\"{}\"{}", excerpt(text),
                     is_utf8(text) ? "" : " (this is not UTF-8; save it as UTF-8)");
}

std::optional<std::string_view> nearest_word(std::string_view word, const Words& candidates) {
  const std::string written = lower_case(word.substr(0, 2 * longest_excerpt));
  // Allow about one edit for each three letters. A word of one letter may differ only in case.
  std::size_t too_far = (written.size() + 1) / 3 + 1;
  std::optional<std::string_view> nearest;
  for (const std::string_view candidate : candidates) {
    const std::size_t distance = edit_distance(written, lower_case(candidate));
    if (distance < too_far) {
      too_far = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view word, const Words& candidates, std::string_view plural) {
  if (const auto nearest = nearest_word(word, candidates)) {
    return fmt::format("did you mean {}?", cite(*nearest));
  }
  if (candidates.empty()) return fmt::format("there are no {}", plural);
  Words shown = candidates;
  if (shown.size() > longest_listing) {
    shown.resize(longest_listing);
    shown.emplace_back("...");
  }
  return fmt::format("the {} are {}", plural, fmt::join(shown, ", "));
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lowered;
}

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace scree
