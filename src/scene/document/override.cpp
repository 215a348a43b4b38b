// Applies `--set KEY=VALUE` to a document.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "kernels/failure.hpp"
#include "src/scene/document/value.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

std::optional<Value> parse_value(std::string_view text) {
  try {
    Value document = parse_document(fmt::format("value = {}", text), "");
    if (document.items.size() == 1) return std::move(document.items.front());
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Parses the text as TOML if it can, and otherwise takes it as a string, since shells strip the
/// quotes from words and formulas.
Value read_value(std::string_view text, const std::string& place) {
  if (text.empty()) throw InputError(place, "the value is missing; write KEY=VALUE");
  std::optional<Value> value = parse_value(text);
  if (value && !value->is<Value::Date>()) return std::move(*value);
  if (text.find_first_of("[{\"'") == 0) {
    throw InputError(place,
                     "the value is not valid TOML; write a list as [0, \"2 * a\", 1] and a table "
                     "as { type = \"plane\" }, and quote the whole option for the shell");
  }
  return {std::string(text)};
}

/// `a."b c"[2]` gives a, b c, 2. No key of a scene holds a dot, so quotes need no more care.
Words split_key(std::string_view key, const std::string& place) {
  Words parts;
  for (std::size_t start = 0; start <= key.size();) {
    const std::size_t end = std::min(key.find_first_of(".[", start), key.size());
    std::string_view part = trimmed(key.substr(start, end - start));
    if (start > 0 && key[start - 1] == '[' && part.ends_with(']')) part.remove_suffix(1);
    if (part.size() >= 2 && part.find_first_of("\"'") == 0 && part.back() == part.front()) {
      part = part.substr(1, part.size() - 2);
    }
    if (part.empty()) throw InputError(place, "the key is incomplete; write one such as time.end");
    parts.push_back(part);
    start = end + 1;
  }
  if (parts.size() > limits::nesting) {
    throw InputError(place, fmt::format("keys may nest at most {} deep", limits::nesting));
  }
  return parts;
}

Value& item_of(Value& list, std::string_view part, const std::string& place) {
  std::size_t index = 0;
  const char* end = part.data() + part.size();
  const std::from_chars_result result = std::from_chars(part.data(), end, index);
  if (result.ec != std::errc{} || result.ptr != end || index >= list.items.size()) {
    throw InputError(place, fmt::format("{} is not an index of this list, whose {} items count "
                                        "from 0",
                                        cite(part), list.items.size()));
  }
  return *std::next(list.items.begin(), static_cast<std::ptrdiff_t>(index));
}

Value& enter(Value& parent, std::string_view part, const std::string& place) {
  if (parent.is<Value::List>()) return item_of(parent, part, place);
  if (!parent.is<Value::Table>()) {
    throw InputError(place, fmt::format("{} is a single value, so it has no key {}",
                                        cite(parent.key), cite(part)));
  }
  Value* existing = parent.find(part);
  return existing != nullptr ? *existing : parent.set(part, {.place = place});
}

}  // namespace

void apply_override(Value& document, const std::string& assignment) {
  const std::string place = "--set " + excerpt(assignment);
  const std::string_view text = assignment;
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(place, "write KEY=VALUE, such as time.end=0.5");
  }
  if (!parse_value(write_string(text))) {
    throw InputError(place, "the option is too long, or is not valid UTF-8");
  }
  Value value = read_value(trimmed(text.substr(equals + 1)), place);
  value.locate(place);

  Value* target = &document;
  for (const std::string_view part : split_key(text.substr(0, equals), place)) {
    target = &enter(*target, part, place);
  }
  value.key = target->key;
  *target = std::move(value);
}

}  // namespace scree
