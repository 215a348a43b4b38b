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

Run::Run(const std::function<Scene()>& load, const DeviceRequest& device_request,
         const Destination& destination, const Communicator& ranks, const Warn& warn)
    : ranks_(ranks),
      claim_(claim(destination, ranks)),
      resumed_(find_checkpoint(destination, ranks)),
      launch_(load_scene(load, device_request, ranks), device_request, ranks, clock_, resumed_),
      monitor_(launch_.model(), ranks, warn),
      vote_(ranks) {
  traffic() = {};  // an earlier run of this process may have left its counts
  if (const Device& device = launch_.context().device; device.is_gpu()) device.gpu().counts = {};
  if (!claim_) return;
  if (destination.resume && !resumed_) {
    const Model& model = launch_.model();
    claim_->discard_unfinished_run(model.scene, scene_as_run(model.scene, model.solver));
  }
  output_.emplace(launch_, monitor_, std::move(*claim_), destination.overwrite, resumed_);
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
  for (const std::string& warning : launch_.hardware().warnings()) monitor_.warn(warning);
  if (resumed_) {
    for (const std::string& warning : launch_.scene().warnings) monitor_.warn(warning);
  } else {
    monitor_.check_start(simulation);
  }
  // A stopped run that is resumed takes at least one step, since that writes its last row and
  // frame.
  is_finished_ = simulation.is_finished() && (!resumed_ || resumed_->head().is_finished);
  if (!output_) return;
  for (const std::string& warning : output_->folder().warnings()) monitor_.warn(warning);
  monitor_.check_disk(output_->folder().path(), report());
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
      pause_action_ = wants_to_stop && wants_to_stop() ? stop : (is_summary_due ? sum_up : go_on);
      vote_.max(pause_action_);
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
    monitor_.check_inlets(simulation, is_finished_);
    monitor_.check_joints(report());
    monitor_.check_accuracy(simulation, is_finished_);
  });
}

bool Run::pause() {
  if (pause_action_ == stop) return true;
  attempt([&] {
    if (output_ && output_->checkpoint_is_due()) output_->save_checkpoint();
    if (pause_action_ == sum_up) output_->write_summary("running");
  });
  return false;
}

void Run::end() {
  monitor_.check_convergence(launch_.simulation());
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
