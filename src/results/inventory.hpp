// Lists the files of a folder that have the names of a run's results.
#pragma once

#include <filesystem>
#include <vector>

#include "src/results/bookmark.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The entries of a folder, sorted by name. Empty if it is not a folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

bool begins_with(const std::filesystem::path& file, std::string_view text);

/// The result files that exist in a folder, by kind.
struct Inventory {
  struct Frame {
    std::filesystem::path path;
    std::string sequence;
    std::uint64_t number;
  };

  /// Lists the files that a run of `scene` would write, and the sequences named in the bookmark.
  Inventory(const std::filesystem::path& folder, const Scene& scene, const Bookmark& bookmark = {});

  /// Also lists the files of tables that an earlier run had and `scene` lacks. It cannot tell those
  /// from copies that the user has made.
  static Inventory of_any_run(const std::filesystem::path& folder, const Scene& scene);

  /// The checkpoint comes first, so that an interrupted removal never leaves a checkpoint without
  /// its results.
  [[nodiscard]] std::vector<std::filesystem::path> all() const;

  std::vector<std::filesystem::path>
      single_files;  ///< the checkpoint, the scene, final.csv and the like
  std::vector<std::filesystem::path> partial;
  std::vector<std::filesystem::path> series;
  std::vector<std::filesystem::path> collections;
  std::vector<Frame> frames;

 private:
  Inventory() = default;

  void add_all_but_named_sequences(const std::filesystem::path& folder, const Scene& scene,
                                   bool of_any_run);
  void add_grain_shapes(const std::filesystem::path& folder, const Scene& scene, bool of_any_run);
  void add_sequence(const std::filesystem::path& folder, const std::string& sequence);
};

}  // namespace scree
