// What the grains are like, which groups take part at the moment, and how each two of them meet.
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
  /// They must last until the next call.
  void set_forces(const ExternalForces& forces) { on_device_.forces = forces; }
  /// Evaluates each table's `active`. That of a pour stops only the pour.
  void update(Readings readings);

  [[nodiscard]] bool is_active(Index group) const { return active_[group]; }
  [[nodiscard]] const std::vector<bool>& active_groups() const { return active_; }
  [[nodiscard]] bool is_joint_active(Index joint) const { return active_joints_[joint]; }
  /// As `Rules::meet`, for any two groups.
  [[nodiscard]] bool meet(Index a, Index b) const;
  [[nodiscard]] const Rules& on_device() const { return on_device_; }
  [[nodiscard]] const Rules& on_host() const { return on_host_; }

 private:
  /// A list on the host, and its copy on the device.
  template <class T>
  struct Mirrored {
    std::vector<T> host;
    Array<T> device;
  };

  /// A group that a named body passes through, for good or while a joint between them is active.
  struct Exemption {
    Index group;
    Index joint = no_index;
  };

  [[nodiscard]] bool takes_part(Index group) const;
  [[nodiscard]] bool passes_through(Index group, Index other) const;
  void list_exemptions();
  void list_cements(const MadeBonds& made);
  void tabulate();
  void note_laws_in_use();
  template <class T>
  void publish(Mirrored<T>& list, Span<const T> Rules::*view);

  Device& device_;
  const Model& model_;
  std::vector<bool> active_;
  std::vector<bool> active_joints_;
  std::vector<std::vector<Exemption>> exemptions_;  ///< of each named body
  Mirrored<GrainKind> kinds_;
  Mirrored<Placed> parts_;
  Mirrored<Index> materials_;
  Mirrored<SurfaceLaw> laws_;
  Mirrored<Cement> cements_;
  Mirrored<Index> bond_tables_;
  Mirrored<std::uint8_t> meetings_;
  Rules on_host_;
  Rules on_device_;
};

}  // namespace scree
