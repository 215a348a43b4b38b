// Turns the text of a formula into a number or a Formula.
#pragma once

#include <string>

#include "src/scene/formula.hpp"
#include "src/scene/scope.hpp"

namespace scree {

/// The text of a formula, with its key and place for error messages.
struct FormulaText {
  std::string text;
  std::string key;  ///< such as "body.tank.motion.x"
  std::string place;

  [[noreturn]] void refuse(std::string_view cause) const;
};

/// For a key that is fixed before the run. Throws InputError.
double evaluate_constant(const FormulaText& source, const Scope& scope);

/// For a key that may use `t` and the series' columns. Throws InputError.
Formula compile_formula(const FormulaText& source, const Scope& scope);

/// The component along `direction` of a vector of formulas.
Formula component_along(const Vec3d& direction, const std::array<Formula, 3>& vector);

/// A step function of time: `before` up to `time`, and `after` from then on.
Formula jump(double before, double time, double after);

}  // namespace scree
