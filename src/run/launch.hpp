// Sets up a simulation: from reading the scene to detecting the first contacts.
#pragma once

#include <optional>

#include "src/restart/checkpoint.hpp"
#include "src/run/device_choice.hpp"

namespace scree {

/// Collective. Calls `load`, and refuses a scene that cannot run on the requested device and ranks.
Scene load_scene(const std::function<Scene()>& load, const DeviceRequest& device_request,
                 const Communicator& ranks);

/// Owns a simulation and what it refers to: the scene, the model and the hardware.
class Launch {
 public:
  /// Collective. The clock must outlive it. With a checkpoint, it resumes from there.
  Launch(Scene scene, const DeviceRequest& device_request, const Communicator& ranks,
         PhaseClock& clock, const std::optional<Checkpoint>& checkpoint = {});
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  [[nodiscard]] const RankContext& context() const { return *context_; }
  /// Callers may change only the scene's formulas, and only between steps.
  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] const Hardware& hardware() const { return *hardware_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] Simulation& simulation() { return *simulation_; }

 private:
  Scene scene_;
  std::optional<Model> model_;
  std::optional<Hardware> hardware_;
  std::optional<RankContext> context_;
  std::optional<Simulation> simulation_;
};

}  // namespace scree
