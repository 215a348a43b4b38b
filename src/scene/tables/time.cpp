// [time]: the step, and when the run ends.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {

void read_time(const Field& field, Scene& scene) {
  const Table table(field, {"step", "max_step", "end", "until"});
  const std::optional<Field> step = table.find("step");
  scene.step = step ? step->within(limits::step) : 0;
  scene.step_place = step ? step->place() : field.place();
  if (const std::optional<Field> most = table.find("max_step")) {
    scene.max_step = most->within(limits::step);
    if (scene.step > scene.max_step)
      most->refuse("is shorter than time.step; give only one of them");
  }

  const Field end = table.require("end", "the simulated seconds after which the run ends");
  scene.end = end.non_negative();
  const double steps = step ? scene.end / scene.step : 0;
  if (steps > limits::steps) {
    end.refuse(fmt::format("needs {:g} steps; the limit is {:g}", steps, limits::steps));
  }
  // 0.07 ÷ 0.01 is a rounding error above 7, and must not cost an eighth step.
  scene.step_count = static_cast<std::uint64_t>(std::ceil(steps * (1 - 1e-13)));
  scene.until = table.get("until", {false}).condition();
}

}  // namespace scree
