#include "src/scene/document/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"

namespace scree {
namespace {

bool contains(const Words& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

[[noreturn]] void refuse_key(const Field& table, const Value& item, const Words& keys) {
  const std::string where = table.path().empty() ? "at the top of the scene" : "in " + table.path();
  throw InputError(item.place, fmt::format("unknown key {} {}; {}", cite(item.key), where,
                                           suggest(item.key, keys, "keys")));
}

/// Every non-ASCII character counts as a letter, except in two blocks of controls, spaces and
/// symbols: U+0080 to U+00BF (but µ is allowed), and U+2000 to U+2FFF.
bool starts_with_name_character(std::string_view text) {
  const auto byte = static_cast<unsigned char>(text.front());
  if (byte >= 0x80) return text.starts_with("µ") || (byte != 0xC2 && byte != 0xE2);
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || byte == '-' || byte == ' ';
}

bool is_valid_name(std::string_view name) {
  if (name.empty() || name.size() > limits::name_bytes) return false;
  if (name.front() == '-' || trimmed(name) != name) return false;
  for (; !name.empty(); name.remove_prefix(1)) {
    if (!starts_with_name_character(name)) return false;
  }
  return true;
}

}  // namespace

void require_name(std::string_view name, const std::string& place) {
  if (is_valid_name(name)) return;
  throw InputError(place,
                   fmt::format("{} cannot be a name: use up to {} bytes of letters, digits, _, "
                               "- and inner spaces, and do not begin with -",
                               cite(name), limits::name_bytes));
}

Table::Table(const Field& field, const Words& keys) : field_(field) {
  if (!field.value().is<Value::Table>()) field.refuse_type("a table");
  for (Value& item : field.value().items) {
    if (!contains(keys, item.key)) refuse_key(field, item, keys);
  }
}

Field Table::type_of(const Field& field, std::string_view example) {
  if (!field.value().is<Value::Table>()) {
    field.refuse_type(fmt::format("a table such as {}", example));
  }
  if (Value* type = field.value().find("type")) return field.entry(*type);
  for (const Value& item : field.value().items) {
    if (nearest_word(item.key, {"type"})) refuse_key(field, item, {"type"});
  }
  field.refuse(fmt::format("needs \"type\", as in {}", example));
}

std::vector<Field> Table::entries_of(const Field& field, std::size_t most) {
  if (!field.value().is<Value::Table>()) field.refuse_type("a table");
  std::vector<Field> entries;
  for (Value& item : field.value().items) {
    entries.push_back(field.entry(item));
    if (entries.size() > most) {
      entries.back().refuse(fmt::format("is one too many: the limit is {}", most));
    }
  }
  return entries;
}

std::vector<Field> Table::named_entries_of(const Field& field, std::size_t most) {
  const std::string header = fmt::format("[{}.NAME]", field.path());
  if (!field.value().is<Value::Table>()) field.refuse_type("tables headed " + header);
  std::vector<Field> entries = entries_of(field, most);
  for (const Field& entry : entries) {
    require_name(entry.key(), entry.place());
    if (!entry.value().is<Value::Table>()) {
      entry.refuse(fmt::format("is not in a table with a name; put it under {}", header));
    }
  }
  return entries;
}

Table Table::in(const Scope& scope) const {
  Table other = *this;
  other.field_ = Field(field_.value(), field_.path(), scope);
  return other;
}

std::optional<Field> Table::find(std::string_view key) const {
  Value* item = field_.value().find(key);
  if (item == nullptr) return std::nullopt;
  return field_.entry(*item);
}

Field Table::require(std::string_view key, std::string_view hint) const {
  const std::optional<Field> found = find(key);
  if (!found) field_.refuse(fmt::format("needs \"{}\": {}", key, hint));
  return *found;
}

void Table::refuse_keys(const Words& keys, std::string_view reason) const {
  for (const std::string_view key : keys) {
    if (const auto field = find(key)) field->refuse(reason);
  }
}

Field Table::get(std::string_view key, Value fallback) const {
  if (const std::optional<Field> found = find(key)) return *found;
  fallback.locate(field_.place());
  fallback.is_default = true;
  if (!field_.scope().keeps_defaults) {
    fallback.key = key;
    return field_.entry(field_.scope().all->temporary_defaults.emplace_back(std::move(fallback)));
  }
  return field_.entry(field_.value().set(key, std::move(fallback)));
}

}  // namespace scree
