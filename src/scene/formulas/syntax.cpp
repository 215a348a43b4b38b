#include "src/scene/formulas/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/limits.hpp"

namespace scree {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_in_word(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }

/// Takes the `e` of 1e-3 too, which would otherwise pass for a name.
std::size_t end_of_number(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_digit(text[at]) || text[at] == '.')) ++at;
  const bool has_exponent =
      at + 1 < text.size() && (text[at] == 'e' || text[at] == 'E') && !is_letter(text[at + 1]);
  return has_exponent ? at + 1 : at;
}

std::size_t end_of_name(std::string_view text, std::size_t at) {
  const std::string_view prefix = series_prefix_of(text.substr(at));
  if (!prefix.empty()) {
    const std::size_t before_column = text.find('.', at + prefix.size());
    if (before_column != std::string_view::npos) at = before_column;
  }
  while (at < text.size() && (is_in_word(text[at]) || text[at] == '.')) ++at;
  return at;
}

bool has_assignment(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "==" || pair == "<=" || pair == ">=" || pair == "!=") {
      ++at;
    } else if (text[at] == '=') {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string_view series_prefix_of(std::string_view name) {
  for (const std::string_view prefix : {"body.", "sink.", "probe.", "joint.", "meter.", "bond."}) {
    if (name.starts_with(prefix)) return prefix;
  }
  return {};
}

Words names_in(std::string_view text) {
  Words names;
  for (std::size_t at = 0; at < text.size();) {
    if (is_digit(text[at])) {
      at = end_of_number(text, at);
    } else if (is_in_word(text[at])) {
      names.push_back(text.substr(at, end_of_name(text, at) - at));
      at += names.back().size();
    } else {
      ++at;
    }
  }
  return names;
}

std::optional<std::string> mistake_in_operators(std::string_view text) {
  constexpr std::string_view punctuation = " .,+-*/^()<>=!&|?:";
  if (trimmed(text).empty()) return "it is empty";
  if (has_assignment(text)) return "a formula cannot assign with =; compare with ==, <= or >=";
  if (text.find("**") != std::string_view::npos) return "write a power with ^, not **";
  if (text.find('%') != std::string_view::npos) return "there is no %; write mod(a, b)";
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_in_word(text[at]) && punctuation.find(text[at]) == std::string_view::npos) {
      return fmt::format(
          "{} begins with a character that formulas do not have; the operators are "
          "+ - * / ^ < <= > >= == != && || ?:",
          cite(text.substr(at)));
    }
  }
  return std::nullopt;
}

bool is_parameter_name(std::string_view name) {
  return !name.empty() && name.size() <= limits::name_bytes && is_letter(name.front()) &&
         std::ranges::all_of(name, is_in_word);
}

}  // namespace scree
