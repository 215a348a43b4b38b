// Which frames `--frames` and `--still` mean.
#pragma once

#include <string>
#include <vector>

namespace scree::render {

/// Parses a selection such as "last", "12", "0:100", "::5" or "0,10:last:2" into ascending frame
/// numbers. A range includes both ends. `count` must not be 0. Throws an InputError that names
/// `option`.
std::vector<std::size_t> choose_frames(std::string_view text, std::size_t count,
                                       const std::string& option);

}  // namespace scree::render
