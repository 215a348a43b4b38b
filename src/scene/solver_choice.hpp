// Reads the solver method and the friction model. Scenes and `scree solve` use the same keys.
#pragma once

#include <string>
#include <vector>

#include "kernels/solve/settings.hpp"
#include "src/scene/wording.hpp"

namespace scree {

class Table;

/// The keys of `[solver]` that choose the method and the friction model.
const Words& method_keys();

SolverSettings read_method(const Table& table, Method usual);

/// A key as an option of the command line, such as "--friction-model".
std::string option_for(std::string_view key);

/// Reads the same choice from command-line options. `texts` has their values in the order of
/// `method_keys`; an empty one was not given.
SolverSettings read_method(const std::vector<std::string>& texts, Method usual);

std::string_view name_of(Method method);
std::string_view name_of(FrictionModel model);

/// The setting that the kernels do not implement, written as in a scene, for messages.
std::string host_only_setting(const SolverSettings& settings);

}  // namespace scree
