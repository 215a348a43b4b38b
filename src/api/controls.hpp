// The inputs that a controller sets between steps. Each replaces a formula of the scene.
#pragma once

#include <scree/simulation.hpp>

#include "src/step/simulation.hpp"

namespace scree {

/// A setter that throws InputError has changed nothing.
class Controls {
 public:
  /// `simulation` must have been built from `scene`, and both must outlive this object.
  Controls(Scene& scene, Simulation& simulation) : scene_(scene), simulation_(simulation) {}

  void set_force(const std::string& body, const api::Vector& force);
  void set_torque(const std::string& body, const api::Vector& torque);
  void set_surface_velocity(const std::string& body, const api::Vector& velocity);
  void set_motor(const std::string& joint, const api::MotorSetting& setting);
  void set_motion(const std::string& body, const api::MotionSetting& setting);
  void set_active(const std::string& key, bool active);
  /// Collective over `sharers`, each of which passes its own part of the list.
  void set_grain_forces(const std::vector<std::uint64_t>& ids,
                        const std::vector<api::Vector>& forces, const Communicator& sharers);

  /// Collective. Makes the settings take effect, planning the next step again if they need that.
  /// Throws RunError if the ranks' settings differ.
  void apply(const Communicator& ranks);

 private:
  void set_load(const std::string& body, const char* key, std::array<Formula, 3> BodyTable::*load,
                const api::Vector& values);
  void replace(Formula& formula, double value, const std::string& key);
  void note(const std::string& key, double value);

  Scene& scene_;
  Simulation& simulation_;
  std::uint64_t digest_ = 0;  ///< a hash of all settings so far, to compare between ranks
  bool motors_have_changed_ = false;
  bool plans_have_changed_ = false;
};

}  // namespace scree
