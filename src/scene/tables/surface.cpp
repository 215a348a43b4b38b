// The keys of a body that say how its surface slides over it, and how it wears.
#include "src/scene/tables/tables.hpp"

namespace scree {

void read_surface(const Table& table, BodyTable& body) {
  if (body.shapes.empty())
    table.refuse_keys({"surface_velocity", "surface_spin", "wear"}, "needs a \"shape\"");
  SurfaceMotion& surface = body.surface;
  if (const auto velocity = table.find("surface_velocity")) {
    const std::vector<Field> items = velocity->list(3, "[x, y, z], in the body's axes");
    surface.velocity = {items[0].formula(), items[1].formula(), items[2].formula()};
  }
  if (const auto field = table.find("surface_spin")) {
    const Table spin(*field, {"axis", "at", "speed"});
    surface.axis = spin.get("axis", list_of(surface.axis)).direction();
    surface.at = spin.get("at", list_of(surface.at)).vector();
    surface.speed = spin.require("speed", "in rad/s").formula();
  }
  if (const auto field = table.find("wear")) {
    const Table wear(*field, {"coefficient", "hardness"});
    const double coefficient =
        wear.require("coefficient", "Archard's, such as 1e-4").within({0, 1e6, ""});
    body.wear_rate =
        coefficient / wear.require("hardness", "in Pa, such as 2e9").within({1e-6, 1e15, " Pa"});
  }
}

}  // namespace scree
