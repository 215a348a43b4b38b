#include "src/setup/confinement.hpp"

namespace scree {

Confinement::Confinement(const Scene& scene, Index group, const Region& region)
    : volume_(region), obstacles_(scene, starting_shapes(scene, bodies_in_the_way(scene, group))) {
  const auto* cylinder = std::get_if<CylinderRegion>(&region);
  if (cylinder != nullptr) inner_radius_ = cylinder->inner_radius;
  for (int axis = 0; axis < 3; ++axis) {
    const double period = scene.periodicity.period()[axis];
    const bool is_flat = cylinder == nullptr || std::fabs(cylinder->axis[axis]) == 1;
    const double size = volume_.bounds().high[axis] - volume_.bounds().low[axis];
    if (is_flat && period > 0 && size >= period * (1 - 1e-9)) closed_[axis] = 0;
  }
}

Vec3d Confinement::point_at(const Vec3d& fractions) const {
  return volume_.to_world(scale(fractions - Vec3d{0.5, 0.5, 0.5}, volume_.size()));
}

Vec3d Confinement::way_in(const Ball& sphere) const {
  const Vec3d local = volume_.to_local(sphere.centre);
  const Vec3d room = volume_.size() / 2.0 - Vec3d{1, 1, 1} * sphere.radius;
  Vec3d inside = highest(lowest(local, room), -room);
  if (volume_.is_round()) {
    const Proximity radial = proximity_at({local.x, local.y, 0}, {1, 0, 0}, 0);
    const double nearest = inner_radius_ > 0 ? inner_radius_ + sphere.radius : 0;
    const double change = clamp(radial.distance, nearest, room.x) - radial.distance;
    inside = Vec3d{local.x, local.y, inside.z} + radial.normal * change;
  }
  return scale(volume_.to_world(inside) - volume_.to_world(local), closed_);
}

bool Confinement::holds(const Ball& sphere) const {
  return length(way_in(sphere)) <= volume_.rounding() && !obstacles_.overlap(sphere);
}

Vec3d Confinement::pushed_in(const Ball& sphere) const {
  return obstacles_.pushed_out({sphere.centre + way_in(sphere), sphere.radius});
}

double Confinement::open_volume(const GivenGrains& given) const {
  // A low-discrepancy sequence: multiples of these, modulo 1, cover a cube evenly. They are 1/x,
  // 1/x² and 1/x³ for the positive root of x⁴ = x + 1.
  constexpr Vec3d stride{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  constexpr int samples = 1 << 16;
  double inside = 0;
  double open = 0;
  for (int i = 1; i <= samples; ++i) {
    const Vec3d far = stride * i;
    const Ball point{
        point_at({std::fmod(far.x, 1.0), std::fmod(far.y, 1.0), std::fmod(far.z, 1.0)}),
        volume_.rounding()};
    if (length(way_in(point)) > volume_.rounding()) continue;
    ++inside;
    open += obstacles_.overlap(point) || given.overlap(point) ? 0 : 1;
  }
  return volume_.capacity() * (inside > 0 ? open / inside : 1);
}

}  // namespace scree
