// [bond.NAME]: cement between the spheres that touch at the start.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// The largest strain at the tensile strength. The bond law assumes small strains.
constexpr double most_stretch = 0.05;
/// The default ratio of Young's modulus to strength, about as in rock.
constexpr double usual_stiffness = 2000;

Index read_bonded_table(const Field& name, const Scene& scene) {
  const Index group = name.one_of(name.scope().all->grains, "grains table", "tables");
  const GrainsTable& table = scene.grains[group];
  const auto refuse_if = [&](bool is_unfit, std::string_view reason) {
    if (is_unfit) name.refuse(fmt::format("names grains.{}, {}", table.name, reason));
  };
  refuse_if(table.shape.has_value(), "but only spheres can be bonded");
  refuse_if(table.pour() != nullptr, "which are poured; bonds form only at the start");
  refuse_if(table.active.constant().value_or(0) == 0, "which must then always be active");
  return group;
}

/// A bond's default Young's modulus: that of the softest elastic material among its grains, or else
/// a multiple of its strength.
double usual_modulus(const BondTable& bond, const Scene& scene) {
  double softest = infinity;
  for (const Index group : bond.groups) {
    const double modulus = scene.materials[scene.grains[group].material].youngs_modulus;
    if (modulus > 0) softest = min(softest, modulus);
  }
  const double strength = max(bond.cement.tensile_strength, bond.cement.shear_strength);
  return softest < infinity ? softest : usual_stiffness * strength;
}

}  // namespace

BondTable read_bond(const Field& field, const Scene& scene) {
  const Table table(field, {"grains", "radius_ratio", "tensile_strength", "shear_strength",
                            "youngs_modulus", "gap"});
  BondTable bond{field.key(), field.place()};
  const Field grains = table.require("grains", "the names of the grains tables to cement");
  for (const Field& name : grains.one_or_more())
    bond.groups.push_back(read_bonded_table(name, scene));
  if (bond.groups.empty()) grains.refuse("must name at least one grains table");

  Cement& cement = bond.cement;
  cement.radius_ratio = table.get("radius_ratio", {1.0}).within({1e-3, 2, ""});
  const Field tensile = table.require("tensile_strength", "in Pa, such as 1e6");
  cement.tensile_strength = tensile.within(limits::strength);
  cement.shear_strength =
      table.get("shear_strength", {cement.tensile_strength}).within(limits::strength);
  const std::optional<Field> modulus = table.find("youngs_modulus");
  cement.youngs_modulus =
      modulus ? modulus->within(limits::youngs_modulus) : usual_modulus(bond, scene);
  if (cement.tensile_strength > most_stretch * cement.youngs_modulus) {
    tensile.refuse(fmt::format(
        "would stretch a bond by more than {:g}% at a Young's modulus of {:g} Pa. Lower it, or "
        "give the bond a youngs_modulus of at least {:g}",
        100 * most_stretch, cement.youngs_modulus, cement.tensile_strength / most_stretch));
  }
  if (const auto gap = table.find("gap")) cement.gap = gap->within({0, limits::radius.high, " m"});
  return bond;
}

}  // namespace scree
