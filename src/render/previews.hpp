// Small pictures of a run, for its report.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace scree {

struct Preview {
  double time = 0;
  std::string jpeg;
};

/// Up to `count` frames of the run in `folder`, spread over its time and ending with its last, in
/// the look of its last `scree render` if there was one. Empty if it has no frames, or if this
/// build cannot render. Throws InputError if they cannot be read. With a `thread_count` of 0 it
/// takes all cores.
std::vector<Preview> previews_of(const std::filesystem::path& folder, int count, int width,
                                 int height, int thread_count);

}  // namespace scree
