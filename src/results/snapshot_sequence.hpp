// A sequence of numbered snapshots of one kind, written in the background while the run goes on.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "comm/shared_file.hpp"
#include "src/results/bookmark.hpp"
#include "src/results/schedule.hpp"
#include "src/results/vtk_collection.hpp"

namespace scree {

/// A snapshot is one or more files. When it is committed, they get their final names and are listed
/// in their collections (.pvd). All members but `is_due` and `mark` are collective.
class SnapshotSequence {
 public:
  /// `name` is relative to the folder. The numbering continues from the bookmark.
  SnapshotSequence(std::filesystem::path folder, std::string name, const Schedule& schedule,
                   const Bookmark& bookmark, const Communicator& ranks);

  [[nodiscard]] bool is_due(const StepReport& report, bool last) const {
    return schedule_.is_due(report, last);
  }

  /// Commits the previous snapshot, and returns the main file of the next.
  SharedFile& begin(double time, const char* suffix, SharedFile::Writers writers);
  /// Adds a file to the current snapshot. It will be listed in `collection`, if one is given.
  SharedFile& add(const char* suffix, SharedFile::Writers writers, const char* prefix = "",
                  vtk::Collection* collection = nullptr);

  /// Completes the pending files, waiting for their writes. With `if_ready`, it does nothing if it
  /// would have to wait.
  void commit(bool if_ready = false);
  void mark(Bookmark& bookmark) const;

 private:
  struct Pending {
    std::unique_ptr<SharedFile> file;
    std::string name;
    vtk::Collection* collection;
  };

  std::filesystem::path folder_;
  std::string name_;
  Schedule schedule_;
  Communicator ranks_;
  std::unique_ptr<vtk::Collection> collection_;
  std::uint64_t count_ = 0;
  double time_ = 0;
  std::vector<Pending> pending_;
};

}  // namespace scree
