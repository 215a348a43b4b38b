// Sends each listed grain, and each of its periodic images, to every rank whose grains it can
// reach.
#pragma once

#include "comm/halo.hpp"
#include "kernels/detect/bins.hpp"
#include "src/step/rank_context.hpp"

namespace scree {

/// Each rank publishes, level by level, a box around the reach of all that it has listed since the
/// last rebuild. Every listed grain that reaches one of those boxes is a ghost on that rank. What
/// is not const is collective.
class GhostExchange {
 public:
  explicit GhostExchange(const RankContext& context);

  void clear();
  /// Widens the boxes by `own`, the reach of this rank's new `spheres` on each of the `levels`, and
  /// returns that of all ranks. Throws a RunError if a sphere reaches across too many periods.
  std::vector<Box> publish(const Rules& rules, const Levels& levels, const std::vector<Box>& own,
                           const Array<Sphere>& spheres);

  /// Whether that has made any rank's boxes reach for grains that were listed before.
  [[nodiscard]] bool has_grown() const { return has_grown_; }
  /// Boxes around where such grains of this rank may be.
  [[nodiscard]] std::vector<Box> newly_reached() const;

  /// Plans the `halo` for the `entrants` that other ranks need, and appends those that this rank
  /// needs to the `arrivals`, which may be the same arrays. If they were `listed_before`, it leaves
  /// out those that have been sent.
  void exchange(const Rules& rules, const SphereRows& entrants, bool listed_before,
                SphereRows& arrivals, Halo& halo) const;

 private:
  /// Spheres that reach any of the boxes are wanted by the rank, moved by the shift.
  struct Demand {
    int rank;
    Vec3d shift;
    std::vector<Box> boxes;
    std::vector<Box> earlier_boxes;

    [[nodiscard]] bool has_grown() const;
  };

  [[nodiscard]] std::span<const Box> boxes_of(int rank) const;
  [[nodiscard]] Vec3d longest_shift(const Periodicity& periodicity) const;
  [[nodiscard]] std::vector<Demand> find_demands(const Periodicity& periodicity) const;

  RankContext context_;
  std::vector<Box> boxes_;  ///< for each rank and level
  Box offsets_;             ///< how far any sphere reaches from its centre
  std::vector<Demand> demands_;
  bool has_grown_ = false;
};

}  // namespace scree
