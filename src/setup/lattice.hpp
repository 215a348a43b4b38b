// A lattice of numbered slots in a region. Slots are equal spheres that do not overlap, and each
// holds at most one grain.
#pragma once

#include <array>
#include <optional>

#include "kernels/shapes/volume.hpp"

namespace scree {

/// Fills the box around a volume, in the volume's axes. It is face-centred cubic, which is every
/// other node of a cubic grid, unless the box is so thin that a simple cubic lattice holds more.
class Lattice {
 public:
  /// `pitch` is the distance between neighbouring slots, and so their diameter.
  Lattice(const Volume& volume, double pitch);

  /// The lattice of the largest pitch with at least `slots` slots, or else the one with
  /// `least_pitch`.
  static Lattice loosest(const Volume& volume, double slots, double least_pitch);

  [[nodiscard]] const Volume& volume() const { return volume_; }
  [[nodiscard]] double pitch() const { return pitch_; }
  [[nodiscard]] double slot_count() const { return slot_count_; }
  /// All slot numbers are below this.
  [[nodiscard]] std::uint64_t end() const { return row_length_ * nodes_[1] * nodes_[2]; }

  /// A slot's centre in the volume's axes. Empty for the number that a short row leaves unused.
  [[nodiscard]] std::optional<Vec3d> centre(std::uint64_t slot) const;

  /// Whether `test(slot, centre)` holds for any slot that a sphere reaches into.
  template <class Test>
  [[nodiscard]] bool any_slot_near(const Vec3d& point, double radius, const Test& test) const {
    const double reach = radius + pitch_ / 2;
    const Node first = nodes_below(point - Vec3d{reach, reach, reach});
    const Node last = nodes_below(point + Vec3d{reach, reach, reach});
    for (std::uint64_t z = first[2]; z < last[2]; ++z) {
      for (std::uint64_t y = first[1]; y < last[1]; ++y) {
        for (std::uint64_t x = first[0] + skip({first[0], y, z}); x < last[0]; x += stride()) {
          const Vec3d slot_centre = position({x, y, z});
          const Vec3d offset = slot_centre - point;
          if (dot(offset, offset) < square(reach) && test(number({x, y, z}), slot_centre)) {
            return true;
          }
        }
      }
    }
    return false;
  }

 private:
  using Node = std::array<std::uint64_t, 3>;

  /// The number of grid nodes from one slot to the next in a row.
  [[nodiscard]] std::uint64_t stride() const { return is_face_centred_ ? 2 : 1; }
  /// The number of nodes from `node` to the first slot at or after it in its row: 0 or 1.
  [[nodiscard]] std::uint64_t skip(const Node& node) const {
    return is_face_centred_ ? (node[0] + node[1] + node[2]) % 2 : 0;
  }
  [[nodiscard]] std::uint64_t number(const Node& node) const {
    return (node[2] * nodes_[1] + node[1]) * row_length_ + node[0] / stride();
  }
  [[nodiscard]] Vec3d position(const Node& node) const {
    const Vec3d steps{static_cast<double>(node[0]), static_cast<double>(node[1]),
                      static_cast<double>(node[2])};
    return (steps - middle_) * spacing_;
  }
  /// Along each axis, the number of nodes that lie below a point.
  [[nodiscard]] Node nodes_below(const Vec3d& point) const;

  Volume volume_;
  double pitch_;
  bool is_face_centred_ = false;
  double spacing_ = 0;  ///< of the grid
  double slot_count_ = 0;
  Node nodes_{};
  Vec3d middle_;  ///< of the grid, in nodes
  std::uint64_t row_length_ = 0;
};

}  // namespace scree
