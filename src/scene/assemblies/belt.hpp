// The path of a closed chain: an anticlockwise loop round wheels in the plane z = 0, with pins at
// equal chords along it.
#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "kernels/math/vec3.hpp"

namespace scree {

/// Why a loop cannot be laid. The text follows the chain's name in a message, as in "is too short".
struct BeltFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct BeltWheel {
  Vec3d centre;
  double radius = 0;       ///< negative if the wheel is outside the loop
  std::size_t number = 0;  ///< its index in the user's list
  bool is_slack_after = true;
};

class Belt {
 public:
  /// The wheels may be listed either way round. Those that a taut loop misses are left out.
  explicit Belt(std::vector<BeltWheel> wheels);

  /// The length of the taut loop.
  [[nodiscard]] double length() const { return length_; }

  /// The point at the distance `along`, measured on the taut loop from where it meets the first
  /// wheel. Each slack span bows out by `bulge` times its length, and still leaves its wheels along
  /// their tangents.
  [[nodiscard]] Vec3d point(double along, double bulge) const;

  /// The `along` of the first pin, which is on the first wheel in the given direction from its
  /// centre. If the loop does not touch the wheel there, the pin moves on by whole chords of
  /// `pitch`. Without a direction it is at the middle of the wheel's arc.
  [[nodiscard]] double seat(const std::optional<Vec3d>& direction, double pitch) const;

 private:
  /// An arc on a wheel, and the span that leaves it.
  struct BeltSection {
    BeltWheel wheel;
    double start = 0;
    Vec3d arriving;  ///< the loop's outward normal where the arc begins; `leaving`, where it ends
    Vec3d leaving;
    double arc = 0;
    double span = 0;
  };

  std::vector<BeltSection> sections_;
  double length_ = 0;
};

struct BeltRequest {
  std::size_t count = 0;
  std::optional<double> pitch;  ///< empty for a taut loop
  std::optional<Vec3d> first_pin;
  bool sags_inward = false;
};

struct BeltPins {
  double pitch = 0;
  std::vector<Vec3d> pins;
};

BeltPins lay_pins(const Belt& belt, const BeltRequest& request);

}  // namespace scree
