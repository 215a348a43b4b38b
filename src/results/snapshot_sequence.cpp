#include "src/results/snapshot_sequence.hpp"

#include <algorithm>
#include <utility>

#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"

namespace scree {

SnapshotSequence::SnapshotSequence(std::filesystem::path folder, std::string name,
                                   const Schedule& schedule, const Bookmark& bookmark,
                                   const Communicator& ranks)
    : folder_(std::move(folder)),
      name_(std::move(name)),
      schedule_(schedule),
      ranks_(ranks),
      collection_(
          std::make_unique<vtk::Collection>(folder_ / (name_ + file_names::collection_suffix))) {
  if (const LengthMark* mark = find_mark(bookmark.sequences, name_)) count_ = mark->count;
  ranks.together([&] {
    if (ranks.is_root() && schedule.is_on()) create_folder(folder_ / name_);
  });
}

SharedFile& SnapshotSequence::begin(double time, const char* suffix, SharedFile::Writers writers) {
  commit();
  time_ = time;
  ++count_;
  return add(suffix, writers, "", collection_.get());
}

SharedFile& SnapshotSequence::add(const char* suffix, SharedFile::Writers writers,
                                  const char* prefix, vtk::Collection* collection) {
  const std::filesystem::path name = file_names::frame(name_, count_ - 1, suffix, prefix);
  auto file =
      std::make_unique<SharedFile>(folder_ / name, ranks_, writers, SharedFile::Manner::behind);
  pending_.push_back(
      {std::move(file), name.parent_path().filename() / name.filename(), collection});
  return *pending_.back().file;
}

void SnapshotSequence::commit(bool if_ready) {
  const auto is_behind = [](const Pending& each) { return !each.file->has_caught_up(); };
  if (if_ready && std::ranges::any_of(pending_, is_behind)) return;
  for (const Pending& each : std::exchange(pending_, {})) {
    each.file->finish();
    ranks_.together([&] {
      if (ranks_.is_root() && each.collection != nullptr) each.collection->add(time_, each.name);
    });
  }
}

void SnapshotSequence::mark(Bookmark& bookmark) const {
  set_marks(bookmark.sequences, {{name_, count_}});
}

}  // namespace scree
