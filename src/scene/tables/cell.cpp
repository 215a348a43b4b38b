// [cell]: how the periodic cell deforms.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// The cell is a sample of an infinite bed, so it cannot hold anything with a fixed position, such
/// as a body, a sink or an inlet.
void require_grains_alone(const Table& top, const Field& cell, const Scene& scene) {
  const auto refuse_if = [&](bool is_there, std::string_view kind, const std::string& name) {
    if (!is_there) return;
    cell.refuse(fmt::format("is a sample of grains alone, and cannot go with {}{}", kind, name));
  };
  const auto refuse_any = [&](std::string_view kind, const auto& tables) {
    for (const auto& table : tables) refuse_if(true, kind, table.name);
  };
  refuse_any("body.", scene.bodies);
  for (const char* kind : {"sink", "meter"}) {
    if (const auto tables = top.find(kind)) refuse_if(!tables->value().items.empty(), "a ", kind);
  }
  refuse_if(scene.fluid.has_value(), "a fluid", "");
  for (const GrainsTable& table : scene.grains) {
    refuse_if(table.pour() != nullptr, "the pour of grains.", table.name);
    refuse_if(table.active.constant().value_or(0) == 0, "the \"active\" of grains.", table.name);
  }
}

}  // namespace

CellTable read_cell(const Table& top, const Scene& scene) {
  const Field field = top.get("cell");
  const Table table(field, {"strain_rate", "stress", "max_strain_rate"});
  for (int axis = 0; axis < 3; ++axis) {
    if (scene.periodicity.repeats(axis)) continue;
    field.refuse(
        fmt::format("needs world.periodic along x, y and z, but it has no {}", "xyz"[axis]));
  }
  require_grains_alone(top, field, scene);

  const Words names{"xx", "yy", "zz", "xy", "xz", "yz"};
  const Table rates(table.get("strain_rate"), names);
  const Table stresses(table.get("stress"), names);
  stresses.refuse_keys({"xy", "xz", "yz"}, "cannot be held; give a shear in cell.strain_rate");
  CellTable cell{field.place()};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Field> rate = rates.find(names[axis]);
    if (rate) cell.strain_rate[axis] = rate->formula();
    if (const auto shear = rates.find(names[3 + axis])) cell.shear_rate[axis] = shear->formula();
    const std::optional<Field> stress = stresses.find(names[axis]);
    if (!stress) continue;
    if (rate) {
      stress->refuse(fmt::format(
          "cannot go with {}; keep one. cell.max_strain_rate bounds the rate under a stress",
          rate->path()));
    }
    cell.stress[axis] = stress->formula();
    if (cell.stress[axis]->constant()) std::ignore = stress->within(limits::stress);
  }
  if (const auto most = table.find("max_strain_rate")) {
    if (stresses.field().value().items.empty()) most->refuse("has no effect without a stress");
    cell.max_strain_rate = most->within({1e-12, 1e12, " 1/s"});
  }
  return cell;
}

}  // namespace scree
