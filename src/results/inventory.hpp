// Tells the files that runs wrote in a folder from those that the user put there.
#pragma once

#include <filesystem>
#include <vector>

#include "src/scene/scene.hpp"

namespace scree {

/// In order of name. None if it is not a folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

bool begins_with(const std::filesystem::path& file, std::string_view text);

struct Inventory {
  struct Frame {
    std::filesystem::path path;
    std::string reel;
    std::uint64_t number;
  };

  /// An earlier run may have had other tables than `scene`. Their files are found too.
  Inventory(const std::filesystem::path& folder, const Scene& scene);

  /// The checkpoint comes first, so that it never outlasts the rest when they are removed.
  [[nodiscard]] std::vector<std::filesystem::path> all() const;

  std::vector<std::filesystem::path> wholes;  ///< the checkpoint, the scene, final.csv and the like
  std::vector<std::filesystem::path> partial;
  std::vector<std::filesystem::path> series;  ///< the scene's own
  std::vector<std::filesystem::path> other_series;
  std::vector<std::filesystem::path> collections;
  std::vector<Frame> frames;

 private:
  void add_grain_shapes(const std::filesystem::path& folder, const Scene& scene);
  void add_reel(const std::filesystem::path& folder, const std::string& reel);
};

}  // namespace scree
