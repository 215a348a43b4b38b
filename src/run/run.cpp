#include "src/run/run.hpp"

#include "kernels/failure.hpp"

namespace scree {
namespace {

std::optional<ResultsFolder> claim(const Destination& destination, const Communicator& ranks) {
  if (destination.folder.empty()) return std::nullopt;
  return ResultsFolder(destination.folder, ranks);
}

std::optional<Checkpoint> find_checkpoint(const Destination& destination,
                                          const Communicator& ranks) {
  if (!destination.resume || !Checkpoint::exists_in(destination.folder, ranks)) return std::nullopt;
  return Checkpoint(destination.folder, ranks);
}

}  // namespace

Run::Run(const std::function<Scene()>& load, const DeviceWish& wish, const Destination& destination,
         const Communicator& ranks, const Warn& warn)
    : ranks_(ranks),
      claim_(claim(destination, ranks)),
      resumed_(find_checkpoint(destination, ranks)),
      launch_(load_scene(load, wish, ranks), wish, ranks, clock_, resumed_),
      watchman_(launch_.model(), ranks, warn),
      vote_(ranks) {
  traffic() = {};  // an earlier run of this process may have left its counts
  if (const Device& device = launch_.context().device; device.is_gpu()) device.gpu().counts = {};
  if (!claim_) return;
  if (destination.resume && !resumed_) {
    const Model& model = launch_.model();
    claim_->discard_unfinished_run(model.scene, scene_as_run(model.scene, model.solver));
  }
  output_.emplace(launch_, watchman_, std::move(*claim_), destination.overwrite, resumed_);
}

void Run::attempt(const std::function<void()>& work) {
  const auto phase = clock_.enter(Phase::output);
  try {
    work();
  } catch (const Failure& failure) {
    vote_.finish();
    try {
      if (output_) output_->write_summary("failed", failure.what());
    } catch (const Failure&) {
      // The disk may be what failed, and the first error is the one to show.
    }
    output_.reset();
    launch_.context().transport.close();
    throw;
  }
}

void Run::begin() {
  const Simulation& simulation = launch_.simulation();
  for (const std::string& warning : launch_.hardware().warnings()) watchman_.warn(warning);
  if (resumed_) {
    for (const std::string& warning : launch_.scene().warnings) watchman_.warn(warning);
  } else {
    watchman_.look_at_start(simulation);
  }
  // A stopped run that is resumed takes at least one step, since that writes its last row and
  // frame.
  is_finished_ = simulation.is_finished() && (!resumed_ || resumed_->head().is_finished);
  if (!output_) return;
  for (const std::string& warning : output_->folder().warnings()) watchman_.warn(warning);
  watchman_.look_at_disk(output_->folder().path(), report());
  if (output_->keeps_checkpoints()) require_room_for_checkpoint(output_->folder().path(), ranks_);
  attempt([&] {
    if (!resumed_) output_->record(is_finished_);
    output_->write_summary("running");
  });
}

void Run::step(const std::function<bool()>& wants_to_stop) {
  attempt([&] {
    Simulation& simulation = launch_.simulation();
    simulation.step([&] {
      const bool is_summary_due = output_ && output_->summary_is_due();
      wish_ = wants_to_stop && wants_to_stop() ? stop : (is_summary_due ? sum_up : go_on);
      vote_.max(wish_);
      vote_.start();
    });
    launch_.context().exchanging([&] { vote_.finish(); });
    const std::optional<std::string> jam = simulation.jam();
    is_finished_ = simulation.is_finished();
    if (output_) output_->record(is_finished_);
    if (jam) {
      if (output_) output_->save_checkpoint();
      throw RunError(*jam + (output_ ? ". The checkpoint has this state" : ""));
    }
    watchman_.look_at_inlets(simulation, is_finished_);
    watchman_.look_at_joints(report());
    watchman_.look_at_accuracy(simulation, is_finished_);
  });
}

bool Run::pause() {
  if (wish_ == stop) return true;
  attempt([&] {
    if (output_ && output_->checkpoint_is_due()) output_->save_checkpoint();
    if (wish_ == sum_up) output_->write_summary("running");
  });
  return false;
}

void Run::end() {
  watchman_.look_at_convergence(launch_.simulation());
  if (output_) {
    attempt([&] {
      // An existing checkpoint is always updated, so that it is never older than the results.
      if (!is_finished_ || output_->keeps_checkpoints() || resumed_) output_->save_checkpoint();
      if (is_finished_) output_->write_final();
      output_->write_summary(is_finished_ ? "done" : "stopped");
    });
    // Another run may now take the folder.
    output_.reset();
  }
  launch_.context().transport.close();
}

}  // namespace scree
