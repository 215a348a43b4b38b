// Joints as kernels see them: rows of a linear problem whose impulses may be bounded.
#pragma once

#include "kernels/bodies/shared_body.hpp"

namespace scree {

/// One Jacobian row of a joint. A unit impulse exerts the screws `on` its two bodies, and the same
/// screws map their velocities to the row's speed.
struct JointRow {
  Screw on[2];
  Index bodies[2] = {no_index, no_index};  ///< `no_index` for a body that is never free
};

/// The row's speed, given the velocity of each named body.
SCREE_INLINE double speed_of(const JointRow& row, Span<const Screw> velocities) {
  const auto part = [&](Index end) {
    return row.bodies[end] == no_index ? 0 : dot(row.on[end], velocities[row.bodies[end]]);
  };
  return part(0) + part(1);
}

/// A row's status in the active set: `held` as an equality, or with its impulse at a bound.
/// `unknown` occurs only as a guess.
enum class Hold : std::uint64_t { unknown, held, at_low, at_high };

/// The holds of a joint's rows fit in one word, in two bits each.
inline Hold hold_in(std::uint64_t holds, Index row) { return Hold{holds >> (2 * row) & 3U}; }
inline std::uint64_t bits_of(Hold hold, Index row) {
  return static_cast<std::uint64_t>(hold) << (2 * row);
}

/// The condition on one row: bias + change of speed + compliance × impulse = 0, unless the impulse
/// is at `low` or `high`. By default the row exerts nothing.
struct RowLaw {
  double bias = 0;
  double compliance = 0;
  double low = 0;
  double high = 0;
  /// The speed that would remove a motor's position error in one step. `Mechanism::prepare`
  /// subtracts it from the bias, limited to what the motor could brake again.
  double lag = 0;
  double most_lag = infinity;  ///< the limit on that from the motor's top speed
  Hold guess = Hold::unknown;
};

struct RowState {
  double impulse = 0;
  double softening = 0;  ///< the compliance added to keep its pivot from vanishing
  Hold hold = Hold::held;
};

/// The rows of one joint.
struct JointRows {
  Index first_row = 0;
  Index end_row = 0;
  Index bodies[2] = {no_index, no_index};  ///< `no_index` for a body that is never free
};

/// A node of a mechanism's elimination tree. Its joints tie subassemblies and lone bodies into a
/// larger subassembly, whose *handles* are the bodies that have further joints.
struct Front {
  Index first_joint = 0;
  Index end_joint = 0;
  Index first_row = 0;
  Index row_count = 0;
  Index first_handle = 0;  ///< in a list of bodies
  Index handle_count = 0;
  Index children[2] = {no_index, no_index};  ///< the fronts that made the subassemblies
  Index first_entry = 0;                     ///< of its square matrix

  /// The size of that matrix: the front's rows, and then six coordinates for each handle.
  [[nodiscard]] SCREE_INLINE Index size() const { return row_count + 6 * handle_count; }
};

/// The rows and the free bodies that joints link into one.
struct MechanismRows {
  Index first_row = 0;
  Index end_row = 0;
  Index first_body = 0;  ///< in a list of bodies
  Index end_body = 0;
  /// The range of its levels, in a list of each level's first front. The fronts of a level share no
  /// body, and their children are in earlier levels.
  Index first_level = 0;
  Index end_level = 0;
  double least_pivot = 0;  ///< the smallest pivot allowed ÷ the row's diagonal entry of W
};

}  // namespace scree
