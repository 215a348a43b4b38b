#include "src/scene/tables/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "src/scene/elastic_law.hpp"
#include "src/scene/sieve.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// Marks a value that a material omits. It is infinite, so that the minimum of two takes the other
/// material's.
constexpr double omitted = infinity;

struct LawKey {
  std::string_view name;
  double SurfaceLaw::*value;
  limits::Range range;
};

constexpr std::array<LawKey, 6> law_keys{
    {{"friction", &SurfaceLaw::friction, limits::friction},
     {"restitution", &SurfaceLaw::restitution, {0, 1, ""}},
     {"rolling_friction", &SurfaceLaw::rolling_friction, limits::friction},
     {"spinning_friction", &SurfaceLaw::spinning_friction, limits::friction},
     {"cohesion_force", &SurfaceLaw::cohesion_force, {0, 1e12, " N"}},
     {"cohesion_range", &SurfaceLaw::cohesion_range, {1e-12, limits::radius.high, " m"}}}};

Table open_contact_table(const Field& field, Words keys) {
  for (const LawKey& key : law_keys) keys.push_back(key.name);
  keys.emplace_back("liquid");
  return {field, keys};
}

/// Reads the keys that the table has. The others keep their values from `law`.
SurfaceLaw read_law(const Table& table, SurfaceLaw law) {
  for (const LawKey& key : law_keys) {
    if (const std::optional<Field> given = table.find(key.name))
      law.*key.value = given->within(key.range);
  }
  return law;
}

SurfaceLaw spinning_as_rolling(SurfaceLaw law) {
  if (law.spinning_friction == omitted) law.spinning_friction = law.rolling_friction;
  return law;
}

SurfaceLaw with_defaults(SurfaceLaw law) {
  law = spinning_as_rolling(law);
  for (const LawKey& key : law_keys) {
    if (law.*key.value == omitted) law.*key.value = 0;
  }
  return law;
}

/// Combines the laws of two materials by the minimum of each value. The spinning friction stays
/// omitted if both omit it.
SurfaceLaw smaller_of_each(SurfaceLaw a, SurfaceLaw b) {
  if (a.spinning_friction != omitted || b.spinning_friction != omitted) {
    a = spinning_as_rolling(a);
    b = spinning_as_rolling(b);
  }
  for (const LawKey& key : law_keys) a.*key.value = std::min(a.*key.value, b.*key.value);
  return a;
}

Liquid read_liquid(const Table& contact, const Liquid& fallback) {
  const std::optional<Field> field = contact.find("liquid");
  if (!field) return fallback;
  const Table table(*field, {"volume", "surface_tension", "contact_angle"});
  const Field volume = table.require("volume", "of one bridge, in m³");
  if (volume.number() == 0) return {};
  return {volume.within({1e-27, 1e3, " m³"}),
          table.require("surface_tension", "in N/m; water has 0.072").within({1e-9, 1e6, " N/m"}),
          table.get("contact_angle", {0.0}).within({0, pi / 2, " rad"})};
}

/// One wet surface is enough for a bridge.
Liquid liquid_between(const Liquid& a, const Liquid& b) {
  if (a.volume == 0 || b.volume == 0) return a.volume == 0 ? b : a;
  return {min(a.volume, b.volume), min(a.surface_tension, b.surface_tension),
          min(a.contact_angle, b.contact_angle)};
}

/// The rupture distance is that of Lian, Thornton and Adams, "A Theoretical Study of the Liquid
/// Bridge Forces between Two Rigid Spherical Bodies".
SurfaceLaw with_bridge(SurfaceLaw law, const Liquid& liquid) {
  if (liquid.volume == 0) return law;
  law.bridge = {2 * pi * liquid.surface_tension * sine_cosine(liquid.contact_angle).cosine,
                1 / liquid.volume, (1 + liquid.contact_angle / 2) * cube_root(liquid.volume)};
  return law;
}

bool is_same_law(const SurfaceLaw& a, const SurfaceLaw& b) {
  return a.bridge == b.bridge && std::ranges::all_of(law_keys, [&](const LawKey& key) {
           return a.*key.value == b.*key.value;
         });
}

/// Reads a material's density and elastic constants. The name is left empty.
Material read_bulk(const Table& table) {
  Material material{.density =
                        table.require("density", "in kg/m³, such as 2500").within(limits::density)};
  if (const std::optional<Field> modulus = table.find("youngs_modulus")) {
    material.youngs_modulus = modulus->within(limits::youngs_modulus);
    material.poissons_ratio = table.get("poissons_ratio", {0.3}).within({-0.99, 0.5, ""});
  } else {
    table.refuse_keys({"poissons_ratio"}, "has no effect without youngs_modulus");
  }
  return material;
}

bool is_same_bulk(const Material& a, const Material& b) {
  return a.density == b.density && a.youngs_modulus == b.youngs_modulus &&
         a.poissons_ratio == b.poissons_ratio;
}

