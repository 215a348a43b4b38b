// A table of a scene: checks its keys, and fills its defaults into the document.
#pragma once

#include <optional>

#include "src/scene/document/field.hpp"

namespace scree {

/// Refuses a NAME that is not safe as a file name and as a CSV cell.
void require_name(std::string_view name, const std::string& place);

class Table {
 public:
  /// Refuses any key that is not in `keys`. This comes first, so that a misspelt key is reported as
  /// such and not as a missing one.
  Table(const Field& field, const Words& keys);

  /// The `type` of a table whose other keys depend on it.
  static Field type_of(const Field& field, std::string_view example);

  /// The entries of a table whose keys the user chooses.
  static std::vector<Field> entries_of(const Field& field, std::size_t most);

  /// As `entries_of`, for tables whose NAMEs become file names and CSV cells.
  static std::vector<Field> named_entries_of(const Field& field, std::size_t most);

  [[nodiscard]] const Field& field() const { return field_; }

  /// The same table, with its names looked up in another scope.
  [[nodiscard]] Table in(const Scope& scope) const;

  [[nodiscard]] std::optional<Field> find(std::string_view key) const;

  /// `hint` says what the key is for, or shows a value.
  [[nodiscard]] Field require(std::string_view key, std::string_view hint) const;

  /// The value of `key`, or else `fallback`, which is then written into the document if the scope
  /// keeps defaults. The default fallback is an empty table.
  [[nodiscard]] Field get(std::string_view key, Value fallback = {}) const;

  /// Refuses whichever of `keys` it has.
  void refuse_keys(const Words& keys, std::string_view reason) const;

 private:
  Field field_;
};

}  // namespace scree
