#include "src/step/joints/fit.hpp"

namespace scree {
namespace {

/// In the order of JointType.
constexpr std::array<JointForm, 8> joint_forms{
    {{3, 3, {}},
     {3, 0, {CoordinateKind::cone}},
     {3, 2, {CoordinateKind::turn}},
     {2, 3, {CoordinateKind::slide}},
     {2, 2, {CoordinateKind::turn, CoordinateKind::slide}},
     {3, 1, {CoordinateKind::first_yoke, CoordinateKind::second_yoke}},
     {0, 0, {CoordinateKind::distance}},
     {0, 0, {CoordinateKind::distance}}}};

struct Triad {
  explicit Triad(const Quaternion& q)
      : x(rotate(q, Vec3d{1, 0, 0})), y(rotate(q, Vec3d{0, 1, 0})), z(cross(x, y)) {}

  Vec3d x;
  Vec3d y;
  Vec3d z;
};

Vec3d unit_or(const Vec3d& vector, const Vec3d& otherwise) {
  const double size = length(vector);
  return size > 1e-14 ? vector / size : otherwise;
}

/// The polar angle of (x, y) that is nearest to the guess `angle`. libm's atan2 would differ
/// between machines.
double angle_near(double angle, double x, double y) {
  constexpr int most_iterations = 40;
  const double radius = root(x * x + y * y);
  for (int iteration = 0; iteration < most_iterations && radius > 0; ++iteration) {
    const SineCosine guess = sine_cosine(angle);
    const double along = x * guess.cosine + y * guess.sine;
    const double across = y * guess.cosine - x * guess.sine;
    // Snell's approximation of an arc, which errs by its fifth power ÷ 180.
    const double arc = along < 0 ? std::copysign(2.0, across) : 3 * across / (2 * radius + along);
    angle += arc;
    if (std::fabs(arc) < 1e-3) break;
  }
  return angle;
}

/// The rotation that takes one unit vector to another. `across` is perpendicular to the first.
Quaternion turn_between(const Vec3d& from, const Vec3d& to, const Vec3d& across) {
  const bool is_behind = dot(from, to) < 0;
  const Vec3d start = is_behind ? -from : from;
  const Quaternion turn = normalised({1 + dot(start, to), cross(start, to)});
  return is_behind ? turn * Quaternion{0, across} : turn;
}

Quaternion facing(const Vec3d& axis) { return turn_between({0, 0, 1}, axis, {1, 0, 0}); }

Vec3d twist_of(const JointForm& form, const JointFrames& frames, const Triad& a, const Triad& b) {
  switch (form.held_rotations) {
    case 3: {
      const Quaternion turn = frames[1].orientation * inverse(frames[0].orientation);
      return turn.v * (turn.w < 0 ? -2.0 : 2.0);
    }
    case 2:
      return cross(a.z, b.z);
    case 1:
      return unit_or(cross(a.z, b.z), a.y) * -dot(a.z, b.z);
    default:
      return {};
  }
}

double measured(CoordinateKind measure, const Vec3d& offset, const Triad& a, const Triad& b,
                double before, const Vec3d& turn) {
  switch (measure) {
    case CoordinateKind::turn:
      return angle_near(before + dot(turn, a.z), dot(b.x, a.x), dot(b.x, a.y));
    case CoordinateKind::slide:
      return dot(offset, a.z);
    case CoordinateKind::distance:
      return length(offset);
    case CoordinateKind::cone:
      return angle_near(clamp(before, 0.01, pi - 0.01), dot(a.z, b.z), length(cross(a.z, b.z)));
    case CoordinateKind::first_yoke:
      return angle_near(before + dot(turn, a.z), dot(b.z, a.x), dot(b.z, a.y));
    case CoordinateKind::second_yoke:
      return angle_near(before + dot(turn, b.z), dot(a.z, b.x), -dot(a.z, b.y));
    default:
      return 0;
  }
}

Screw direction_of(CoordinateKind measure, const Vec3d& offset, const Triad& a, const Triad& b) {
  switch (measure) {
    case CoordinateKind::slide:
      return {a.z, {}};
    case CoordinateKind::distance:
      return {unit_or(offset, a.z), {}};
    case CoordinateKind::cone:
      return {{}, unit_or(cross(a.z, b.z), a.x)};
    case CoordinateKind::second_yoke:
      return {{}, b.z};
    default:
      return {{}, a.z};
  }
}

}  // namespace

const JointForm& form_of(JointType type) { return joint_forms[static_cast<std::size_t>(type)]; }

JointFit fit_of(const JointForm& form, const JointFrames& frames, const Coordinates& before,
                const Vec3d& turn) {
  const Triad a(frames[0].orientation);
  const Triad b(frames[1].orientation);
  const Vec3d offset = frames[1].position - frames[0].position;
  JointFit fit{.error = {{}, twist_of(form, frames, a, b)}};
  if (form.held_translations == 3) fit.error.linear = offset;
  if (form.held_translations == 2) fit.error.linear = offset - a.z * dot(a.z, offset);
  for (Index i = 0; i < 2; ++i)
    fit.coordinates[i] = measured(form.measures[i], offset, a, b, before[i], turn);
  return fit;
}

JointDirections directions_of(const JointForm& form, const JointFrames& frames) {
  const Triad a(frames[0].orientation);
  const Triad b(frames[1].orientation);
  const Vec3d offset = frames[1].position - frames[0].position;
  JointDirections directions;
  for (Index i = 0; i < 2; ++i)
    directions.coordinates[i] = direction_of(form.measures[i], offset, a, b);
  if (form.is_line()) {
    const Triad line(facing(directions.coordinates[0].linear));
    directions.held = {Screw{line.x, {}}, Screw{line.y, {}}};
    return directions;
  }
  std::array<Vec3d, 3> axes{a.x, a.y, a.z};
  for (Index i = 0; i < form.held_translations; ++i) directions.held[i] = {axes[i], {}};
  if (form.held_rotations == 1) axes[0] = unit_or(cross(a.z, b.z), a.y);
  for (Index i = 0; i < form.held_rotations; ++i)
    directions.held[form.held_translations + i] = {{}, axes[i]};
  return directions;
}

std::array<Vec3d, 2> points_of(const JointForm& form, const JointFrames& frames) {
  return {frames[form.held_translations == 2 ? 1 : 0].position, frames[1].position};
}

JointFrames frames_at(const JointForm& form, const std::array<Vec3d, 2>& anchors,
                      const std::array<Vec3d, 2>& axes) {
  Pose first{anchors[0], facing(axes[0])};
  const Vec3d across = Triad(first.orientation).x;
  if (form.held_translations == 2)
    first.position += axes[0] * dot(axes[0], anchors[1] - anchors[0]);
  if (form.held_rotations != 1) {
    return {first, Pose{anchors[1], turn_between(axes[0], axes[1], across) * first.orientation}};
  }
  first.orientation = turn_between(across, axes[1], axes[0]) * first.orientation;
  // The x axis of each yoke is the other's axis.
  return {first, Pose{anchors[1], first.orientation * normalised({0, {1, 0, 1}})}};
}

Pose latched(const JointForm& form, const JointFrames& frames) {
  const Triad a(frames[0].orientation);
  const Triad b(frames[1].orientation);
  Pose first = frames[0];
  Vec3d axis = a.z;
  if (form.held_rotations >= 2) axis = b.z;
  if (form.held_rotations == 1) axis = unit_or(a.z - b.z * dot(a.z, b.z), b.x);
  first.orientation = form.held_rotations == 3 ? frames[1].orientation
                                               : turn_between(a.z, axis, a.x) * first.orientation;
  if (form.held_translations > 0) first.position = frames[1].position;
  if (form.held_translations == 2)
    first.position += axis * dot(a.z, frames[0].position - frames[1].position);
  return first;
}

}  // namespace scree
