// Owns the tables behind `Rules`: the kinds of grain, the active groups, the collision filter and
// the contact laws.
#pragma once

#include <vector>

#include "kernels/bodies/rules.hpp"
#include "kernels/device/array.hpp"
#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

class Interactions {
 public:
  Interactions(Device& device, const Model& model, const MadeBonds& made = {});

  void set_step(double step, double kick);
  void set_periodicity(const Periodicity& periodicity) {
    on_host_.periodicity = on_device_.periodicity = periodicity;
  }
  void set_cell_flow(const CellFlow& flow) { on_host_.cell = on_device_.cell = flow; }
  /// The arrays behind `forces` must stay valid until the next call.
  void set_forces(const ExternalForces& forces) { on_device_.forces = forces; }
  /// Evaluates each table's `active`. For a poured table it stops only the pour, not the grains.
  void update(Readings readings);

  [[nodiscard]] bool is_active(Index group) const { return active_[group]; }
  [[nodiscard]] const std::vector<bool>& active_groups() const { return active_; }
  [[nodiscard]] bool is_joint_active(Index joint) const { return active_joints_[joint]; }
  /// Whether two groups collide: as `Rules::can_collide`, but for any two groups.
  [[nodiscard]] bool can_collide(Index a, Index b) const;
  [[nodiscard]] const Rules& on_device() const { return on_device_; }
  [[nodiscard]] const Rules& on_host() const { return on_host_; }

 private:
  /// A list on the host, and its copy on the device.
  template <class T>
  struct Mirrored {
    std::vector<T> host;
    Array<T> device;
  };

  /// A group with which a named body does not collide: always, or while `joint` is active.
  struct CollisionExclusion {
    Index group;
    Index joint = no_index;
  };

  [[nodiscard]] bool takes_part(Index group) const;
  [[nodiscard]] bool passes_through(Index group, Index other) const;
  void list_exclusions();
  void list_cements(const MadeBonds& made);
  void tabulate();
  void note_laws_in_use();
  template <class T>
  void publish(Mirrored<T>& list, Span<const T> Rules::*view);

  Device& device_;
  const Model& model_;
  std::vector<bool> active_;
  std::vector<bool> active_joints_;
  std::vector<std::vector<CollisionExclusion>> exclusions_;  ///< of each named body
  Mirrored<GrainKind> kinds_;
  Mirrored<PlacedShape> parts_;
  Mirrored<Index> materials_;
  Mirrored<SurfaceLaw> laws_;
  Mirrored<Cement> cements_;
  Mirrored<Index> bond_tables_;
  Mirrored<std::uint8_t> collision_filter_;
  Rules on_host_;
  Rules on_device_;
};

}  // namespace scree
