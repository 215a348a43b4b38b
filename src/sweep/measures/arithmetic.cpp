#include "src/sweep/measures/arithmetic.hpp"

#include "src/scene/formulas/compile.hpp"

namespace scree {
namespace {

template <class Read>
auto read_outside_a_scene(std::string_view text, const std::string& place, const Read& read) {
  SceneRegistry nothing;
  try {
    return read(FormulaText{std::string(text)}, Scope{&nothing});
  } catch (const InputError& error) {
    // Drop the message's quotation of `text`, which may be rewritten. `place` quotes the original.
    const std::string message = error.what();
    const std::string quotation = cite(text) + ": ";
    throw InputError(place, message.substr(message.find(quotation) + quotation.size()));
  }
}

}  // namespace

double evaluate_arithmetic(std::string_view text, const std::string& place) {
  return read_outside_a_scene(text, place, evaluate_constant);
}

void require_arithmetic(std::string_view text, const std::string& place) {
  read_outside_a_scene(text, place, compile_formula);
}

}  // namespace scree
