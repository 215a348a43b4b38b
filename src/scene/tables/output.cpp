// [output]: how often results are written.
#include <limits>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// Counted in steps, since no number of seconds suits both powders and boulders.
constexpr double default_steps_a_frame = 20;
constexpr double default_steps_a_checkpoint = 1000;

}  // namespace

void read_output(const Field& field, Scene& scene) {
  const Table table(field,
                    {"frame_interval", "series_interval", "checkpoint_interval", "contact_interval",
                     "field_interval", "lammps_dumps", "problem_steps", "problem_form"});
  const auto interval = [&](std::string_view key, double steps) {
    return table.get(key, {steps * scene.step}).non_negative();
  };
  scene.frame_interval = interval("frame_interval", default_steps_a_frame);
  scene.series_interval = interval("series_interval", 1);
  scene.checkpoint_interval = interval("checkpoint_interval", default_steps_a_checkpoint);
  scene.contact_interval = interval("contact_interval", 0);
  scene.field_interval = interval("field_interval", default_steps_a_frame);
  scene.writes_dumps = table.get("lammps_dumps", {false}).boolean();
  for (const Field& step : table.get("problem_steps", {Value::List{}}).one_or_more())
    scene.problem_steps.insert(step.whole(1, std::numeric_limits<std::int64_t>::max()));
  scene.writes_local_problems =
      table.get("problem_form", {std::string("global")}).choice({"global", "local"}) == 1;
}

}  // namespace scree
