// [output]: how often results are written, and what frames hold.
#include <fmt/format.h>

#include <limits>

#include "kernels/bodies/grain.hpp"
#include "src/scene/round_numbers.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// The default of an output interval. No fixed time suits both powders and boulders, so it is
/// `steps` time steps. With adaptive steps it is the round number that cuts the run into at least
/// `parts` parts.
struct DefaultInterval {
  double steps;
  double parts;

  [[nodiscard]] double interval(const Scene& scene) const {
    if (scene.step > 0) return steps * scene.step;
    const double most = (scene.end > 0 ? scene.end : 1) / parts * (1 + 1e-9);
    const double decade = power_of_ten_below(most);
    return decade * (most >= 5 * decade ? 5 : (most >= 2 * decade ? 2 : 1));
  }
};

constexpr DefaultInterval frame_default{20, 50};
constexpr DefaultInterval checkpoint_default{1000, 5};

std::set<std::string, std::less<>> read_omitted_columns(const Field& field) {
  Words columns;
  for_each_grain_field([&](const auto& each) {
    if (each.is_visible()) columns.emplace_back(each.name);
  });
  columns.emplace_back("normal_force");
  std::set<std::string, std::less<>> omitted(columns.begin(), columns.end());
  omitted.erase("position");
  for (const Field& name : field.one_or_more())
    omitted.erase(std::string(columns[name.choice(columns)]));
  return omitted;
}

FrameSelection read_frame_selection(const Table& table) {
  FrameSelection selection;
  if (const auto columns = table.find("frame_columns"))
    selection.omitted_columns = read_omitted_columns(*columns);
  if (const auto region = table.find("frame_region")) selection.region = read_region(*region);
  if (const auto sample = table.find("frame_sample")) {
    selection.sample = sample->number();
    if (selection.sample <= 0 || selection.sample > 1) {
      sample->refuse(fmt::format(
          "is {}, but must be above 0 and at most 1: it is the share of the grains that frames "
          "hold, such as 0.1 for one in ten",
          selection.sample));
    }
  }
  return selection;
}

}  // namespace

void read_output(const Field& field, Scene& scene) {
  const Table table(
      field, {"frame_interval", "frame_columns", "frame_region", "frame_sample", "series_interval",
              "checkpoint_interval", "contact_interval", "field_interval", "wall_interval",
              "lammps_dumps", "problem_steps", "problem_form"});
  const auto interval = [&](std::string_view key, DefaultInterval fallback) {
    return table.get(key, {fallback.interval(scene)}).non_negative();
  };
  scene.frame_interval = interval("frame_interval", frame_default);
  scene.frame_selection = read_frame_selection(table);
  scene.series_interval =
      table.get("series_interval", {max(scene.step, limits::step.low)}).non_negative();
  scene.checkpoint_interval = interval("checkpoint_interval", checkpoint_default);
  scene.contact_interval = table.get("contact_interval", {0.0}).non_negative();
  scene.field_interval = interval("field_interval", frame_default);
  scene.wall_interval = table.get("wall_interval", {0.0}).non_negative();
  scene.writes_dumps = table.get("lammps_dumps", {false}).boolean();
  for (const Field& step : table.get("problem_steps", {Value::List{}}).one_or_more())
    scene.problem_steps.insert(step.whole(1, std::numeric_limits<std::int64_t>::max()));
  if (const char* needs = needs_default_sweeps(scene);
      needs != nullptr && !scene.problem_steps.empty())
    table.get("problem_steps").refuse(std::string("needs ") + needs);
  scene.writes_local_problems =
      table.get("problem_form", {std::string("global")}).choice({"global", "local"}) == 1;
}

}  // namespace scree
