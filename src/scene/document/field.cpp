#include "src/scene/document/field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/scene/document/table.hpp"
#include "src/scene/unit_length.hpp"

namespace scree {
namespace {

std::string describe(const Value& value) {
  if (const auto* boolean = std::get_if<bool>(&value.content)) return fmt::to_string(*boolean);
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return fmt::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value.content)) return fmt::to_string(*real);
  if (const auto* text = std::get_if<std::string>(&value.content)) return "the text " + cite(*text);
  if (value.is<Value::List>()) return fmt::format("a list of {}", value.items.size());
  return value.is<Value::Table>() ? "a table" : "a date or time";
}

}  // namespace

double Field::number() const {
  if (value_->is<std::string>()) return evaluate_constant({text(), path_, place()}, *scope_);
  if (const auto* integer = std::get_if<std::int64_t>(&value_->content)) {
    return static_cast<double>(*integer);
  }
  const auto* real = std::get_if<double>(&value_->content);
  if (real == nullptr) refuse_type("a number, or a formula in quotes");
  if (!std::isfinite(*real)) refuse_type("a finite number");
  return *real;
}

double Field::within(const limits::Range& range) const {
  const double found = number();
  if (range.holds(found)) return found;
  refuse(fmt::format("must be {}from {:g} to {:g}{}, not {}",
                     range.low > 0 && found <= 0 ? "positive, " : "", range.low, range.high,
                     range.unit, found));
}

double Field::non_negative() const {
  const double found = number();
  if (found < 0) refuse(fmt::format("must be 0 or more, not {}", found));
  return found;
}

std::int64_t Field::whole(std::int64_t low, std::int64_t high) const {
  const std::string expected = fmt::format("a whole number from {} to {}", low, high);
  if (const auto* integer = std::get_if<std::int64_t>(&value_->content)) {
    if (*integer < low || *integer > high) refuse_type(expected);
    return *integer;
  }
  if (!value_->is<double>() && !value_->is<std::string>()) refuse_type(expected);
  const double found = number();
  const double rounded = std::round(found);
  // A formula such as "0.3 / 0.1" misses its whole number by a rounding error.
  const bool is_whole = std::fabs(found - rounded) <= 1e-14 * std::fabs(rounded);
  if (!is_whole || rounded < static_cast<double>(low) ||
      rounded > std::min(static_cast<double>(high), 0x1p53)) {
    refuse(fmt::format("must be {}, not {}", expected, found));
  }
  return static_cast<std::int64_t>(rounded);
}

bool Field::boolean() const {
  if (!value_->is<bool>()) refuse_type("true or false");
  return std::get<bool>(value_->content);
}

bool Field::flag() const { return value_->is<std::string>() ? number() != 0 : boolean(); }

Index Field::one_of(const NameIndex& names, std::string_view kind, std::string_view plural) const {
  if (const auto found = scope_->find(names, text())) return *found;
  refuse(fmt::format("names the unknown {} {}; {}", kind, cite(text()),
                     suggest(text(), scope_->visible(names), plural)));
}

const std::string& Field::text() const {
  if (!value_->is<std::string>()) refuse_type("text in quotes");
  return std::get<std::string>(value_->content);
}

std::size_t Field::choice(const Words& words) const {
  const std::string& word = text();
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  refuse(fmt::format("cannot be {}; {}", cite(word), suggest(word, words, "choices")));
}

std::vector<Field> Field::list() const {
  if (!value_->is<Value::List>()) refuse_type("a list in square brackets");
  std::vector<Field> items;
  for (Value& item : value_->items) {
    items.emplace_back(item, fmt::format("{}[{}]", path_, items.size()), *scope_);
  }
  return items;
}

std::vector<Field> Field::list(std::size_t size, std::string_view form) const {
  if (!value_->is<Value::List>() || value_->items.size() != size) refuse_type(form);
  return list();
}

std::vector<Field> Field::one_or_more() const {
  return value_->is<Value::List>() ? list() : std::vector<Field>{*this};
}

Field Field::entry(Value& item) const {
  return {item, path_ + (path_.empty() ? "" : ".") + excerpt(item.key), *scope_};
}

Vec3d Field::vector(const limits::Range& range) const {
  const std::vector<Field> items = list(3, "[x, y, z]");
  return {items[0].within(range), items[1].within(range), items[2].within(range)};
}

Vec3d Field::direction() const {
  const auto unit = with_unit_length({0, vector()});
  if (!unit) refuse("is zero, so it has no direction; write one such as [0, 0, 1]");
  return unit->v;
}

Quaternion Field::orientation() const {
  const bool has_turns = value_->is<Value::Table>() ||
                         (!value_->items.empty() && value_->items.front().is<Value::Table>());
  if (has_turns) {
    Quaternion result;
    for (const Field& turn : one_or_more()) {
      const Table table(turn, {"axis", "angle"});
      const Vec3d axis = table.require("axis", "the direction to turn about").direction();
      result =
          turned(result, axis * table.require("angle", "in radians").within(limits::component));
    }
    return result;
  }
  const std::vector<Field> items = list(4, "a quaternion [w, x, y, z], or { axis, angle }");
  const auto unit = with_unit_length(
      {items[0].number(), {items[1].number(), items[2].number(), items[3].number()}});
  if (!unit) refuse("is zero, which is no rotation; [1, 0, 0, 0] leaves it unturned");
  return *unit;
}

Formula Field::formula() const {
  if (value_->is<std::string>()) return compile_formula({text(), path_, place()}, *scope_);
  return Formula(number());
}

Formula Field::condition() const {
  if (value_->is<bool>()) return Formula(boolean() ? 1.0 : 0.0);
  return formula();
}

std::string Field::remark(std::string_view predicate) const {
  return fmt::format("{}: {} {}", place(), path_, predicate);
}

void Field::refuse(std::string_view predicate) const {
  throw InputError(place(), fmt::format("{} {}", path_.empty() ? "the scene" : path_, predicate));
}

void Field::refuse_type(std::string_view expected) const {
  refuse(fmt::format("must be {}, not {}", expected, describe(*value_)));
}

}  // namespace scree
