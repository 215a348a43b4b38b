// What a name in a formula stands for.
#pragma once

#include <variant>

#include "src/scene/formulas/compile.hpp"

namespace scree {

/// A constant, or a position in the Readings.
using Meaning = std::variant<double, std::size_t>;

/// `name` is a view into the source's text, and not a function. Throws InputError.
Meaning meaning_of(std::string_view name, const FormulaText& source, const Scope& scope,
                   bool may_vary);

/// Whether formulas already have a meaning for `name`.
bool is_built_in(std::string_view name);

}  // namespace scree
