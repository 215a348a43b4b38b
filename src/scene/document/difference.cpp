// Compares two scene documents.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "src/scene/document/value.hpp"

namespace scree {
namespace {

using Mismatch = std::optional<std::string>;

/// 2 and 2.0 are the same number.
bool is_same_leaf(const Value& a, const Value& b) {
  const auto* whole = std::get_if<std::int64_t>(&a.content);
  const auto* real = std::get_if<double>(&b.content);
  if (whole != nullptr && real != nullptr) return static_cast<double>(*whole) == *real;
  if (a.is<double>() && b.is<std::int64_t>()) return is_same_leaf(b, a);
  return write_inline(a) == write_inline(b);
}

std::map<std::string_view, const Value*> by_key(const Value& table) {
  std::map<std::string_view, const Value*> entries;
  for (const Value& item : table.items) entries.emplace(item.key, &item);
  return entries;
}

/// Whether the order of a table's entries matters, because it fixes ids or the order of sums.
bool is_ordered(const Value& table) {
  constexpr std::array kinds{"grains", "body",  "joint", "include", "chain",
                             "sink",   "meter", "probe", "bond"};
  const auto is_table = [](const Value& item) { return item.is<Value::Table>(); };
  return std::ranges::count(kinds, table.key) > 0 && std::ranges::all_of(table.items, is_table);
}

Mismatch compare(const Value& then, const Value& now, const std::string& path);

Mismatch compare_tables(const Value& then, const Value& now, const std::string& path) {
  const auto path_of = [&](const Value& item) {
    return path.empty() ? item.key : path + '.' + item.key;
  };
  const auto old_entries = by_key(then);
  const auto new_entries = by_key(now);
  for (const Value& item : now.items) {
    if (!old_entries.contains(item.key)) return path_of(item) + " is new";
  }
  for (const Value& item : then.items) {
    const auto twin = new_entries.find(item.key);
    if (twin == new_entries.end()) return path_of(item) + " is missing";
    if (Mismatch difference = compare(item, *twin->second, path_of(item))) return difference;
  }
  if (is_ordered(now) && !std::ranges::equal(then.items, now.items, {}, &Value::key, &Value::key)) {
    return fmt::format("the {} tables are in another order", path);
  }
  return std::nullopt;
}

Mismatch compare(const Value& then, const Value& now, const std::string& path) {
  if (then.is<Value::Table>() && now.is<Value::Table>()) return compare_tables(then, now, path);
  const auto agree = [&](const Value& a, const Value& b) { return !compare(a, b, path); };
  const bool are_lists = then.is<Value::List>() && now.is<Value::List>();
  if (are_lists ? std::ranges::equal(then.items, now.items, agree) : is_same_leaf(then, now)) {
    return std::nullopt;
  }
  return fmt::format("{} was {}, and is {}", path, write_inline(then), write_inline(now));
}

}  // namespace

Mismatch describe_difference(const Value& then, const Value& now) { return compare(then, now, ""); }

}  // namespace scree
