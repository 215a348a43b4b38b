// [chain.NAME]: links, each hinged to the next. chain_path.cpp finds where their pins go.
#include <fmt/format.h>

#include "src/scene/assemblies/chain_path.hpp"
#include "src/scene/assemblies/expansion.hpp"

namespace scree {
namespace {

Table open_chain(const Field& field) {
  return {field,
          {"count", "pitch", "axis", "wheels", "first_pin", "slack_after", "sag", "from", "to",
           "from_body", "to_body", "link", "file", "assembly", "parameters", "hinged_body", "hinge",
           "collide", "record"}};
}

/// Reads the settings that all of a chain's hinges share.
JointTable read_hinge(const Table& chain) {
  JointTable hinge{.type = JointType::revolute};
  const std::optional<Field> field = chain.find("hinge");
  if (!field) return hinge;
  const Table table(*field,
                    {"type", "limits", "stiffness", "damping", "length", "collide", "active"});
  if (const auto type = table.find("type"); type && type->choice({"revolute", "spherical"}) == 1) {
    hinge.type = JointType::spherical;
    table.refuse_keys({"stiffness", "damping", "length"}, "does not apply to a spherical joint");
  }
  hinge.drives[0] = read_drive(
      table, hinge.type == JointType::spherical ? Coordinate::cone : Coordinate::turn_or_slide);
  if (const auto collide = table.find("collide")) hinge.collides = collide->flag();
  if (const auto active = table.find("active")) hinge.active = active->condition();
  return hinge;
}

/// Shifts a hinge's limits and rest angle by its initial bend. A joint measures its angle from the
/// starting pose, but the user gives them relative to a straight chain.
void bend_hinge(JointTable& hinge, const ChainPath& chain_path, std::size_t before,
                std::size_t after) {
  const Vec3d first = chain_path.heading(before);
  const Vec3d second = chain_path.heading(after);
  if (hinge.type == JointType::spherical) {
    hinge.axes = {first, second};
    return;
  }
  const double bend = angle_from(first, second, chain_path.axis);
  Drive& drive = hinge.drives[0];
  drive.low -= bend;
  drive.high -= bend;
  if (drive.stiffness > 0) drive.length = drive.length.value_or(0) - bend;
}

/// Makes the hinges. Pin k is at the back of link k, which is the second body of its hinge.
void place_hinges(Chain& chain, const Table& table, const ChainPath& chain_path) {
  const JointTable model = read_hinge(table);
  const std::size_t count = chain.links.size();
  const bool is_loop = table.find("wheels").has_value();
  std::size_t pin = is_loop || table.find("from_body") ? 0 : 1;
  for (JointTable& named : chain.hinges) {
    JointTable hinge = model;
    hinge.name = std::move(named.name);
    hinge.place = chain.table.place();
    hinge.is_recorded = chain.links[std::min(pin, count - 1)]->scope.is_recorded;
    hinge.anchors.fill(chain_path.pins[pin]);
    hinge.axes.fill(chain_path.axis);
    const std::size_t before = (pin + count - 1) % count;
    hinge.bodies = {chain.hinged[before], chain.hinged[pin % count]};
    if (is_loop || pin % count != 0) {
      bend_hinge(hinge, chain_path, before, pin);
    } else {
      hinge.drives[0] = {};
      const Field end = *table.find(pin == 0 ? "from_body" : "to_body");
      hinge.bodies[pin == 0 ? 0 : 1] = read_body_or_ground(end);
      if (hinge.bodies[0] == hinge.bodies[1]) end.refuse("joins a link to itself");
    }
    named = std::move(hinge);
    ++pin;
  }
}

Index find_hinged_body(const Table& table, const Copy& link) {
  const NameIndex& bodies = link.scope.all->bodies;
  if (link.bodies.empty()) table.field().refuse("has links with no body");
  const std::optional<Field> name = table.find("hinged_body");
  if (!name) return *bodies.find(link.bodies.front().name);
  Words known;
  for (const Copy::Member& body : link.bodies) known.emplace_back(body.table.key());
  return *bodies.find(link.bodies[name->choice(known)].name);
}

}  // namespace

void Expansion::declare_link(Chain& chain, const Table& table) {
  Copy& link = add_copy(*chain.holder, chain.table,
                        fmt::format("{}_{}", chain.table.key(), chain.links.size()));
  chain.links.push_back(&link);
  if (const auto assembly = table.find("assembly")) {
    open_assembly(link, *assembly);
    for (const char* kind : {"include", "chain"}) {
      for (const Field& instancer : tables_of(link, kind, {}))
        instancer.refuse("cannot be within a chain's link");
    }
    declare_members(link, {});
  } else {
    const Field body = table.require("link", R"(the table of a body; or give a "file")");
    if (!body.value().is<Value::Table>()) body.refuse_type("the table of a body");
    link.bodies.push_back({Field(body.value(), body.path(), link.scope), link.name});
    declare_name(body, link.name, all_.bodies);
  }
  for (const Copy::Member& body : link.bodies) {
    if (body.table.value().find("collision_group") == nullptr) continue;
    body.table.refuse(
        fmt::format("cannot have a collision_group: links are in that of their chain, {}",
                    cite(chain.table.key())));
  }
  enter(*chain.holder);
  chain.hinged.push_back(find_hinged_body(table, link));
}

void Expansion::declare_links(Chain& chain) {
  enter(*chain.holder);
  const Table table = open_chain(chain.table);
  if (table.find("assembly")) {
    table.refuse_keys({"link"}, "cannot go with \"file\"; keep one");
  } else {
    table.refuse_keys({"parameters", "hinged_body"}, "applies only to links from a \"file\"");
  }
  const auto count =
      static_cast<std::size_t>(table.require("count", "how many links it has")
                                   .whole(table.find("wheels") ? 3 : 1, limits::links));
  const std::vector<bool> is_recorded = read_recorded_copies(table, count);
  const CopyCounts before = copy_counts();
  for (std::size_t link = 0; link < count; ++link) {
    declare_link(chain, table);
    chain.links.back()->scope.is_recorded = is_recorded[link];
    if (link == 0) limit_copies(chain.table, before, static_cast<double>(count));
  }
}

void Expansion::declare_hinges(Chain& chain) {
  enter(*chain.holder);
  const Table table = open_chain(chain.table);
  const bool is_loop = table.find("wheels").has_value();
  const std::size_t first = is_loop || table.find("from_body") ? 0 : 1;
  const std::size_t end = chain.links.size() + (!is_loop && table.find("to_body") ? 1 : 0);
  const CopyCounts before = copy_counts();
  for (std::size_t pin = first; pin < end; ++pin) {
    chain.hinges.push_back(
        {fmt::format("{}{}_pin_{}", chain.holder->scope.prefix, chain.table.key(), pin)});
    declare_name(chain.table, chain.hinges.back().name, all_.joints);
  }
  limit_copies(chain.table, before, 1);
}

void Expansion::lay(Chain& chain) {
  enter(*chain.holder);
  const Table table = open_chain(chain.table);
  const ChainPath chain_path = read_chain_path(table, chain.links.size(), scene_);
  place_hinges(chain, table, chain_path);
  const Index group = *chain.holder->scope.find(all_.collision_groups, chain.table.key());
  const bool collides = table.find("collide") && table.find("collide")->flag();

  for (std::size_t number = 0; number < chain.links.size(); ++number) {
    Copy& link = *chain.links[number];
    link.scope.placement = Placement(chain_path.pose_of_link(number));
    read_parameters_of(link, scope_with(*chain.holder, {{"copy", static_cast<double>(number)},
                                                        {"pitch", chain_path.pitch}}));
    if (const auto tables = link.find("material")) materials_.read(*tables, link.family);
    const std::size_t first = scene_.bodies.size();
    read_bodies_of(link);
    for (BodyTable& body : std::span(scene_.bodies).subspan(first)) {
      body.collision_group = group;
      if (!collides) body.ignored_collision_groups.push_back(group);
    }
  }
}

}  // namespace scree
