// Which frames `--frames` and `--still` mean.
#pragma once

#include <string>
#include <vector>

namespace scree::render {

/// From such as "last", "12", "0:100", "::5" and "0,10:last:2", in rising order. A range holds
/// both its ends. `count` is not 0. Throws an InputError with `option` as its place.
std::vector<std::size_t> choose_frames(std::string_view text, std::size_t count,
                                       const std::string& option);

}  // namespace scree::render
