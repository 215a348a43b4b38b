// [fluid]: a prescribed flow that acts on the bodies (one-way coupling).
#include <fmt/format.h>
#include <xxhash.h>

#include "src/scene/flows/flow_file.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

constexpr double vast = 1e18;

/// The region that holds fluid. A box that spans a whole period is made unbounded along that axis.
Region read_wet_region(const Field& field, const Periodicity& periodicity) {
  Region region = read_region(field);
  auto* box = std::get_if<BoxRegion>(&region);
  for (int axis = 0; axis < 3 && box != nullptr; ++axis) {
    const double period = periodicity.period()[axis];
    if (period == 0 || box->max[axis] - box->min[axis] < period * (1 - 1e-9)) continue;
    box->min[axis] = -vast;
    box->max[axis] = vast;
  }
  return region;
}

/// Also writes a checksum of the field into the scene as run, so that no run is resumed with
/// another flow.
void read_flow_field(const Table& table, const Field& file, FluidTable& fluid) {
  fluid.file = read_path(file, "three formulas, or the path of a VTK file");
  fluid.field = std::make_shared<FlowField>(read_flow_file(fluid.file, file.place()));
  std::vector<Vec3d> all = fluid.field->velocities;
  all.insert(all.end(), {fluid.field->origin, fluid.field->spacing});
  const std::uint64_t sum = XXH3_64bits(all.data(), all.size() * sizeof(Vec3d));
  table.field().value().set("checksum", {fmt::format("{:016x}", sum)});
}

}  // namespace

FluidTable read_fluid(const Field& field, const Periodicity& periodicity) {
  const Table table(field, {"density", "viscosity", "velocity", "region", "checksum"});
  FluidTable fluid{table.require("density", "in kg/m³, such as 1000").within(limits::density),
                   table.require("viscosity", "in Pa s, such as 1e-3").within(limits::viscosity),
                   BoxRegion{{-vast, -vast, -vast}, {vast, vast, vast}}};
  if (const auto region = table.find("region"))
    fluid.region = read_wet_region(*region, periodicity);

  const std::optional<Field> velocity = table.find("velocity");
  if (!velocity) return fluid;
  if (velocity->value().is<std::string>()) {
    read_flow_field(table, *velocity, fluid);
    return fluid;
  }
  Scope in_space = field.scope();
  in_space.has_position = true;
  const std::vector<Field> items =
      Field(velocity->value(), velocity->path(), in_space).list(3, "[x, y, z], or a VTK file");
  fluid.velocity = {items[0].formula(), items[1].formula(), items[2].formula()};
  fluid.varies_in_space = in_space.all->has_read_position;
  return fluid;
}

}  // namespace scree
