// The only use of toml++: turns text into a tree of Values.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <vector>

#include "kernels/failure.hpp"
#include "src/scene/document/value.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

std::string place_of(const std::string& file_name, std::size_t line) {
  return fmt::format("{}:{}", file_name, line);
}

/// The position of the last character of the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple(3, quote);
  const bool multiline = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (multiline && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    } else if (!multiline && (text[at] == quote || text[at] == '\n')) {
      return at;
    }
  }
  return text.size();
}

/// toml++ recurses once for each part of a dotted key, so the limit has to hold before it runs.
void limit_nesting(std::string_view text, const std::string& file_name) {
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') at = end_of_string(text, at);
    if (letter == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') --brackets;
    if (letter == '.') ++dots;
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (brackets > limits::nesting || dots >= limits::nesting) {
      const auto line = static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n')) + 1;
      throw InputError(place_of(file_name, line),
                       fmt::format("keys and brackets may nest at most {} deep", limits::nesting));
    }
  }
}

Value convert(const toml::node& node, std::size_t line, const std::string& file_name);

std::list<Value> convert_entries(const toml::table& table, const std::string& file_name) {
  // toml++ sorts a table by key, but ids and groups follow the order of the file.
  std::vector<const toml::key*> keys;
  for (const auto& entry : table) keys.push_back(&entry.first);
  std::ranges::stable_sort(keys, [](const toml::key* a, const toml::key* b) {
    return a->source().begin < b->source().begin;
  });
  std::list<Value> entries;
  for (const toml::key* key : keys) {
    entries.push_back(convert(*table.get(key->str()), key->source().begin.line, file_name));
    entries.back().key = key->str();
  }
  return entries;
}

Value convert(const toml::node& node, std::size_t line, const std::string& file_name) {
  Value value{.content = Value::Date{}, .place = place_of(file_name, line)};
  if (const auto* table = node.as_table()) {
    value.content = Value::Table{};
    value.items = convert_entries(*table, file_name);
  } else if (const auto* list = node.as_array()) {
    value.content = Value::List{};
    for (const toml::node& item : *list) {
      value.items.push_back(convert(item, item.source().begin.line, file_name));
    }
  } else if (const auto* boolean = node.as_boolean()) {
    value.content = boolean->get();
  } else if (const auto* integer = node.as_integer()) {
    value.content = integer->get();
  } else if (const auto* real = node.as_floating_point()) {
    value.content = real->get();
  } else if (const auto* text = node.as_string()) {
    value.content = text->get();
  }
  return value;
}

std::string_view line_of(std::string_view text, std::size_t line) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  return trimmed(text.substr(0, text.find_first_of("\r\n")));
}

/// Guesses which of TOML's rules a line that does not parse has broken, and returns a hint.
std::string_view hint_for(std::string_view line) {
  const std::size_t equals = line.find('=');
  const auto is_unusual = [](unsigned char byte) { return byte >= 0x80 || byte == ' '; };
  if (line.starts_with('[') && std::ranges::any_of(line.substr(0, line.find(']')), is_unusual)) {
    return R"( (a name with spaces or accents goes in quotes: [body."left wall"]))";
  }
  if (equals == std::string_view::npos) return "";
  if (line.find('\\') != std::string_view::npos) return " (write paths with /)";
  return " (words and formulas go in quotes; numbers look like 0.5)";
}

}  // namespace

Value parse_document(std::string_view text, const std::string& file_name, std::size_t most_bytes) {
  if (text.size() > most_bytes) {
    throw InputError(
        file_name,
        fmt::format("a scene may have at most {} bytes; grains belong in a CSV file", most_bytes));
  }
  limit_nesting(text, file_name);
  try {
    return {.items = convert_entries(toml::parse(text), file_name), .place = file_name};
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    if (error.description().find("utf-8") != std::string_view::npos)
      throw InputError(place_of(file_name, line), "the file is not UTF-8; save it as UTF-8");
    const std::string_view written = line_of(text, line);
    throw InputError(place_of(file_name, line),
                     fmt::format("`{}` is not valid TOML: {}{}", excerpt(written),
                                 error.description(), hint_for(written)));
  }
}

}  // namespace scree
