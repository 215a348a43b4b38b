#include "src/render/look/look.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"
#include "src/scene/text_file.hpp"

namespace scree::render {
namespace {

const Words top_keys{"parameters", "image", "camera",   "colour", "labels",  "cut", "floor",
                     "sky",        "light", "material", "group",  "scenery", "film"};

Value word(const char* text) { return {std::string(text)}; }

float factor_in(const Table& table, std::string_view key, double fallback) {
  return static_cast<float>(table.get(key, {fallback}).within({0, 100, ""}));
}

int count_in(const Table& table, std::string_view key, std::int64_t fallback, int low, int high) {
  return static_cast<int>(table.get(key, {fallback}).whole(low, high));
}

ImageLook read_image(const Field& field) {
  const Table table(field, {"size", "samples", "bounces", "smooth", "background", "exposure"});
  const std::vector<Field> size =
      table.get("size", list_of({{1920.0}, {1080.0}})).list(2, "[width, height], in pixels");
  return {static_cast<int>(size[0].whole(16, 16384)),
          static_cast<int>(size[1].whole(16, 16384)),
          count_in(table, "samples", 8, 1, 4096),
          count_in(table, "bounces", 0, 0, 8),
          table.get("smooth", {true}).flag(),
          read_colour(table.get("background", word("white"))),
          factor_in(table, "exposure", 1)};
}

Index read_followed(const Field& field, const GroupCatalogue& catalogue) {
  Words names;
  for (Index group = 0; group < catalogue.groups.size(); ++group) {
    if (catalogue.groups[group].kind == GroupInfo::Kind::grains) continue;
    if (catalogue.groups[group].name == field.text()) return group;
    names.push_back(catalogue.groups[group].name);
  }
  field.refuse(fmt::format("names the unknown body {}; {}", cite(field.text()),
                           suggest(field.text(), names, "bodies")));
}

CameraLook read_camera(const Field& field, const GroupCatalogue& catalogue) {
  const Table table(
      field, {"direction", "position", "target", "up", "follow", "angle", "zoom", "turn", "blur"});
  CameraLook camera;
  if (const auto found = table.find("direction")) camera.direction = found->direction();
  if (const auto found = table.find("target")) camera.target = found->vector();
  if (const auto found = table.find("up")) camera.up = found->direction();
  if (const auto found = table.find("follow")) camera.follow = read_followed(*found, catalogue);
  if (const auto found = table.find("position")) {
    table.refuse_keys({"direction"}, "follows from camera.position; give only one of them");
    camera.position = found->vector();
    if (camera.position == camera.target) found->refuse("is the target itself; move one of them");
  }
  camera.angle = table.get("angle", {0.42}).within({0, 2.5, " rad"});
  camera.zoom = table.get("zoom", {1.0}).within({0.01, 1000, ""});
  camera.turn = table.get("turn", {0.0}).within({-1e6, 1e6, " rad/s"});
  camera.blur = table.get("blur", {0.0}).within({0, 0.2, ""});
  return camera;
}

ColourLook read_colouring(const Field& field) {
  const Table table(field, {"by", "map", "range", "log", "time", "layers"});
  ColourLook colour;
  colour.by = static_cast<ColourLook::By>(
      table.get("by", word("group")).choice({ColourLook::words.begin(), ColourLook::words.end()}));
  colour.map = read_colour_map(table.get("map", word("viridis")));
  colour.is_logarithmic = table.get("log", {false}).flag();
  if (colour.is_logarithmic && colour.by >= ColourLook::By::height && !colour.is_of_walls())
    table.get("log").refuse("does not suit heights, which may be 0 or less");
  if (const auto range = table.find("range")) {
    const std::vector<Field> ends = range->list(2, "[lowest, highest]");
    const limits::Range allowed{colour.is_logarithmic ? 1e-30 : -1e30, 1e30, ""};
    const double low = ends[0].within(allowed);
    const double high = ends[1].within(allowed);
    if (high - low <= 1e-9 * std::fabs(low) + 1e-30) range->refuse("must rise: [lowest, highest]");
    colour.range = {low, high};
  }
  colour.layer_time = table.get("time", {0.0}).non_negative();
  colour.layers = count_in(table, "layers", 8, 2, 256);
  return colour;
}

LabelLook read_labels(const Field& field) {
  const Table table(field, {"legend", "time", "scale", "title", "size"});
  return {table.get("legend", {true}).flag(), table.get("time", {true}).flag(),
          table.get("scale", {true}).flag(), table.get("title", word("")).text(),
          table.get("size", {1.0}).within({0.25, 4, ""})};
}

CutLook read_cut(const Field& field) {
  if (!field.value().is<Value::Table>())
    return {static_cast<CutLook::Kind>(field.choice({"none", "half", "quarter"}))};
  const Table table(field, {"normal", "point"});
  const Field normal = table.require("normal", "it points to the side that is taken away");
  const std::list<Value>& items = normal.value().items;
  const bool has_several = !items.empty() && items.front().is<Value::List>();
  CutLook cut{CutLook::Kind::given};
  for (const Field& each : has_several ? normal.list() : std::vector{normal})
    cut.normals.push_back(each.direction());
  if (const auto point = table.find("point")) cut.point = point->vector();
  return cut;
}

FloorLook read_floor(const Field& field) {
  const Table table(field, {"visible", "colour", "height", "grid"});
  FloorLook floor;
  if (const auto found = table.find("visible")) floor.is_visible = found->flag();
  if (const auto found = table.find("colour")) floor.colour = read_colour(*found);
  if (const auto found = table.find("height")) floor.height = found->within(limits::component);
  if (const auto found = table.find("grid"))
    floor.grid = found->number() == 0 ? 0 : found->within(limits::extent);
  return floor;
}

Rgb power_in(const Table& table, double strength) {
  return read_colour(table.get("colour", word("white"))) * factor_in(table, "strength", strength);
}

std::vector<Lamp> read_lamps(const Field& field) {
  std::vector<Lamp> lamps;
  for (const Field& each : field.one_or_more()) {
    if (lamps.size() == 16) each.refuse("is one too many: the limit is 16");
    const Table table(each, {"direction", "position", "colour", "strength", "size"});
    Lamp& lamp = lamps.emplace_back();
    if (const auto position = table.find("position")) {
      table.refuse_keys({"direction"}, "follows from the light's position; give only one of them");
      lamp.position = position->vector();
    } else {
      lamp.direction = table.require("direction", "towards the light, as [1, -1, 2]").direction();
    }
    lamp.power = power_in(table, 0.7);
    lamp.size = static_cast<float>(table.get("size", {0.15}).within({0, 1, ""}));
  }
  return lamps;
}

void apply_setting(Value& document, const Setting& setting) {
  apply_override(document, setting.assignment);
  if (setting.option.empty()) return;
  const std::string place = "--set " + excerpt(setting.assignment);
  const auto rename = [&](const auto& self, Value& value) -> void {
    if (value.place == place) value.place = setting.option;
    for (Value& item : value.items) self(self, item);
  };
  rename(rename, document);
}

Value read_document(const std::filesystem::path& file, const std::vector<Setting>& settings) {
  Value document{.place = "the look"};
  if (!file.empty()) {
    refuse_pipe(file, file.string());
    document = parse_document(read_scene_text(file, file.string()), file.string());
  }
  for (const Setting& setting : settings) apply_setting(document, setting);
  for (const Value& item : document.items) {
    if (std::ranges::count(top_keys, item.key) > 0) continue;
    throw InputError(item.place, fmt::format("unknown key {} at the top of the look; {}",
                                             cite(item.key), suggest(item.key, top_keys, "keys")));
  }
  return document;
}

}  // namespace

Look read_look(const std::filesystem::path& file, const std::vector<Setting>& settings,
               const GroupCatalogue& catalogue) {
  Value document = read_document(file, settings);
  const std::filesystem::path folder = file.parent_path();
  ShapeCache shapes;
  SceneRegistry all{.shapes = &shapes};
  Scope scope{.all = &all, .folder = &folder, .keeps_defaults = true};
  const Table top(Field(document, "", scope), top_keys);
  read_parameters(top.get("parameters"), scope);

  Look look{read_image(top.get("image")),
            read_camera(top.get("camera"), catalogue),
            read_colouring(top.get("colour")),
            read_labels(top.get("labels")),
            read_cut(top.get("cut", word("none"))),
            read_floor(top.get("floor")),
            power_in(Table(top.get("sky"), {"colour", "strength"}), 0.65)};
  if (const auto lights = top.find("light")) look.lamps = read_lamps(*lights);
  look.frame_rate =
      Table(top.get("film"), {"rate"}).get("rate", {25.0}).within({0.1, 240, " frames a second"});
  look.catalogue = catalogue;
  read_finishes_and_scenery(top, look);

  look.text = write_document(document);
  document.erase("film");
  look.text_of_pictures = write_document(document);
  return look;
}

}  // namespace scree::render