Index find_material(const std::string& name, const Field& where) {
  const NameIndex& materials = where.scope().all->materials;
  if (const auto found = where.scope().find(materials, name)) return *found;
  where.refuse(
      fmt::format("names the unknown material {}; {}", cite(name),
                  suggest(name, where.scope().visible(materials), "[material.NAME] tables")));
}

void name_material(const Field& field, const std::string& name, Index material) {
  NameIndex& names = field.scope().all->materials;
  if (names.add(name, material) || names.find(name) == material) return;
  field.refuse(
      fmt::format("makes the name {}, which another table has made; rename one", cite(name)));
}

}  // namespace

Index MaterialReader::add(const Field& field, const std::string& name, const Material& bulk,
                          const SurfaceLaw& law, const Liquid& liquid) {
  if (own_laws_.size() == limits::materials) {
    field.refuse(fmt::format("is one too many: the limit is {}", limits::materials));
  }
  const auto number = static_cast<Index>(own_laws_.size());
  name_material(field, name, number);
  scene_.materials.emplace_back(bulk).name = name;
  own_laws_.push_back(law);
  liquids_.push_back(liquid);
  tables_.push_back(&field.value());
  return number;
}

void MaterialReader::read(const Field& materials, const std::string& family) {
  for (const Field& field : Table::named_entries_of(materials, limits::materials)) {
    const Table table = open_contact_table(field, {"density", "youngs_modulus", "poissons_ratio"});
    const Material bulk = read_bulk(table);
    const Field friction = table.require("friction", "Coulomb's coefficient, such as 0.4");
    const SurfaceLaw law =
        read_law(table, {.friction = friction.number(),
                         .restitution = omitted,
                         .rolling_friction = omitted,
                         .spinning_friction = omitted,
                         .cohesion_force = table.get("cohesion_force", {0.0}).number(),
                         .cohesion_range = omitted});
    const Liquid liquid = read_liquid(table, {});

    std::optional<Index> shared = field.scope().all->materials.find(family + field.key());
    if (!shared || tables_[*shared] != &field.value())
      shared = add(field, family + field.key(), bulk, law, liquid);
    const std::string name = field.scope().prefix + field.key();
    if (is_same_bulk(scene_.materials[*shared], bulk) && is_same_law(own_laws_[*shared], law) &&
        liquids_[*shared] == liquid) {
      name_material(field, name, *shared);
    } else {
      add(field, name, bulk, law, liquid);
    }
  }
}

void MaterialReader::combine() {
  for (std::size_t a = 0; a < own_laws_.size(); ++a) {
    for (std::size_t b = 0; b < own_laws_.size(); ++b) {
      const SurfaceLaw law = with_bridge(with_defaults(smaller_of_each(own_laws_[a], own_laws_[b])),
                                         liquid_between(liquids_[a], liquids_[b]));
      scene_.laws.push_back(with_elasticity(law, scene_.materials[a], scene_.materials[b]));
    }
  }
}

void MaterialReader::read_pair(const Field& pair, Index a, Index b) {
  const std::size_t count = own_laws_.size();
  const Table table = open_contact_table(pair, {});
  const SurfaceLaw law =
      with_bridge(with_defaults(read_law(table, smaller_of_each(own_laws_[a], own_laws_[b]))),
                  read_liquid(table, liquid_between(liquids_[a], liquids_[b])));
  const SurfaceLaw& of_first_copy = pairs_.try_emplace({&pair.value(), a, b}, law).first->second;
  if (!is_same_law(law, of_first_copy))
    pair.refuse("differs between copies that share its materials");
  scene_.laws[a * count + b] = scene_.laws[b * count + a] =
      with_elasticity(law, scene_.materials[a], scene_.materials[b]);
}

void MaterialReader::read_pairs(const Field& pairs) {
  std::set<std::pair<Index, Index>> given;
  for (const Field& first : Table::named_entries_of(pairs, limits::materials)) {
    const Index a = find_material(first.key(), first);
    for (const Field& pair : Table::named_entries_of(first, limits::materials)) {
      const Index b = find_material(pair.key(), pair);
      if (!given.insert(std::minmax(a, b)).second) {
        pair.refuse(fmt::format("repeats pair.{}.{}; keep one", pair.key(), first.key()));
      }
      read_pair(pair, a, b);
    }
  }
}

bool is_key_of_surface_law(std::string_view key) {
  return std::ranges::count(law_keys, key, &LawKey::name) > 0;
}

bool agree_on(std::string_view key, const std::vector<SurfaceLaw>& a,
              const std::vector<SurfaceLaw>& b) {
  const auto* found = std::ranges::find(law_keys, key, &LawKey::name);
  return found != law_keys.end() && std::ranges::equal(a, b, {}, found->value, found->value);
}

bool is_elastic(const Scene& scene) {
  return std::ranges::any_of(scene.materials,
                             [](const Material& material) { return material.youngs_modulus > 0; });
}

Index read_material_of(const Table& table) {
  const Field material = table.require("material", "the NAME of a [material.NAME] table");
  return find_material(material.text(), material);
}

}  // namespace scree
