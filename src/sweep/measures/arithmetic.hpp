// Formulas on the command line, which have the operators and functions of a scene's.
#pragma once

#include <string>
#include <string_view>

namespace scree {

/// Of numbers alone. Both throw an InputError with `place`.
double evaluate_arithmetic(std::string_view text, const std::string& place);

/// `t` stands for the numbers that are not known yet.
void require_arithmetic(std::string_view text, const std::string& place);

}  // namespace scree
