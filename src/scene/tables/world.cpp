// [world]: gravity and periodic boundaries.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

Periodicity read_periodicity(const Field& field) {
  const Words axes{"x", "y", "z"};
  const Table table(field, axes);
  Periodicity periodicity;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Field> range = table.find(axes[axis]);
    if (!range) continue;
    const std::vector<Field> ends = range->list(2, "[low, high]");
    const double low = ends[0].within(limits::component);
    const double high = ends[1].within(limits::component);
    if (low < high) periodicity.repeat(axis, low, high);
    if (!periodicity.repeats(axis)) {
      range->refuse(fmt::format("must be [low, high], the smaller first, not [{}, {}]", low, high));
    }
  }
  return periodicity;
}

}  // namespace

void read_world(const Field& field, bool has_cell, Scene& scene) {
  const Table table(field, {"gravity", "periodic"});
  const Field gravity = table.get("gravity", list_of(has_cell ? Vec3d{} : scene.gravity));
  scene.gravity = gravity.vector();
  if (has_cell && !(scene.gravity == Vec3d{}))
    gravity.refuse("must be zero with a [cell], in which nothing holds the grains up");
  const Field periodic = table.get("periodic");
  scene.periodicity = read_periodicity(periodic);
  scene.periodicity_place = periodic.place();
}

}  // namespace scree
