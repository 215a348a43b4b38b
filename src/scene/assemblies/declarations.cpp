// Gives the bodies and joints of each copy their full names, and keeps their number within bounds.
#include <fmt/format.h>

#include <algorithm>

#include "src/scene/assemblies/expansion.hpp"

namespace scree {

Copy& Expansion::add_copy(const Copy& outer, const Field& instancer, const std::string& name) {
  const std::string full_name = outer.scope.prefix + name;
  Scope scope{
      .all = &all_, .outer = &outer.scope, .prefix = full_name + '_', .folder = outer.scope.folder};
  std::string family = outer.family + instancer.key() + '_';
  return copies_.emplace_back(Copy{.scope = std::move(scope),
                                   .outer = &outer,
                                   .instancer = instancer,
                                   .name = full_name,
                                   .family = std::move(family)});
}

void Expansion::open_assembly(Copy& copy, const Field& assembly) {
  copy.tables = document_.find("assembly")->find(assembly.text());
  const auto folder = folders_.find(assembly.text());
  copy.scope.folder = folder != folders_.end() ? &folder->second : &folder_;
  enter(copy);
  const Table table(Field(*copy.tables, "assembly." + assembly.text(), copy.scope),
                    {"parameters", "material", "pair", "body", "joint", "include", "chain",
                     "grains", "sink", "meter", "probe", "field"});
  for (const char* kind : {"parameters", "material"}) {
    if (const auto entries = copy.find(kind)) values_ += entries->value().items.size();
  }
}

void Expansion::declare_name(const Field& table, const std::string& name, NameIndex& names) {
  if (name.size() > limits::name_bytes) {
    table.refuse(fmt::format("makes the name {}, which has more than {} bytes", cite(name),
                             limits::name_bytes));
  }
  if (&names == &all_.bodies && all_.grains.find(name)) {
    table.refuse(fmt::format("has the same name as grains.{}; rename one", name));
  }
  if (!names.add(name)) {
    table.refuse(
        fmt::format("makes the name {}, which another table has made; rename one", cite(name)));
  }
}

void Expansion::declare_members(Copy& copy, const Words& omitted) {
  for (const Field& body : tables_of(copy, "body", omitted)) {
    copy.bodies.push_back({body, copy.scope.prefix + body.key()});
    declare_name(body, copy.bodies.back().name, all_.bodies);
    declare_collision_group(body);
  }
  for (const Field& joint : tables_of(copy, "joint", omitted)) {
    copy.joints.push_back({joint, copy.scope.prefix + joint.key()});
    declare_name(joint, copy.joints.back().name, all_.joints);
  }
  if (!copy.instancer) return;
  for (const char* kind : {"grains", "sink", "meter", "probe", "field"}) {
    for (const Field& table : tables_of(copy, kind, omitted)) {
      table.refuse(
          fmt::format("cannot be included; move it to the scene, or include the rest with "
                      "omit = [{}]",
                      cite(table.key())));
    }
  }
}

std::vector<Field> tables_of(const Copy& copy, const char* kind, const Words& omitted) {
  const std::optional<Field> field = copy.find(kind);
  if (!field) return {};
  std::vector<Field> tables = Table::named_entries_of(*field, limits::bodies);
  std::erase_if(tables,
                [&](const Field& table) { return std::ranges::count(omitted, table.key()) > 0; });
  return tables;
}

CopyCounts Expansion::copy_counts() const {
  return {static_cast<double>(copies_.size() - 1), static_cast<double>(all_.bodies.size()),
          static_cast<double>(all_.joints.size()), static_cast<double>(values_)};
}

void Expansion::limit_copies(const Field& instancer, const CopyCounts& before, double count) const {
  const CopyCounts now = copy_counts();
  const auto limit = [&](double CopyCounts::*what, std::size_t most, const char* plural) {
    const double total = before.*what + (now.*what - before.*what) * count;
    if (total <= static_cast<double>(most)) return;
    instancer.refuse(
        fmt::format("would make {:.0f} {} in the scene; the limit is {}", total, plural, most));
  };
  limit(&CopyCounts::bodies, limits::bodies, "bodies");
  limit(&CopyCounts::joints, limits::joints, "joints");
  limit(&CopyCounts::copies, limits::copies, "copies");
  limit(&CopyCounts::values, limits::values_of_copies, "parameters and materials");
}

}  // namespace scree
