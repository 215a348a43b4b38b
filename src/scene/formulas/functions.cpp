#include "src/scene/formulas/functions.hpp"

#include <muParser.h>

#include <algorithm>
#include <array>
#include <variant>

#include "kernels/math/sine.hpp"

namespace scree {
namespace {

struct Function {
  std::string_view name;
  std::variant<mu::fun_type1, mu::fun_type2, mu::multfun_type> evaluate;
};

double tangent(double angle) {
  const SineCosine both = sine_cosine(angle);
  return both.sine / both.cosine;
}

/// The minimum or the maximum. A NaN among the values propagates, so that it is reported.
template <class Beats>
double extreme(const double* values, int count) {
  double best = values[0];
  for (int at = 1; at < count; ++at) {
    if (std::isnan(values[at]) || Beats{}(values[at], best)) best = values[at];
  }
  return best;
}

// muParser's own set differs between its versions, and takes its sine from the C library.
constexpr std::array functions{
    Function{"sin", +[](double x) { return sine_cosine(x).sine; }},
    Function{"cos", +[](double x) { return sine_cosine(x).cosine; }},
    Function{"tan", tangent},
    Function{"sqrt", +[](double x) { return std::sqrt(x); }},
    Function{"abs", +[](double x) { return std::fabs(x); }},
    Function{"sign", +[](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }},
    Function{"floor", +[](double x) { return std::floor(x); }},
    Function{"ceil", +[](double x) { return std::ceil(x); }},
    Function{"round", +[](double x) { return std::round(x); }},
    Function{"mod", +[](double x, double period) { return x - period * std::floor(x / period); }},
    Function{"min", &extreme<std::less<>>},
    Function{"max", &extreme<std::greater<>>},
    Function{"pow", +[](double x, double power) { return std::pow(x, power); }},
    Function{"exp", +[](double x) { return std::exp(x); }},
    Function{"log", +[](double x) { return std::log(x); }},
    Function{"log10", +[](double x) { return std::log10(x); }},
    Function{"asin", +[](double x) { return std::asin(x); }},
    Function{"acos", +[](double x) { return std::acos(x); }},
    Function{"atan", +[](double x) { return std::atan(x); }},
    Function{"atan2", +[](double y, double x) { return std::atan2(y, x); }},
    Function{"sinh", +[](double x) { return std::sinh(x); }},
    Function{"cosh", +[](double x) { return std::cosh(x); }},
    Function{"tanh", +[](double x) { return std::tanh(x); }},
};

}  // namespace

Words function_names() {
  Words names;
  for (const Function& function : functions) names.push_back(function.name);
  return names;
}

bool define_function(mu::Parser& parser, std::string_view name) {
  const auto* function = std::ranges::find(functions, name, &Function::name);
  if (function == functions.end()) return false;
  std::visit([&](auto evaluate) { parser.DefineFun(std::string(name), evaluate); },
             function->evaluate);
  return true;
}

}  // namespace scree
