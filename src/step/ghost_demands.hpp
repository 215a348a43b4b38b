// Which ranks need ghosts from which. All ranks know the same boxes, so each works this out alone.
#pragma once

#include "comm/communicator.hpp"
#include "kernels/detect/level_bounds.hpp"

namespace scree {

/// `rank` needs a ghost of each sphere that reaches any of the boxes, moved by the periodic
/// `shift`.
struct GhostDemand {
  int rank;
  Vec3d shift;
  std::vector<Box> boxes;
  std::vector<Box> earlier_boxes;  ///< the boxes before their last change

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

  /// Whether the last `publish` changed any rank's boxes.
  [[nodiscard]] bool have_changed() const { return have_changed_; }
  /// The demands on this rank, in the order of the ranks that make them.
  [[nodiscard]] const std::vector<GhostDemand>& all() const { return demands_; }
  /// The boxes of a rank, one for each level.
  [[nodiscard]] std::span<const Box> boxes_of(int rank) const;
  /// The ranks from which this one needs ghosts, ascending.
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
  std::vector<Box> hulls_;  ///< around all boxes of each rank
  Box offsets_;             ///< how far any sphere reaches from its centre
  bool has_boxes_ = false;
  bool have_changed_ = false;
  std::vector<GhostDemand> demands_;
  std::vector<int> suppliers_;
};

}  // namespace scree
