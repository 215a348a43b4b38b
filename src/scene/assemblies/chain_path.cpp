#include "src/scene/assemblies/chain_path.hpp"

#include <fmt/format.h>

#include "src/scene/assemblies/belt.hpp"

namespace scree {
namespace {

/// A rotation that takes the y axis to `axis`.
Quaternion frame_about(const Vec3d& axis) {
  const Vec3d near{0, axis.y < 0 ? -1.0 : 1.0, 0};
  const Quaternion shortest = normalised({1 + dot(near, axis), cross(near, axis)});
  return axis.y < 0 ? shortest * Quaternion{0, {0, 0, 1}} : shortest;
}

/// The plane of a loop, in whose own axes z is the chain's axis.
struct LoopPlane {
  Vec3d axis;
  Vec3d x = rotate(frame_about(axis), Vec3d{1, 0, 0});
  Vec3d y = cross(axis, x);
  Vec3d origin;

  [[nodiscard]] Vec3d flat(const Vec3d& vector) const {
    return {dot(vector, x), dot(vector, y), 0};
  }
};

std::optional<double> read_pitch(const Table& table) {
  const std::optional<Field> field = table.find("pitch");
  return field ? std::optional(field->within(limits::solid_length)) : std::nullopt;
}

/// A wheel's centre, and the axes in which `first_pin` is given.
Pose read_wheel_pose(const Table& wheel, const Scene& scene) {
  const Scope& scope = wheel.field().scope();
  const std::optional<Field> at = wheel.find("at");
  Pose pose = scope.placement.pose({});
  if (!at || wheel.find("body")) {
    const Field name = wheel.require("body", R"(the body at whose origin it is; or give "at")");
    const Index body = name.one_of(scope.all->bodies, "body", "bodies");
    if (body >= scene.bodies.size()) name.refuse("names a link that is not laid yet");
    pose = scene.bodies[body].pose;
  }
  if (at) pose.position = scope.placement.point(at->vector());
  return pose;
}

void read_slack_spans(const Table& table, const Words& names, std::vector<BeltWheel>& wheels) {
  const std::optional<Field> after = table.find("slack_after");
  for (BeltWheel& wheel : wheels) wheel.is_slack_after = !after;
  if (!after) return;
  if (after->one_or_more().empty()) after->refuse("needs a wheel");
  for (const Field& name : after->one_or_more()) {
    const std::size_t wheel = name.value().is<std::string>()
                                  ? name.choice(names)
                                  : name.whole(0, static_cast<std::int64_t>(wheels.size()) - 1);
    wheels[wheel].is_slack_after = true;
  }
}

/// Sets the plane's origin, and the first pin's direction if it is given.
std::vector<BeltWheel> read_wheels(const Table& table, const Scene& scene, LoopPlane& plane,
                                   BeltRequest& request) {
  const Field field = *table.find("wheels");
  const std::vector<Field> items = field.list();
  if (items.size() < 2 || items.size() > limits::wheels) {
    field.refuse_type(fmt::format("a list of 2 to {} tables {{ body, radius }}", limits::wheels));
  }
  std::vector<BeltWheel> wheels;
  Words names;
  for (const Field& item : items) {
    const Table wheel(item, {"body", "at", "radius", "outside"});
    const Pose pose = read_wheel_pose(wheel, scene);
    if (wheels.empty()) plane.origin = pose.position;
    if (const auto first = table.find("first_pin"); first && wheels.empty()) {
      request.first_pin = plane.flat(rotate(pose.orientation, first->direction()));
      if (length(*request.first_pin) < 1e-6)
        first->refuse("lies along the chain's axis; point it at a gap between teeth");
    }
    const Vec3d offset = pose.position - plane.origin;
    if (std::fabs(dot(offset, plane.axis)) > 1e-6 * length(offset)) {
      item.refuse(fmt::format(
          "is {:.3g} m out of the plane that goes through the first wheel at right angles "
          "to the chain's axis; check \"axis\", or give the wheel an \"at\"",
          std::fabs(dot(offset, plane.axis))));
    }
    const double radius =
        wheel.require("radius", "that of the circle of the pins").within(limits::radius);
    const bool is_outside = wheel.find("outside") && wheel.find("outside")->flag();
    wheels.push_back({plane.flat(offset), is_outside ? -radius : radius, wheels.size()});
    names.push_back(wheel.find("body") ? std::string_view(wheel.find("body")->text())
                                       : std::string_view(""));
  }
  read_slack_spans(table, names, wheels);
  return wheels;
}

ChainPath read_loop(const Table& table, std::size_t count, const Scene& scene) {
  table.refuse_keys({"from", "to", "from_body", "to_body"},
                    "cannot go with \"wheels\", which make a closed loop");
  const std::optional<Field> axis = table.find("axis");
  LoopPlane plane{
      table.field().scope().placement.vector(axis ? axis->direction() : Vec3d{0, 1, 0})};
  BeltRequest request{.count = count, .pitch = read_pitch(table)};
  if (const auto sag = table.find("sag")) request.sags_inward = sag->choice({"out", "in"}) == 1;
  std::vector<BeltWheel> wheels = read_wheels(table, scene, plane, request);
  try {
    const BeltPins laid = lay_pins(Belt(std::move(wheels)), request);
    ChainPath chain_path{plane.axis, laid.pitch};
    for (const Vec3d& pin : laid.pins)
      chain_path.pins.push_back(plane.origin + plane.x * pin.x + plane.y * pin.y);
    chain_path.pins.push_back(chain_path.pins.front());
    return chain_path;
  } catch (const BeltFault& fault) {
    table.field().refuse(fault.what());
  }
}

/// The hinge axis of an open chain. By default it is horizontal, taking the file's z as up.
Vec3d read_axis_across(const Table& table, const Vec3d& along) {
  const std::optional<Field> field = table.find("axis");
  Vec3d axis = field ? field->direction() : cross(Vec3d{0, 0, 1}, along);
  if (length(axis) < 1e-6) axis = {0, 1, 0};
  if (field && std::fabs(dot(axis, along)) > 1e-3) {
    field->refuse(R"(must be at right angles to the line between "from" and "to")");
  }
  axis = axis - along * dot(axis, along);
  return axis / length(axis);
}

/// The path of an open chain: a circular arc that sags in the direction of gravity.
ChainPath read_open_path(const Table& table, std::size_t count, const Scene& scene) {
  table.refuse_keys({"first_pin", "slack_after", "sag"}, "applies only to a loop round \"wheels\"");
  const Placement& placement = table.field().scope().placement;
  const Vec3d from =
      table.require("from", R"(the place of its first pin; or give "wheels")").vector();
  const Field to = table.require("to", "the place of its last pin");
  const double span = length(to.vector() - from);
  if (span < limits::solid_length.low) to.refuse("must be apart from \"from\"");
  const Vec3d local = (to.vector() - from) / span;
  const Vec3d along = placement.vector(local);
  const auto links = static_cast<double>(count);
  ChainPath chain_path{placement.vector(read_axis_across(table, local)),
                       read_pitch(table).value_or(span / links),
                       {placement.point(from)}};

  const double slack = links * chain_path.pitch - span;
  const bool is_taut = std::fabs(slack) <= 1e-12 * span;
  if (!is_taut && slack < 0) {
    table.field().refuse(
        fmt::format("is too short by {:.4g} m to reach from one end to the other", -slack));
  }
  if (!is_taut && count == 1) table.field().refuse("is slack, but one link cannot sag");
  const auto step = [&](std::size_t link, double bend) {
    const SineCosine turn = sine_cosine((static_cast<double>(link) - (links - 1) / 2) * bend);
    return (along * turn.cosine + cross(chain_path.axis, along) * turn.sine) * chain_path.pitch;
  };
  const auto shortfall = [&](double bend) {
    double reach = 0;
    for (std::size_t link = 0; link < count; ++link) reach += dot(step(link, bend), along);
    return span - reach;
  };
  double bend = is_taut ? 0 : find_crossing(shortfall, 0, 2 * pi / links);
  if (dot(scene.gravity, cross(along, chain_path.axis)) <= 0) bend = -bend;
  for (std::size_t link = 0; link < count; ++link)
    chain_path.pins.push_back(chain_path.pins.back() + step(link, bend));
  return chain_path;
}

}  // namespace

Vec3d ChainPath::heading(std::size_t link) const {
  const Vec3d chord = pins[link + 1] - pins[link];
  return chord / length(chord);
}

Pose ChainPath::pose_of_link(std::size_t link) const {
  const Quaternion frame = frame_about(axis);
  const double angle = angle_from(rotate(frame, Vec3d{1, 0, 0}), heading(link), axis);
  return {(pins[link] + pins[link + 1]) / 2.0, turned(frame, axis * angle)};
}

ChainPath read_chain_path(const Table& table, std::size_t count, const Scene& scene) {
  return table.find("wheels") ? read_loop(table, count, scene)
                              : read_open_path(table, count, scene);
}

}  // namespace scree
