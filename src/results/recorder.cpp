#include "src/results/recorder.hpp"

#include "comm/shared_file.hpp"
#include "src/results/csv.hpp"
#include "src/results/field.hpp"
#include "src/results/file_names.hpp"
#include "src/results/final_state.hpp"
#include "src/results/network.hpp"
#include "src/results/summary.hpp"
#include "src/results/wall_snapshot.hpp"

namespace scree {
namespace {

ResultsFolder prepared(ResultsFolder folder, const Scene& scene, std::string_view as_run,
                       bool overwrite, const std::optional<Bookmark>& resumed) {
  folder.prepare(scene, as_run, overwrite, resumed);
  return folder;
}

}  // namespace

Recorder::Recorder(const Scene& scene, const std::string& scene_text, ResultsFolder folder,
                   bool overwrite, const Communicator& ranks,
                   const std::optional<Bookmark>& resumed)
    : scene_(scene),
      ranks_(ranks),
      bookmark_(resumed.value_or(Bookmark{})),
      folder_(prepared(std::move(folder), scene, scene_text, overwrite, resumed)),
      series_(scene, folder_.path(), bookmark_, ranks),
      frames_(scene, folder_.path(), bookmark_, ranks) {
  const auto add_sequence = [&](const std::string& name, double interval) {
    sequences_.emplace_back(folder_.path(), name, Schedule(interval), bookmark_, ranks);
  };
  add_sequence(file_names::frames_sequence, scene.frame_interval);
  add_sequence(file_names::contacts_sequence, scene.contact_interval);
  for (const FieldTable& field : scene.fields) {
    add_sequence(std::string(file_names::field_sequences) + '/' + field.name, scene.field_interval);
  }
  for (const BodyTable& body : scene.bodies) {
    if (scene.wall_interval > 0 && scene.is_mapped(body))
      add_sequence(std::string(file_names::wall_sequences) + '/' + body.name, scene.wall_interval);
  }
  as_input_error([&] {
    replace_file(folder_.path() / file_names::scene, scene_text, ranks);
    series_.flush();
  });
}

void Recorder::write_frame(const StepReport& report, const FrameContents& contents) {
  frames_.write(sequences_[frames_sequence], report, contents);
}

void Recorder::write_network(const StepReport& report, std::span<const ForceLink> own_links) {
  const double time = tidy_time(report.time);
  SharedFile& file = sequences_[network_sequence].begin(time, ".vtp", SharedFile::Writers::all);
  scree::write_network(file, time, own_links, ranks_);
}

void Recorder::write_field(const StepReport& report, std::size_t field,
                           const std::vector<Means>& cells) {
  const double time = tidy_time(report.time);
  SharedFile& file =
      sequences_[first_field_sequence + field].begin(time, ".vti", SharedFile::Writers::root);
  if (ranks_.is_root())
    scree::write_field(file, time, scene_.fields[field], scene_.columns_by_table(), cells);
}

void Recorder::write_walls(const StepReport& report, const std::vector<WallMap>& maps) {
  const double time = tidy_time(report.time);
  for (std::size_t i = 0; i < maps.size(); ++i) {
    SharedFile& file =
        sequences_[first_wall_sequence() + i].begin(time, ".vtp", SharedFile::Writers::root);
    if (ranks_.is_root()) write_wall_snapshot(file, time, maps[i], report.named[maps[i].body].pose);
    // Each file that is open has a thread, and there may be thousands of bodies.
    if (maps.size() > 16) sequences_[first_wall_sequence() + i].commit();
  }
}

Bookmark Recorder::commit(const StepReport& report) {
  series_.flush(true);
  bookmark_.time = tidy_time(report.time);
  bookmark_.step = report.step;
  series_.mark(bookmark_);
  frames_.mark(bookmark_);
  for (SnapshotSequence& sequence : sequences_) {
    sequence.commit();
    sequence.mark(bookmark_);
  }
  return bookmark_;
}

void Recorder::write_final(const StepReport& report, std::span<const Grain> own_grains) {
  write_final_state(folder_.path() / file_names::final_state, scene_, report, own_grains, ranks_);
}

void Recorder::write_summary(const StepReport& report, const Summary& summary) {
  series_.flush();
  for (SnapshotSequence& sequence : sequences_) sequence.commit(summary.status == "running");
  replace_file(folder_.path() / file_names::summary, summary_json(report, summary), ranks_);
}

}  // namespace scree
