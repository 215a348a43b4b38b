// Finds the parameters on which nothing in a scene depends.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "src/scene/document/value.hpp"

namespace scree {

/// Any text outside `[parameters]` counts as a formula, so a parameter is never taken for unused
/// when it is not. An assembly may have its own of the same name; so what the copies were seen to
/// read, if it is given, stands in for the assemblies' text.
std::vector<std::string> unused_parameters(const Value& document,
                                           const std::set<std::string>* read_by_copies = nullptr);

}  // namespace scree
