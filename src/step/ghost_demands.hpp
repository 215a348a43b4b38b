// Which ranks need ghosts from which: all know the same boxes, so each works that out alone.
#pragma once

#include "comm/communicator.hpp"
#include "kernels/detect/level_bounds.hpp"

namespace scree {

/// Spheres that reach any of the boxes are wanted by the rank, moved by the shift.
struct GhostDemand {
  int rank;
  Vec3d shift;
  std::vector<Box> boxes;
  std::vector<Box> earlier_boxes;  ///< before they last changed

  [[nodiscard]] bool has_grown() const;
};

/// Each rank publishes, level by level, a box around the reach of all that it has listed since the
/// last rebuild. Every listed grain that reaches one of those boxes is a ghost on that rank.
class GhostDemands {
 public:
  explicit GhostDemands(const Communicator& ranks);

  void clear();
  /// Collective. Widens the boxes by the bounds of this rank's new spheres, and returns those of
  /// all ranks' new spheres. That is one reduction of a fixed size, and one more for the boxes that
  /// change, if any do. Throws a RunError if a sphere reaches across too many periods.
  LevelBounds publish(const Rules& rules, const LevelBounds& own);

  /// Whether that has changed any rank's boxes.
  [[nodiscard]] bool have_changed() const { return have_changed_; }
  /// On this rank, in the order of the ranks that make them.
  [[nodiscard]] const std::vector<GhostDemand>& all() const { return demands_; }
  /// By level.
  [[nodiscard]] std::span<const Box> boxes_of(int rank) const;
  /// The ranks on which this one makes demands, ascending.
  [[nodiscard]] const std::vector<int>& suppliers() const { return suppliers_; }

 private:
  struct LevelBox {
    int rank;
    Index level;
    Box box;
  };

  [[nodiscard]] std::vector<LevelBox> widened_by(const LevelBounds& own, double room) const;
  [[nodiscard]] Vec3d longest_shift(const Rules& rules) const;
  [[nodiscard]] std::vector<GhostDemand> between(int supplier, int rank,
                                                 const Periodicity& periodicity,
                                                 const Vec3d& longest) const;
  void find_demands(const Rules& rules);

  Communicator ranks_;
  std::vector<Box> boxes_;  ///< for each rank and level
  std::vector<Box> hulls_;  ///< of each rank's
  Box offsets_;             ///< how far any sphere reaches from its centre
  bool has_boxes_ = false;
  bool have_changed_ = false;
  std::vector<GhostDemand> demands_;
  std::vector<int> suppliers_;
};

}  // namespace scree
