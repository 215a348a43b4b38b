// The choice of a method and a friction model, which scenes and `scree solve` make in the same
// words.
#pragma once

#include <string>
#include <vector>

#include "kernels/solve/settings.hpp"
#include "src/scene/wording.hpp"

namespace scree {

class Table;

/// The keys of `[solver]` that make that choice.
const Words& method_keys();

SolverSettings read_method(const Table& table, Method usual);

/// A key as an option of the command line, such as "--friction-model".
std::string option_for(std::string_view key);

/// From the texts of those options, in the order of the keys. An empty one was not given.
SolverSettings read_method(const std::vector<std::string>& texts, Method usual);

std::string_view name_of(Method method);
std::string_view name_of(FrictionModel model);

/// The setting that the kernels lack, as in a scene.
std::string beyond_the_kernels(const SolverSettings& settings);

}  // namespace scree
