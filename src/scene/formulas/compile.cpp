#include "src/scene/formulas/compile.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "kernels/failure.hpp"
#include "src/scene/formulas/binding.hpp"
#include "src/scene/formulas/functions.hpp"
#include "src/scene/formulas/syntax.hpp"
#include "src/scene/limits.hpp"

namespace scree {

/// A parsed expression, shared by all the keys that have the same text. Every name except a
/// function's is a variable, since it may be bound differently in each copy of a file.
struct FormulaProgram {
  struct Variable {
    std::size_t start = 0;  ///< in the text
    std::size_t size = 0;
    double value = 0;
  };

  mu::Parser parser;
  std::deque<Variable> variables;  ///< the parser points at their values
};

/// A program with a binding for each of its variables, or else a function that is composed in C++.
struct Formula::Compiled {
  FormulaText source;
  std::shared_ptr<FormulaProgram> program;
  std::vector<NameBinding> bindings;
  std::function<double(Readings)> composed;
};

namespace {

using Compiled = Formula::Compiled;

/// Defines the formula's functions and variables in the parser, and returns the text to parse.
/// Variables get aliases in it where needed, since a body's name may hold spaces and hyphens.
std::string define_names(const std::string& text, FormulaProgram& program) {
  std::string expression;
  std::size_t copied = 0;
  for (const std::string_view name : names_in(text)) {
    if (define_function(program.parser, name)) continue;
    const auto start = static_cast<std::size_t>(name.data() - text.data());
    const std::string alias =
        is_parameter_name(name) ? std::string(name) : fmt::format("_{}", start);
    if (!program.parser.GetVar().contains(alias)) {
      program.variables.push_back({start, name.size()});
      program.parser.DefineVar(alias, &program.variables.back().value);
    }
    expression += text.substr(copied, start - copied) + alias;
    copied = start + name.size();
  }
  expression += text.substr(copied);
  std::ranges::replace_if(
      expression, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; },
      ' ');
  return expression;
}

std::string explain(const mu::ParserError& error) {
  switch (error.GetCode()) {
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_FUN:
      return "an operator is missing; write a product as 2 * a";
    case mu::ecUNEXPECTED_EOF:
      return "it ends too soon";
    case mu::ecMISSING_PARENS:
      return "a closing parenthesis is missing";
    case mu::ecMISSING_ELSE_CLAUSE:
    case mu::ecMISPLACED_COLON:
      return "write a choice as condition ? a : b";
    default:
      return error.GetMsg();
  }
}

std::vector<NameBinding> bindings_of(const FormulaProgram& program, const FormulaText& source,
                                     const Scope& scope, bool may_vary) {
  std::vector<NameBinding> bindings;
  bindings.reserve(program.variables.size());
  for (const FormulaProgram::Variable& variable : program.variables) {
    const auto name = std::string_view(source.text).substr(variable.start, variable.size);
    bindings.push_back(binding_of(name, source, scope, may_vary));
  }
  return bindings;
}

Compiled compile_anew(const FormulaText& source, const Scope& scope, bool may_vary) {
  if (source.text.size() > limits::formula_bytes) {
    source.refuse(fmt::format("a formula may have at most {} characters", limits::formula_bytes));
  }
  Compiled compiled{source, std::make_shared<FormulaProgram>()};
  mu::Parser& parser = compiled.program->parser;
  try {
    parser.ClearFun();
    parser.ClearConst();
    // The optimiser regroups sums and products, which changes their last bits.
    parser.EnableOptimizer(false);
    const std::string expression = define_names(source.text, *compiled.program);
    compiled.bindings = bindings_of(*compiled.program, source, scope, may_vary);
    if (const auto mistake = mistake_in_operators(expression)) source.refuse(*mistake);
    parser.SetExpr(expression);
    parser.Eval();  // muParser parses on first use
  } catch (const mu::ParserError& error) {
    source.refuse(explain(error));
  }
  if (parser.GetNumResults() != 1) {
    source.refuse("a comma only separates a function's arguments; write a decimal as 0.5");
  }
  return compiled;
}

Compiled compile(const FormulaText& source, const Scope& scope, bool may_vary) {
  auto& programs = scope.all->programs;
  if (const auto known = programs.find(source.text); known != programs.end()) {
    return {source, known->second, bindings_of(*known->second, source, scope, may_vary)};
  }
  Compiled compiled = compile_anew(source, scope, may_vary);
  if (programs.size() < limits::shared_formulas) programs.emplace(source.text, compiled.program);
  return compiled;
}

double evaluate(const Compiled& compiled, Readings readings) {
  auto variable = compiled.program->variables.begin();
  for (const NameBinding& binding : compiled.bindings) {
    const auto* reading = std::get_if<std::size_t>(&binding);
    (variable++)->value = reading != nullptr ? readings[*reading] : std::get<double>(binding);
  }
  return compiled.program->parser.Eval();
}

double finite_constant(const Compiled& compiled) {
  const double value = evaluate(compiled, {});
  if (!std::isfinite(value)) {
    compiled.source.refuse(fmt::format("it gives {}, not a finite number", std::fabs(value)));
  }
  return value;
}

Formula composed(std::function<double(Readings)> function) {
  return Formula(std::make_shared<Compiled>(Compiled{.composed = std::move(function)}));
}

}  // namespace

void FormulaText::refuse(std::string_view cause) const {
  throw InputError(place, fmt::format("{} = {}: {}", key, cite(text), cause));
}

double Formula::operator()(Readings readings) const {
  if (!compiled_) return constant_;
  if (compiled_->composed) return compiled_->composed(readings);
  const double value = evaluate(*compiled_, readings);
  if (!std::isfinite(value)) {
    const FormulaText& source = compiled_->source;
    throw RunError(fmt::format("{}: {} = {} gives {} at t = {:.9g}, not a finite number",
                               source.place, source.key, cite(source.text), std::fabs(value),
                               readings[0]));
  }
  return value;
}

double evaluate_constant(const FormulaText& source, const Scope& scope) {
  return finite_constant(compile(source, scope, false));
}

Formula compile_formula(const FormulaText& source, const Scope& scope) {
  Compiled compiled = compile(source, scope, true);
  const auto is_constant = [](const NameBinding& name) {
    return std::holds_alternative<double>(name);
  };
  if (std::ranges::all_of(compiled.bindings, is_constant))
    return Formula(finite_constant(compiled));
  return Formula(std::make_shared<Compiled>(std::move(compiled)));
}

Formula component_along(const Vec3d& direction, const std::array<Formula, 3>& vector) {
  std::vector<std::pair<double, Formula>> terms;
  bool is_constant = true;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    terms.emplace_back(direction[axis], vector[axis]);
    is_constant = is_constant && vector[axis].constant();
  }
  const auto component = [terms](Readings readings) {
    double sum = 0;
    for (const auto& term : terms) sum += term.first * term.second(readings);
    return sum;
  };
  return is_constant ? Formula(component({})) : composed(component);
}

Formula jump(double before, double time, double after) {
  return composed([=](Readings readings) { return readings[0] > time ? after : before; });
}

}  // namespace scree
