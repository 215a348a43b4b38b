// What acts on one coordinate of a joint: its limits, its motor and its spring-damper.
#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

limits::Range range_of(Coordinate coordinate) {
  if (coordinate == Coordinate::cone) return {0, pi, ""};
  if (coordinate == Coordinate::distance) return {0, limits::extent.high, " m"};
  return limits::component;
}

/// `open` is the infinity that leaves this side without a limit.
double read_limit(const Field& field, double open, Coordinate coordinate) {
  const auto* real = std::get_if<double>(&field.value().content);
  if (real == nullptr || !std::isinf(*real)) return field.within(range_of(coordinate));
  if (*real != open) field.refuse(fmt::format("must be {} to leave this side open", open));
  return open;
}

Motor read_motor(const Field& field) {
  const Table table(field, {"position", "speed", "effort", "max_effort", "max_speed"});
  const Words kinds{"position", "speed", "effort"};
  std::optional<Motor> motor;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const std::optional<Field> target = table.find(kinds[kind]);
    if (!target) continue;
    if (motor) {
      target->refuse(fmt::format("cannot go with \"{}\"; keep one",
                                 kinds[static_cast<std::size_t>(motor->kind)]));
    }
    motor = Motor{static_cast<Motor::Kind>(kind), target->formula()};
  }
  if (!motor) field.refuse(R"(needs "position", "speed" or "effort", as in { speed = 2 })");
  if (const auto most = table.find("max_effort")) {
    motor->max_effort = most->formula();
    if (const auto constant = motor->max_effort->constant(); constant && *constant < 0) {
      most->refuse(fmt::format("must be 0 or more, not {}; it holds both ways", *constant));
    }
  }
  if (const auto most = table.find("max_speed")) motor->max_speed = most->non_negative();
  return *motor;
}

}  // namespace

void read_limits(const Field& field, Coordinate coordinate, Drive& drive) {
  const std::vector<Field> ends = field.list(2, "[low, high]");
  drive.low = read_limit(ends[0], -infinity, coordinate);
  drive.high = read_limit(ends[1], infinity, coordinate);
  if (drive.low > drive.high) {
    field.refuse(fmt::format("are the wrong way round; write [{}, {}]", drive.high, drive.low));
  }
  if (coordinate == Coordinate::turn_or_slide) return;
  if (drive.high == 0) ends[1].refuse("must be positive");
  // A distance joint with no finite limit would keep its length, so give it the lower limit 0.
  if (coordinate == Coordinate::distance) drive.low = max(drive.low, 0.0);
}

Drive read_drive(const Table& table, Coordinate coordinate) {
  Drive drive;
  if (const auto ends = table.find("limits")) read_limits(*ends, coordinate, drive);
  if (const auto motor = table.find("motor")) drive.motor = read_motor(*motor);
  const std::optional<Field> stiffness = table.find("stiffness");
  if (stiffness) drive.stiffness = stiffness->within(limits::spring);
  if (const auto damping = table.find("damping")) drive.damping = damping->within(limits::spring);
  if (const auto friction = table.find("friction"))
    drive.friction = friction->within(limits::spring);
  if (const auto slack = table.find("length")) {
    if (!stiffness && coordinate != Coordinate::distance) {
      slack->refuse("is where a spring is slack, so it needs \"stiffness\"");
    }
    drive.length = slack->within(range_of(coordinate));
  }
  return drive;
}

}  // namespace scree
