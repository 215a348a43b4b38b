// Reads the tables of a look that set the finishes of groups, and those that add scenery.
#include <fmt/format.h>
#include <fnmatch.h>

#include <set>

#include "src/render/look/look.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree::render {
namespace {

const Words finish_keys{"colour",    "opacity", "roughness", "metallic",
                        "variation", "edges",   "visible",   "cut"};

/// Overrides only the properties that the table gives.
void read_finish(const Table& table, FinishLook& finish) {
  const auto share = [&](std::string_view key, std::optional<double>& value) {
    if (const auto found = table.find(key)) value = found->within({0, 1, ""});
  };
  const auto flag = [&](std::string_view key, std::optional<bool>& value) {
    if (const auto found = table.find(key)) value = found->flag();
  };
  if (const auto found = table.find("colour")) finish.colour = read_colour(*found);
  share("opacity", finish.opacity);
  share("roughness", finish.roughness);
  share("metallic", finish.metallic);
  share("variation", finish.variation);
  flag("edges", finish.has_edges);
  flag("visible", finish.is_visible);
  flag("cut", finish.is_cut);
}

[[noreturn]] void refuse_unknown_name(const Field& entry, const GroupCatalogue& catalogue,
                                      std::string GroupInfo::*name) {
  std::set<std::string_view> names;
  for (const GroupInfo& info : catalogue.groups) names.insert(info.*name);
  names.erase("");
  entry.refuse("is not in this run; " + suggest(entry.key(), {names.begin(), names.end()},
                                                name == &GroupInfo::name ? "groups" : "materials"));
}

/// Each key must equal the member `name` (the name or the material) of some groups, or be a glob
/// pattern, which need not match any.
void read_finishes(const Field& field, std::string GroupInfo::*name, Look& look) {
  for (const Field& entry : Table::entries_of(field, limits::grains_tables)) {
    const Table table(entry, finish_keys);
    FinishLook checked_even_if_unused;
    read_finish(table, checked_even_if_unused);
    bool is_known = entry.key().find_first_of("*?[") != std::string::npos;
    for (std::size_t group = 0; group < look.catalogue.groups.size(); ++group) {
      if (fnmatch(entry.key().c_str(), (look.catalogue.groups[group].*name).c_str(), 0) != 0)
        continue;
      read_finish(table, look.finishes[group]);
      is_known = true;
    }
    if (!is_known) refuse_unknown_name(entry, look.catalogue, name);
  }
}

void read_prop(const Field& field, Look& look) {
  Words keys = finish_keys;
  keys.insert(keys.end(), {"shape", "position", "orientation"});
  const Table table(field, keys);
  Scene store;
  const Parts parts =
      read_shapes(table.require("shape", R"(such as { type = "box", size = [1, 1, 1] })"), store);
  GroupCatalogue& catalogue = look.catalogue;
  look.scenery.push_back({static_cast<Index>(catalogue.groups.size()), read_pose(table)});
  catalogue.groups.push_back(
      {field.key(), GroupInfo::Kind::fixed, "", static_cast<Index>(catalogue.forms.size())});
  catalogue.forms.push_back(form_of(parts, store.geometry));
  read_finish(table, look.finishes.emplace_back());
}

}  // namespace

void read_finishes_and_scenery(const Table& top, Look& look) {
  look.finishes.resize(look.catalogue.groups.size());
  if (const auto materials = top.find("material"))
    read_finishes(*materials, &GroupInfo::material, look);
  if (const auto groups = top.find("group")) read_finishes(*groups, &GroupInfo::name, look);
  if (const auto scenery = top.find("scenery")) {
    for (const Field& prop : Table::named_entries_of(*scenery, limits::grains_tables))
      read_prop(prop, look);
  }
}

}  // namespace scree::render
