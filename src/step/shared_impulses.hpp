// Sums the impulses on named bodies over the ranks, and lets the free ones give way to them, as far
// as their joints allow.
#pragma once

#include <vector>

#include "comm/messages.hpp"
#include "kernels/general/sweeps.hpp"
#include "kernels/solve/contact_law.hpp"
#include "src/step/detection.hpp"
#include "src/step/joints/joint_solver.hpp"

namespace scree {

class SharedImpulses {
 public:
  /// `general` is null in a scene without such contacts.
  SharedImpulses(const Workplace& workplace, const NamedBodies& named, JointSolver& joints,
                 const Detection& detection, GeneralSweeps* general);

  /// Collective. In a sweep, only free bodies are summed, and the sum travels between these calls.
  void start(const Array<Vec3f>& touch_impulses);
  void finish(Array<Row>& rows);
  /// Lets the joints act before any contact has.
  void begin_untouched(Array<Row>& rows);

  /// Whether the last sweep takes one of this rank's bodies out of its envelope.
  [[nodiscard]] bool has_outrunner(const Rules& rules) const;
  /// Collective: what contacts and joints exerted in the last sweep. Zero unless a body is free.
  [[nodiscard]] std::vector<Screw> on_free_bodies() const;
  /// Collective.
  [[nodiscard]] std::vector<Exerted> on_all_bodies(const Array<Vec3f>& touch_impulses);

 private:
  [[nodiscard]] Array<Index> list_touches(bool on_free_bodies) const;
  void add(const Array<Index>& chosen, const Array<Vec3f>& touch_impulses);
  void give_way(Array<Row>& rows);

  Workplace workplace_;
  const NamedBodies& named_;
  JointSolver& joints_;
  const Contacts& contacts_;
  GeneralSweeps* general_;
  std::vector<Index> own_bodies_;  ///< of the mechanisms that this rank solves
  Array<Index> own_on_device_;
  Array<Index> free_touches_;
  Array<std::uint64_t> sums_;
  Array<Screw> impulses_;
  Array<Index> travelling_words_;  ///< their places among the sums
  std::vector<std::uint64_t> travelling_;
  Messages messages_;
};

}  // namespace scree
