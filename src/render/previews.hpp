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

/// Renders up to `count` frames of the run in `folder`, spread over its time and ending with its
/// last. It uses the look of the last `scree render`, if there was one. Empty if the run has no
/// frames, or if this build cannot render. Throws InputError if the frames cannot be read. A
/// `thread_count` of 0 uses all cores.
std::vector<Preview> previews_of(const std::filesystem::path& folder, int count, int width,
                                 int height, int thread_count);

}  // namespace scree
