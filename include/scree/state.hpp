// What a simulation tells of itself. The fields mean what the columns of the result files do.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace scree::api {

using Vector = std::array<double, 3>;
using Quaternion = std::array<double, 4>;  ///< w, x, y, z

/// How the last step went.
struct StepState {
  std::uint64_t steps = 0;  ///< so far
  double time = 0;
  std::uint64_t bodies = 0;    ///< grains and named bodies
  std::uint64_t contacts = 0;  ///< open ones too
  std::uint64_t iterations = 0;
  double residual = 0;
  double max_overlap = 0;
  double kinetic_energy = 0;
  std::uint64_t unconverged_steps = 0;  ///< so far
  double step = 0;  ///< s: its length, or that of its shortest part if it was divided
};

struct GrainState {
  std::uint64_t id = 0;
  std::uint32_t group = 0;  ///< its place in `Simulation::groups`
  Vector position{};
  Quaternion orientation{};
  Vector velocity{};
  Vector angular_velocity{};
  double radius = 0;
};

/// One field of many grains, such as "position" or "radius".
struct GrainArray {
  std::string name;
  std::size_t components = 1;
  /// `components` numbers for the first grain, then those of the second, and so on.
  std::variant<std::vector<double>, std::vector<float>, std::vector<std::uint32_t>,
               std::vector<std::uint64_t>>
      values;
};

struct BodyState {
  std::uint64_t id = 0;
  Vector position{};  ///< of its origin
  Quaternion orientation{};
  Vector velocity{};
  Vector angular_velocity{};
  Vector force{};          ///< of its contacts in the last step
  Vector torque{};         ///< likewise, about its origin
  double wear_volume = 0;  ///< m³, so far
};

struct JointState {
  Vector force{};   ///< on the second body in the last step
  Vector torque{};  ///< likewise, about its anchor
  double error = 0;
  double position = 0;
  double speed = 0;
  double effort = 0;
};

struct SinkState {
  std::uint64_t count = 0;  ///< so far
  double mass = 0;
};

/// Of some grains. In a probe each counts by its share, and at a meter with its sign.
struct Amount {
  double count = 0;
  double mass = 0;
};

struct ProbeState {
  double grains = 0;
  double solid_fraction = 0;
  double coordination_number = 0;
  Vector velocity{};
  double pressure = 0;
  std::array<Vector, 3> stress{};  ///< compression is positive
};

/// A `[cell]`, with the means of the last step. Matrices are lists of rows.
struct CellState {
  Vector center{};
  std::array<Vector, 3> edges{};  ///< in its columns; the periods are on the diagonal
  std::array<Vector, 3> velocity_gradient{};
  double solid_fraction = 0;
  double coordination_number = 0;
  double pressure = 0;
  std::array<Vector, 3> stress{};  ///< compression is positive
};

/// The bonds of a `[bond.NAME]`.
struct BondState {
  std::uint64_t intact = 0;
  std::uint64_t broken = 0;
};

/// Two bodies that touch, or that carried a force in the last step.
struct ContactState {
  std::uint64_t a = 0;  ///< the lower id
  std::uint64_t b = 0;
  double gap = 0;   ///< negative for an overlap
  Vector normal{};  ///< from a towards b
  Vector point{};   ///< midway between the two surfaces
  Vector force{};   ///< on b
};

}  // namespace scree::api
