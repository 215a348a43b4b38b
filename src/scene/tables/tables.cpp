// Reads all the tables of a scene, each after those that it needs.
#include "src/scene/assemblies/expansion.hpp"
#include "src/scene/shapes/free_mesh.hpp"

namespace scree {
namespace {

void read_in_order(Value& document, Expansion& expansion, Scene& scene) {
  const Table top(
      Field(document, "", expansion.scope()),
      {"parameters", "time",  "world",    "solver",   "material", "pair",  "body",  "joint",
       "include",    "chain", "assembly", "grains",   "sink",     "meter", "probe", "field",
       "fluid",      "start", "output",   "parallel", "cell",     "bond"});

  // Any formula may refer to a series, so the names come first.
  SceneRegistry& all = expansion.names();
  const auto declare = [&](const char* key, std::size_t most, NameIndex& names) {
    std::vector<Field> tables = Table::named_entries_of(top.get(key), most);
    for (const Field& table : tables) names.add(table.key());
    return tables;
  };
  const std::vector<Field> grains = declare("grains", limits::grains_tables, all.grains);
  const std::vector<Field> sinks = declare("sink", limits::regions, all.sinks);
  const std::vector<Field> meters =
      top.find("meter") ? declare("meter", limits::regions, all.meters) : std::vector<Field>{};
  const std::vector<Field> bonds =
      top.find("bond") ? declare("bond", limits::regions, all.bonds) : std::vector<Field>{};
  all.has_cell = top.find("cell").has_value();
  const std::vector<Field> probes = declare("probe", limits::regions, all.probes);
  Table::named_entries_of(top.get("assembly"), limits::assemblies);
  expansion.declare();

  read_time(top.require("time", "a [time] table with an end"), scene);
  read_world(top.get("world"), all.has_cell, scene);
  read_start(top.get("start"), scene);
  expansion.read_materials();
  for (const Field& table : grains) scene.grains.push_back(read_grains(table, scene));
  expansion.read_bodies();
  add_facets_to_revolved_walls(scene);
  expansion.read_joints();
  if (const auto fluid = top.find("fluid")) scene.fluid = read_fluid(*fluid, scene.periodicity);
  if (all.has_cell) scene.cell = read_cell(top, scene);
  for (const Field& table : bonds) scene.bonds.push_back(read_bond(table, scene));
  read_solver(top.get("solver"), scene);
  for (const Field& table : sinks) scene.sinks.push_back(read_sink(table, scene));
  for (const Field& table : meters) scene.meters.push_back(read_meter(table));
  for (const Field& table : probes) scene.probes.push_back(read_probe(table, scene));
  for (const Field& table : Table::named_entries_of(top.get("field"), limits::regions)) {
    scene.fields.push_back(read_field(table, scene));
  }
  read_output(top.get("output"), scene);
  read_parallel(top.get("parallel"), scene);
  scene.formulas_read_probes = all.has_read_probes;
}

}  // namespace

std::set<std::string> read_tables(Value& document, const AssemblyFiles& files, Scene& scene) {
  Expansion expansion(document, files, scene);
  try {
    read_in_order(document, expansion, scene);
  } catch (const InputError& error) {
    throw with_more(error, expansion.include_trace());
  }
  return std::move(expansion.names().read_by_copies);
}

}  // namespace scree
