// Finds the parameters on which nothing in a scene depends.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "src/scene/document/value.hpp"

namespace scree {

/// Any text outside `[parameters]` is treated as a formula, so a used parameter is never reported.
/// An assembly may have its own parameter of the same name, so `read_by_copies`, if it is given, is
/// used in place of the assemblies' text.
std::vector<std::string> unused_parameters(const Value& document,
                                           const std::set<std::string>* read_by_copies = nullptr);

}  // namespace scree
