// The contents of a URDF file: a tree of links and joints. Punctuation in names is replaced, to
// suit a scene.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/math/tensor.hpp"
#include "src/scene/document/field.hpp"

namespace scree::urdf {

struct Inertial {
  std::string place;
  double mass = 0;
  Vec3d centre;
  Tensor inertia;  ///< about the centre, in the link's axes
};

struct Collision {
  Pose origin;
  Value shape;  ///< as in a scene, without its pose. A mesh's `file` is as the URDF has it
};

struct Link {
  std::string name;
  std::string place;
  std::optional<Inertial> inertial;
  std::vector<Collision> collisions;
  Index joint = no_index;  ///< the joint of which it is the child
};

/// The joint's coordinate is `multiplier` × that of `leader` + `offset`.
struct Mimic {
  std::string place;
  Index leader = 0;
  double multiplier = 1;
  double offset = 0;
};

struct Limit {
  std::string place;
  std::optional<std::pair<double, double>> range;
  double effort = infinity;
  double velocity = infinity;
};

struct Joint {
  enum class Type : std::uint8_t { fixed, floating, continuous, revolute, prismatic };

  std::string name;
  std::string place;
  Type type = Type::fixed;
  Index parent = 0;
  Index child = 0;
  Pose origin;          ///< the child's pose in the parent's axes, at the coordinate 0
  Vec3d axis{1, 0, 0};  ///< a unit vector in the child's axes
  Limit limit;
  double damping = 0;
  double friction = 0;
  std::optional<Mimic> mimic;

  [[nodiscard]] bool has_coordinate() const { return type >= Type::continuous; }
};

struct Robot {
  std::vector<Link> links;
  std::vector<Joint> joints;
  std::vector<Index> from_the_root;  ///< the links, breadth first
};

/// Leaves out what the `skip` of `include` names. Throws InputError.
Robot read_robot(std::string_view text, const std::string& file_name, const Field& include);

}  // namespace scree::urdf
