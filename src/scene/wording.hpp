// Pieces of error messages: what the user wrote, and what they may have meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/failure.hpp"

namespace scree {

using Words = std::vector<std::string_view>;

bool is_utf8(std::string_view text);

/// `text` on one line, cut short if it is long, and with U+FFFD for what is not UTF-8.
std::string excerpt(std::string_view text);

/// The excerpt in double quotes. A remark follows if the text is not UTF-8.
std::string cite(std::string_view text);

/// The candidate of which `word` is most likely a misspelling, if it is close to any.
std::optional<std::string_view> nearest_word(std::string_view word, const Words& candidates);

/// `did you mean "x"?`, or else `the <plural> are x, y, z`.
std::string suggest(std::string_view word, const Words& candidates, std::string_view plural);

/// The same error, with `more` at the end of its message.
inline InputError with_more(const InputError& error, const std::string& more) {
  const std::string message = error.what();
  const std::size_t colon = message.find(": ");
  return {message.substr(0, colon), message.substr(colon + 2) + more};
}

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// `text` without spaces and tabs at its ends.
std::string_view trimmed(std::string_view text);

}  // namespace scree
