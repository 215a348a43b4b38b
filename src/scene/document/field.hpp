// One value of a scene, read as the type that its key needs.
#pragma once

#include <string>
#include <vector>

#include "kernels/math/pose.hpp"
#include "src/scene/document/value.hpp"
#include "src/scene/formulas/compile.hpp"
#include "src/scene/limits.hpp"
#include "src/scene/wording.hpp"

namespace scree {

/// Refers to a value in a document. Each reader throws an InputError with the value's place.
/// Wherever a number is read, a formula of the parameters may stand.
class Field {
 public:
  Field(Value& value, std::string path, const Scope& scope)
      : value_(&value), path_(std::move(path)), scope_(&scope) {}

  [[nodiscard]] Value& value() const { return *value_; }
  [[nodiscard]] const std::string& key() const { return value_->key; }
  [[nodiscard]] const std::string& place() const { return value_->place; }
  /// The dotted key, such as "body.tank.shape".
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Scope& scope() const { return *scope_; }

  [[nodiscard]] double number() const;
  [[nodiscard]] double within(const limits::Range& range) const;
  [[nodiscard]] double non_negative() const;
  [[nodiscard]] std::int64_t whole(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] bool boolean() const;
  /// A boolean, or a formula of the parameters, which is true unless it is 0.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] const std::string& text() const;
  /// Looks the value up in `names` and returns its number. `kind` and `plural` are for the error
  /// message, such as "body" and "bodies".
  [[nodiscard]] Index one_of(const NameIndex& names, std::string_view kind,
                             std::string_view plural) const;

  /// The position of the value among `words`.
  [[nodiscard]] std::size_t choice(const Words& words) const;

  [[nodiscard]] std::vector<Field> list() const;
  /// `form` shows what is expected, such as "[x, y, z]".
  [[nodiscard]] std::vector<Field> list(std::size_t size, std::string_view form) const;
  /// The items of a list, or else the value itself.
  [[nodiscard]] std::vector<Field> one_or_more() const;
  /// An entry of this table.
  [[nodiscard]] Field entry(Value& item) const;

  [[nodiscard]] Vec3d vector(const limits::Range& range = limits::component) const;
  /// A unit vector. The value is normalised, as it is by `orientation`.
  [[nodiscard]] Vec3d direction() const;
  /// A quaternion, a rotation `{ axis, angle }`, or a list of rotations that are applied in order.
  [[nodiscard]] Quaternion orientation() const;

  /// A number that may depend on time.
  [[nodiscard]] Formula formula() const;
  /// A formula, or true (1) or false (0).
  [[nodiscard]] Formula condition() const;

  /// The message "place: path predicate", for a warning. A `predicate` is the rest of a sentence
  /// about the key, such as "must be positive".
  [[nodiscard]] std::string remark(std::string_view predicate) const;
  /// Throws that message as an InputError.
  [[noreturn]] void refuse(std::string_view predicate) const;
  [[noreturn]] void refuse_type(std::string_view expected) const;

 private:
  Value* value_;
  std::string path_;
  const Scope* scope_;
};

}  // namespace scree
