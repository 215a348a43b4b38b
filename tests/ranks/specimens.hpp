// One solid of each type, to be run as a grain or as a named body.
#pragma once

#include <optional>

#include "tests/ranks/experiment.hpp"

namespace scree {

struct Specimen {
  std::string shape;  ///< TOML
  double radius;      ///< of the sphere that holds it
  Vec3d half;         ///< its extent along its own axes
};

inline const Specimen ball{"{ type = 'sphere', radius = 0.01 }", r, {r, r, r}};
inline const Specimen block{"{ type = 'box', size = [0.024, 0.016, 0.012] }",
                            length(Vec3d{0.012, 0.008, 0.006}),
                            {0.012, 0.008, 0.006}};
inline const Specimen egg{
    "{ type = 'ellipsoid', radii = [0.009, 0.014, 0.009] }", 0.014, {0.009, 0.014, 0.009}};
inline const Specimen disc{
    "{ type = 'cylinder', radius = 0.012, length = 0.01 }", 0.013, {0.012, 0.012, 0.005}};
inline const Specimen roller{
    "{ type = 'cylinder', radius = 0.012, length = 0.01, orientation = { axis = [1, 0, 0], angle = "
    "'pi / 2' } }",
    0.013,
    {0.012, 0.005, 0.012}};
inline const Specimen pill{
    "{ type = 'capsule', radius = 0.006, length = 0.016, orientation = { axis = [0, 1, 0], angle = "
    "'pi / 2' } }",
    0.014,
    {0.014, 0.006, 0.006}};
inline const std::array specimens{ball, block, egg, disc, roller, pill};

/// A recipe with one specimen in it, on one rank.
class Trial {
 public:
  Trial(Kind kind, const Specimen& specimen, Grain start, Recipe recipe) : kind_(kind) {
    recipe.ranks = Communicator{};
    start.radius = specimen.radius;
    if (kind == Kind::grain) {
      recipe.grains = {start};
      recipe.overrides.push_back("grains.given0.shape=" + specimen.shape);
    } else {
      const Quaternion& q = start.orientation;
      recipe.tables +=
          "[body.specimen]\nmaterial = 'glass'\nshape = " + specimen.shape +
          "\nposition = " + toml(start.position) + "\nvelocity = " + toml(start.velocity) +
          "\nangular_velocity = " + toml(start.angular_velocity) + "\norientation = [" + toml(q.w) +
          ", " + toml(q.v.x) + ", " + toml(q.v.y) + ", " + toml(q.v.z) + "]\n";
    }
    experiment_.emplace(recipe);
  }

  Experiment* operator->() { return &*experiment_; }

  [[nodiscard]] Grain state() const {
    if (kind_ == Kind::grain) return experiment_->sphere(0);
    const BodyReport& body = experiment_->body("specimen");
    return {body.pose.position, body.pose.orientation, body.velocity, body.angular_velocity};
  }
  Grain at(double time) {
    experiment_->run_until(time);
    return state();
  }

 private:
  Kind kind_;
  std::optional<Experiment> experiment_;
};

inline const std::string no_friction = "material.glass.friction=0";

}  // namespace scree
