// What a name in a formula stands for.
#pragma once

#include <variant>

#include "src/scene/formulas/compile.hpp"

namespace scree {

/// A constant, or an index into the Readings.
using NameBinding = std::variant<double, std::size_t>;

/// Resolves a name that is not a function's. `name` must be a view into the source's text. Throws
/// InputError.
NameBinding binding_of(std::string_view name, const FormulaText& source, const Scope& scope,
                       bool may_vary);

/// Whether `name` is reserved in formulas.
bool is_built_in(std::string_view name);

}  // namespace scree
