// Takes a folder's results back to its checkpoint, so that a resumed run repeats nothing.
#pragma once

#include "src/results/bookmark.hpp"
#include "src/results/inventory.hpp"

namespace scree {

/// For one process. It may be killed at any point and run again. Returns warnings, and throws a
/// Failure: before it changes anything, if a file that the run did not write is in the way.
std::vector<std::string> rewind_results(const std::filesystem::path& folder,
                                        const Inventory& results, const Bookmark& bookmark);

/// Throws InputError.
void remove_result(const std::filesystem::path& file);

}  // namespace scree
