// Writes a document as TOML, in its own order, which toml++ would not keep.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "src/scene/document/value.hpp"

namespace scree {
namespace {

std::string write_key(const std::string& key) {
  constexpr std::string_view bare =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
  return key.find_first_not_of(bare) == std::string::npos ? key : write_string(key);
}

/// The shortest digits that read back exactly. ".0" is added to a whole number, since a TOML
/// integer has no −0. The `n` in the search matches inf and nan.
std::string write_real(double number) {
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string write_entry(const Value& entry) {
  return fmt::format("{} = {}", write_key(entry.key), write_inline(entry));
}

/// A table of nothing but tables, such as `body`, needs no header of its own.
void write_section(const Value& table, const std::string& header, std::string& text) {
  const auto is_table = [](const Value& item) { return item.is<Value::Table>(); };
  // Assemblies get no defaults, so an empty table such as `motion = {}` matters and must be
  // written.
  const bool must_stay = table.items.empty() && header.starts_with("assembly.");
  if (!must_stay && std::ranges::all_of(table.items, is_table)) {
    for (const Value& item : table.items)
      write_section(item, header + '.' + write_key(item.key), text);
    return;
  }
  text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", header);
  for (const Value& item : table.items) text += write_entry(item) + '\n';
}

}  // namespace

std::string write_inline(const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value.content)) return fmt::to_string(*boolean);
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return fmt::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value.content)) return write_real(*real);
  if (const auto* text = std::get_if<std::string>(&value.content)) return write_string(*text);

  const bool is_table = value.is<Value::Table>();
  std::vector<std::string> items;
  for (const Value& item : value.items) {
    items.push_back(is_table ? write_entry(item) : write_inline(item));
  }
  return is_table ? fmt::format("{{ {} }}", fmt::join(items, ", "))
                  : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string write_string(std::string_view text) {
  std::string written = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7F) {
      written += fmt::format("\\u{:04X}", byte);
      continue;
    }
    if (letter == '"' || letter == '\\') written += '\\';
    written += letter;
  }
  return written + '"';
}

std::string write_document(const Value& document) {
  std::string text;
  for (const Value& item : document.items) {
    if (!item.is<Value::Table>()) text += write_entry(item) + '\n';
  }
  for (const Value& item : document.items) {
    if (item.is<Value::Table>()) write_section(item, write_key(item.key), text);
  }
  return text;
}

}  // namespace scree
