// Keeps the defaults with which a run began, when a later version of Scree has others.
#pragma once

#include "src/scene/document/value.hpp"

namespace scree {

/// Removes the values that were filled in as defaults. Tables stay, even if that empties them.
void remove_defaults(Value& document);

/// Replaces the defaults of a scene's document by those of an earlier scene as run, as
/// `with_defaults_of` describes. They still count as defaults. The document must then be read
/// again, which fills in those that the earlier scene lacks.
void inherit_defaults(Value& document, std::string_view as_run_then, std::string_view given_then);

}  // namespace scree
