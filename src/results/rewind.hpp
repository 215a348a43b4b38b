// Takes a folder's results back to its checkpoint, so that a resumed run repeats nothing.
#pragma once

#include "src/results/bookmark.hpp"
#include "src/results/inventory.hpp"

namespace scree {

/// Not collective. It is safe to kill at any point and run again. Returns warnings, and throws a
/// Failure on errors. If a file that the run did not write is in the way, it throws before it
/// changes anything.
std::vector<std::string> rewind_results(const std::filesystem::path& folder,
                                        const Inventory& results, const Bookmark& bookmark);

/// Throws InputError.
void remove_result(const std::filesystem::path& file);

}  // namespace scree
