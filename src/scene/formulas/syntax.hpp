// Finds the names in a formula, and the mistakes that muParser would accept or explain badly.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "src/scene/wording.hpp"

namespace scree {

/// The names in a formula, in order, as views into `text`. `body.left-wall.x` is one name.
Words names_in(std::string_view text);

/// What is wrong with the characters between the names, if anything is.
std::optional<std::string> mistake_in_operators(std::string_view text);

bool is_parameter_name(std::string_view name);

/// The "body.", "sink.", "probe.", "joint.", "meter." or "bond." with which a name begins, if any.
std::string_view series_prefix_of(std::string_view name);

}  // namespace scree
