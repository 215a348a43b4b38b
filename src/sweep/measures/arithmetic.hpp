// Formulas on the command line, which have the operators and functions of a scene's.
#pragma once

#include <string>
#include <string_view>

namespace scree {

/// Evaluates a formula of constants. Both functions throw an InputError that names `place`.
double evaluate_arithmetic(std::string_view text, const std::string& place);

/// Checks a formula's syntax. In it, `t` stands for each number that is not known yet.
void require_arithmetic(std::string_view text, const std::string& place);

}  // namespace scree
