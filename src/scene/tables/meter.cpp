// [meter.NAME]: a disc or a rectangle that counts the grains which cross it.
#include "src/scene/tables/tables.hpp"

namespace scree {

MeterTable read_meter(const Field& field) {
  const Table table(field, {"center", "normal", "radius", "size"});
  Meter meter{table.require("center", "[x, y, z]").vector(),
              table.require("normal", "the direction that counts as forward").direction()};
  const Vec3d level = cross(Vec3d{0, 0, 1}, meter.normal);
  meter.across = length(level) > 1e-9 ? level / length(level) : Vec3d{1, 0, 0};
  if (const auto size = table.find("size")) {
    table.refuse_keys({"radius"}, "cannot go with \"size\"; keep one");
    const std::vector<Field> sides = size->list(2, "[width, height]");
    meter.half_width = sides[0].within(limits::extent) / 2;
    meter.half_height = sides[1].within(limits::extent) / 2;
  } else {
    meter.radius =
        table.require("radius", "of a disc; or the \"size\" of a rectangle").within(limits::extent);
  }
  return {field.key(), meter};
}

}  // namespace scree
