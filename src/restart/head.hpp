// The head of a checkpoint: everything in it except the grains.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "src/results/bookmark.hpp"
#include "src/setup/population.hpp"
#include "src/step/state.hpp"

namespace scree {

/// The initial state of a named body. It differs from the scene's if the run used `start.from`.
struct BodyStart {
  std::string name;
  std::uint64_t shape_count = 0;
  Pose pose;
  Vec3d velocity;
  Vec3d angular_velocity;
};

/// The properties that must match for a joint to keep its state in another scene.
struct JointIdentity {
  std::string name;
  JointType type = JointType::fixed;
  std::array<std::string, 2> bodies;  ///< empty for the ground

  bool operator==(const JointIdentity&) const = default;
};

inline JointIdentity identity_of(const JointTable& joint, const Scene& scene) {
  const auto name_of = [&](Index body) { return body == no_index ? "" : scene.bodies[body].name; };
  return {joint.name, joint.type, {name_of(joint.bodies[0]), name_of(joint.bodies[1])}};
}

/// The location and checksum of one block of grains in the file.
struct Block {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;
  std::uint64_t grains = 0;
};

/// A field of `Grain` that the blocks hold.
struct StoredField {
  std::string name;
  std::uint64_t bytes = 0;

  bool operator==(const StoredField&) const = default;
};

struct CheckpointHead {
  std::string program;  ///< the version of Scree that wrote it
  std::string scene;    ///< the scene as run, with its defaults filled in
  /// The scene without its defaults. Empty in format 3, which does not record which keys were
  /// given.
  std::string given_scene;
  bool is_finished = false;
  double step = 0;       ///< s: the time over which the impulses acted
  double mass_unit = 0;  ///< kg: the unit of mass of the impulses
  std::vector<std::string> grain_tables;
  std::vector<BodyStart> bodies;
  std::vector<JointIdentity> joints;
  Census census;
  SolverState solver_state;
  ResumeState resume_state;
  Bookmark bookmark;
  std::vector<Block> blocks;
  std::vector<StoredField> grain_fields;  ///< in the order in which they are stored
};

}  // namespace scree
