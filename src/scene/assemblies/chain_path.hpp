// Where the pins of a chain lie: round its wheels, or between two points.
#pragma once

#include "src/scene/assemblies/plane_geometry.hpp"
#include "src/scene/document/table.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The pins of a chain, in world coordinates.
struct ChainPath {
  Vec3d axis;
  double pitch = 0;
  std::vector<Vec3d> pins;  ///< one more than the links; a loop's last equals its first

  /// The unit vector from a link's back pin to its front one.
  [[nodiscard]] Vec3d heading(std::size_t link) const;
  /// The origin is midway between the link's pins, with x along its heading and y along the axis.
  [[nodiscard]] Pose pose_of_link(std::size_t link) const;
};

/// `table` is a chain of `count` links. The bodies that are its wheels must be in `scene` already.
ChainPath read_chain_path(const Table& table, std::size_t count, const Scene& scene);

}  // namespace scree
