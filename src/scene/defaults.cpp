#include "src/scene/defaults.hpp"

#include <map>

#include "src/scene/as_run.hpp"
#include "src/scene/tables/material.hpp"

namespace scree {
namespace {

/// Matches the items of one value to those of another: by key in a table, and by index in a list.
class Counterparts {
 public:
  /// `value` may be null, in which case nothing matches.
  explicit Counterparts(Value* value) {
    if (value == nullptr) return;
    std::size_t place = 0;
    for (Value& item : value->items) items_.emplace(label_of(item, place++), &item);
  }

  /// Null if there is none.
  [[nodiscard]] Value* of(const Value& item, std::size_t place) const {
    const auto found = items_.find(label_of(item, place));
    return found == items_.end() ? nullptr : found->second;
  }

 private:
  using Label = std::pair<std::string, std::size_t>;

  static Label label_of(const Value& item, std::size_t place) {
    return {item.key, item.key.empty() ? place : 0};
  }

  std::map<Label, Value*> items_;
};

bool is_default_leaf(const Value& value) { return value.is_default && !value.is<Value::Table>(); }

/// Copies the defaults of the earlier scene, `then`, into `now`, whose defaults have been removed.
/// `filled` is `now` with this version's defaults. Only a key that still has a default is
/// inherited, so that a table or an optional key that the user has removed stays removed. Two kinds
/// of key have a default even if `filled` lacks it: those of [solver], some of which are filled in
/// only once the grains are known, and those of surface laws, whose default may come from another
/// material.
void inherit_into(Value& now, Value* filled, const Value& then, Value* given_then,
                  const Value* solver) {
  const Counterparts of_now(&now);
  const Counterparts of_filled(filled);
  const Counterparts of_given(given_then);
  std::size_t place = 0;
  for (const Value& old : then.items) {
    Value* own = of_now.of(old, place);
    Value* today = of_filled.of(old, place);
    Value* given = of_given.of(old, place++);
    if (own != nullptr) {
      inherit_into(*own, today, old, given, solver);
      continue;
    }
    const bool has_default = today != nullptr || &then == solver || is_key_of_surface_law(old.key);
    if (!has_default || given != nullptr) continue;
    Value& inherited = now.set(old.key, old);
    inherited.is_default = true;
    inherited.locate(now.place);
  }
}

}  // namespace

void remove_defaults(Value& document) {
  document.items.remove_if(is_default_leaf);
  for (Value& item : document.items) remove_defaults(item);
}

void inherit_defaults(Value& document, std::string_view as_run_then, std::string_view given_then) {
  Value then = parse_as_run(as_run_then);
  forget_outputs(then);
  Value given = parse_as_run(given_then);
  Value filled = document;
  remove_defaults(document);
  inherit_into(document, &filled, then, &given, then.find("solver"));
}

}  // namespace scree
