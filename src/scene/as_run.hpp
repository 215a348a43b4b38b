// Reads the text of a scene as run.
#pragma once

#include "src/scene/document/value.hpp"

namespace scree {

/// With its defaults and its included files, it may be larger than any file that a user gave.
Value parse_as_run(std::string_view text);

/// Removes what only says when the run ends and what it writes, but for its probes.
void forget_outputs(Value& document);

}  // namespace scree
