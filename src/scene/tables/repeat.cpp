// The `repeat` of a shape: a circular or helical pattern, such as teeth round a wheel.
#include "src/scene/tables/tables.hpp"

namespace scree {

std::vector<Pose> read_repeat(const Field& field) {
  const Table table(field, {"count", "angle", "axis", "shift", "at"});
  const std::int64_t count =
      table.require("count", "how many there are in all").whole(1, limits::parts_of_a_shape);
  const double angle =
      table.get("angle", {2 * pi / static_cast<double>(count)}).within(limits::component);
  const Vec3d axis = table.get("axis", list_of(Vec3d{0, 0, 1})).direction();
  const double shift = table.get("shift", {0.0}).within(limits::component);
  const Vec3d at = table.get("at", list_of(Vec3d{})).vector();
  std::vector<Pose> poses;
  for (std::int64_t number = 0; number < count; ++number) {
    const auto steps = static_cast<double>(number);
    const Quaternion turn = turned({}, axis * (angle * steps));
    poses.push_back({at - rotate(turn, at) + axis * (shift * steps), turn});
  }
  return poses;
}

}  // namespace scree
