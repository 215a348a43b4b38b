// A TOML document as a tree that remembers its order, and where each value was written.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "kernels/math/vec3.hpp"
#include "src/scene/limits.hpp"

namespace scree {

struct Value {
  struct Table {};
  struct List {};
  struct Date {};
  using Content = std::variant<Table, List, Date, bool, std::int64_t, double, std::string>;

  Content content;
  /// The children of a table or a list. A linked list, so that adding a default keeps references
  /// valid.
  std::list<Value> items;
  std::string key;          ///< its key in the parent table
  std::string place;        ///< "tank.toml:14", or the option that set it
  bool is_default = false;  ///< the user left its key out, and it was filled in

  template <class Kind>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Kind>(content);
  }

  /// Null if this table has no such key.
  Value* find(std::string_view wanted);

  /// Replaces or appends an entry of this table.
  Value& set(std::string_view wanted, Value value);

  void erase(std::string_view unwanted);

  /// Sets the place of this value and of all within it.
  void locate(const std::string& where);
};

Value list_of(std::initializer_list<Value> items);
Value list_of(const Vec3d& vector);

/// Throws InputError.
Value parse_document(std::string_view text, const std::string& file_name,
                     std::size_t most_bytes = limits::scene_bytes);

/// Applies a "KEY=VALUE" of `--set`. Throws InputError.
void apply_override(Value& document, const std::string& assignment);

/// TOML that reads back as the same tree, bit for bit.
std::string write_document(const Value& document);

/// A value on one line.
std::string write_inline(const Value& value);

/// Describes the first difference, such as "time.step was 0.001, and is 0.002". The order of keys
/// is ignored, but not that of named tables such as bodies.
std::optional<std::string> describe_difference(const Value& then, const Value& now);

/// `text` as a TOML string.
std::string write_string(std::string_view text);

}  // namespace scree
