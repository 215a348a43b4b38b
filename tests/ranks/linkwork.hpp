// Tables of mechanisms, for recipes.
#pragma once

#include <fmt/format.h>

#include "tests/ranks/experiment.hpp"

namespace scree {

/// A body without a shape, as hard to turn about every axis. More keys can be added.
inline std::string link_table(const std::string& name, const Vec3d& position, double mass = 1,
                              double inertia = 0.01) {
  return fmt::format("[body.{}]\nposition = {}\nmass = {}\ninertia = {}\n", name, toml(position),
                     mass, toml(Vec3d{inertia, inertia, inertia}));
}

/// It is named after its bodies, and its place in the report is its place in the recipe.
inline std::string joint_table(const std::string& type, const std::string& a, const std::string& b,
                               const Vec3d& at, const std::string& keys = "") {
  return fmt::format("[joint.{0}_{1}_{2}]\ntype = '{0}'\nbodies = ['{1}', '{2}']\nat = {3}\n{4}\n",
                     type, a, b, toml(at), keys);
}

/// About y.
inline std::string hinge_table(const std::string& a, const std::string& b, const Vec3d& at,
                               const std::string& keys = "") {
  return joint_table("revolute", a, b, at, "axis = [0, 1, 0]\n" + keys);
}

inline const JointReport& joint_of(const Experiment& experiment, std::size_t index = 0) {
  return experiment.report().joints.at(index);
}

}  // namespace scree
