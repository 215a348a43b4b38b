// The functions that a formula may call.
#pragma once

#include <string_view>

#include "src/scene/wording.hpp"

namespace mu {
class Parser;
}

namespace scree {

Words function_names();

/// Defines the function `name` in `parser`. False if there is no function of that name.
bool define_function(mu::Parser& parser, std::string_view name);

}  // namespace scree
