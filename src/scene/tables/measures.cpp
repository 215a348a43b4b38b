// [probe.NAME] and [field.NAME]: where averages over the grains are taken.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {

Region cut_to_periods(Region region, const Periodicity& periodicity) {
  auto* box = std::get_if<BoxRegion>(&region);
  for (int axis = 0; axis < 3 && box != nullptr; ++axis) {
    const double period = periodicity.period()[axis];
    if (!periodicity.repeats(axis) || box->max[axis] - box->min[axis] <= period) continue;
    box->min[axis] = periodicity.low()[axis];
    box->max[axis] = box->min[axis] + period;
  }
  return region;
}

ProbeTable read_probe(const Field& field, const Scene& scene) {
  const Table table(field, {"region"});
  const Field region = table.require("region", "the box or cylinder to measure in");
  const Region shape = read_region(region);
  // With a deforming cell, the box is clipped at each measurement instead.
  return {field.key(), std::holds_alternative<BoxRegion>(shape)
                           ? cut_to_periods(shape, scene.cell ? Periodicity{} : scene.periodicity)
                           : read_region_within(region, scene.periodicity)};
}

FieldTable read_field(const Field& field, const Scene& scene) {
  const Table table(field, {"region", "cells"});
  const Field region = table.require("region", "the box that the grid fills");
  const Region shape = read_region_within(region, scene.periodicity);
  if (!std::holds_alternative<BoxRegion>(shape)) region.refuse("must be a box");
  FieldTable grid{field.key(), Volume(shape).bounds()};

  const Field cells = table.require("cells", "how many along each axis, such as [20, 1, 40]");
  const std::vector<Field> counts = cells.list(3, "[nx, ny, nz]");
  double total = 1;
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = static_cast<int>(counts[axis].whole(1, limits::cells_of_a_field));
    total *= grid.cells[axis];
  }
  if (total > limits::cells_of_a_field) {
    cells.refuse(
        fmt::format("makes {:.0f} cells; the limit is {}", total, limits::cells_of_a_field));
  }
  return grid;
}

}  // namespace scree
