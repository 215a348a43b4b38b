#include "src/scene/shapes/chord.hpp"

#include "src/scene/shapes/mesh_crossings.hpp"

// A ShapeType without a case here is an error, whatever the compiler's flags.
#pragma GCC diagnostic error "-Wswitch"

namespace scree {
namespace {

constexpr Chord whole_line{-infinity, infinity};

Chord common(const Chord& a, const Chord& b) {
  return {max(a.enter, b.enter), min(a.leave, b.leave)};
}

/// Where `height` + t × `slope` is negative.
Chord below(double height, double slope) {
  if (slope == 0) return height < 0 ? whole_line : Chord{};
  return slope > 0 ? Chord{-infinity, -height / slope} : Chord{-height / slope, infinity};
}

Chord through_slab(double thickness, double start, double slope) {
  return common(below(start - thickness / 2, slope), below(-start - thickness / 2, -slope));
}

Chord through_ball(double radius, const Vec3d& start, const Vec3d& direction) {
  const double speed = dot(direction, direction);
  if (speed == 0) return length(start) < radius ? whole_line : Chord{};
  const double middle = -dot(start, direction) / speed;
  const Vec3d nearest = start + direction * middle;
  const double room = square(radius) - dot(nearest, nearest);
  if (room <= 0) return {};
  return {middle - root(room / speed), middle + root(room / speed)};
}

Chord through_cylinder(const Shape& shape, const Vec3d& start, const Vec3d& direction) {
  return common(through_ball(shape.radius, {start.x, start.y, 0}, {direction.x, direction.y, 0}),
                through_slab(shape.size.z, start.z, direction.z));
}

Chord through_capsule(const Shape& shape, const Vec3d& start, const Vec3d& direction) {
  const Vec3d end{0, 0, shape.size.z / 2};
  Chord whole;
  for (const Chord& part : {through_cylinder(shape, start, direction),
                            through_ball(shape.radius, start - end, direction),
                            through_ball(shape.radius, start + end, direction)}) {
    if (!part.is_empty()) whole = {min(whole.enter, part.enter), max(whole.leave, part.leave)};
  }
  return whole;
}

}  // namespace

std::vector<Chord> chords_through_mesh(const Shape& mesh, const HostGeometry& geometry,
                                       const Vec3d& start, const Vec3d& direction) {
  std::vector<Chord> chords;
  std::size_t ended = 0;
  for (const Crossing& crossing :
       crossings_of(mesh_of(view_of(geometry), mesh), start, direction)) {
    if (crossing.is_entry) {
      chords.push_back({.enter = crossing.where});
    } else if (ended < chords.size()) {
      chords[ended++].leave = crossing.where;
    }
  }
  return chords;
}

Chord chord_through(const Shape& solid, const HostGeometry& geometry, const Vec3d& start,
                    const Vec3d& direction) {
  Chord chord = whole_line;
  switch (solid.type) {
    case ShapeType::ellipsoid: {
      const Vec3d shrink{2 / solid.size.x, 2 / solid.size.y, 2 / solid.size.z};
      return through_ball(1, scale(start, shrink), scale(direction, shrink));
    }
    case ShapeType::box:
      for (int axis = 0; axis < 3; ++axis) {
        chord = common(chord, through_slab(solid.size[axis], start[axis], direction[axis]));
      }
      return chord;
    case ShapeType::cylinder:
      return through_cylinder(solid, start, direction);
    case ShapeType::capsule:
      return through_capsule(solid, start, direction);
    case ShapeType::convex:
      for (Index i = 0; i < solid.face_count && !chord.is_empty(); ++i) {
        const HullFace& face = geometry.faces[solid.first_face + i];
        chord = common(chord,
                       below(dot(face.normal, start) - face.offset, dot(face.normal, direction)));
      }
      return chord;
    case ShapeType::sphere:
    case ShapeType::plane:
    case ShapeType::tank:
    case ShapeType::revolved:
    case ShapeType::mesh:
      break;
  }
  return through_ball(solid.radius, start, direction);
}

}  // namespace scree
