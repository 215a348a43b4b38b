// What a controller sets between steps. Each setting takes the place of a formula of the scene.
#pragma once

#include <scree/simulation.hpp>

#include "src/step/simulation.hpp"

namespace scree {

/// A setter throws InputError, and then changes nothing.
class Controls {
 public:
  /// The simulation must be of this scene, and both must outlive it.
  Controls(Scene& scene, Simulation& simulation) : scene_(scene), simulation_(simulation) {}

  void set_force(const std::string& body, const api::Vector& force);
  void set_torque(const std::string& body, const api::Vector& torque);
  void set_surface_velocity(const std::string& body, const api::Vector& velocity);
  void set_motor(const std::string& joint, const api::MotorSetting& setting);
  void set_motion(const std::string& body, const api::MotionSetting& setting);
  void set_active(const std::string& key, bool active);
  /// Collective over the `sharers`, each of which gives a part.
  void set_grain_forces(const std::vector<std::uint64_t>& ids,
                        const std::vector<api::Vector>& forces, const Communicator& sharers);

  /// Collective. Plans the coming step anew. Throws RunError if the ranks' settings differ.
  void apply(const Communicator& ranks);

 private:
  void set_load(const std::string& body, const char* key, std::array<Formula, 3> BodyTable::*load,
                const api::Vector& values);
  void replace(Formula& formula, double value, const std::string& key);
  void note(const std::string& key, double value);

  Scene& scene_;
  Simulation& simulation_;
  std::uint64_t digest_ = 0;  ///< of all settings so far
  bool motors_have_changed_ = false;
  bool plans_have_changed_ = false;
};

}  // namespace scree
