// Reads a "scene as run": the scene.toml in a run's folder, which has the defaults and the included
// files written into it.
#pragma once

#include "src/scene/document/value.hpp"

namespace scree {

/// Parses without the size limit on scene files, which the defaults and includes may exceed.
Value parse_as_run(std::string_view text);

/// Removes the keys that only say when the run ends, what it writes and how the ranks share the
/// work. Probes stay, since formulas may read them.
void forget_outputs(Value& document);

}  // namespace scree
