#include "src/scene/assemblies/belt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/assemblies/plane_geometry.hpp"

namespace scree {
namespace {

Vec3d heading_with(const Vec3d& outward) { return {-outward.y, outward.x, 0}; }

/// The line on which the loop goes from one wheel to the next.
struct Tangent {
  Vec3d outward;
  double length = 0;
};

std::optional<Tangent> tangent_between(const BeltWheel& from, const BeltWheel& to) {
  const double distance = length(to.centre - from.centre);
  if (std::fabs(from.radius - to.radius) >= distance) return std::nullopt;
  const Vec3d along = (to.centre - from.centre) / distance;
  const double sine = (from.radius - to.radius) / distance;
  const double cosine = std::sqrt(1 - sine * sine);
  return Tangent{along * sine + Vec3d{along.y, -along.x, 0} * cosine, distance * cosine};
}

/// The wrap angle on a wheel, from 0 to 2π, in the sense in which the loop goes round it.
double wrap_between(const Vec3d& arriving, const Vec3d& leaving, const BeltWheel& wheel) {
  const double turn = angle_from(arriving, leaving) * (wheel.radius < 0 ? -1 : 1);
  // Rollers in a row have no wrap, to within rounding.
  return turn < -1e-9 ? turn + 2 * pi : max(turn, 0.0);
}

/// Twice the area of the polygon of the wheels' centres, negative if it runs clockwise.
double signed_area(const std::vector<BeltWheel>& wheels) {
  double area = 0;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    area += cross(wheels[i].centre, wheels[(i + 1) % wheels.size()].centre).z;
  }
  return area;
}

void turn_anticlockwise(std::vector<BeltWheel>& wheels) {
  std::vector<BeltWheel> inner = wheels;
  std::erase_if(inner, [](const BeltWheel& wheel) { return wheel.radius < 0; });
  if (inner.size() < 2) throw BeltFault("needs two wheels or more that are inside the loop");
  double area = signed_area(inner);
  const double rounding = 1e-9 * square(length(inner[1].centre - inner[0].centre));
  if (std::fabs(area) <= rounding) area = signed_area(wheels);
  if (area < -rounding) std::reverse(wheels.begin() + 1, wheels.end());
}

bool is_missed(const BeltWheel& before, const BeltWheel& wheel, const BeltWheel& after) {
  const std::optional<Tangent> line = tangent_between(before, after);
  if (!line) return false;
  const Vec3d offset = wheel.centre - before.centre;
  const double along = dot(offset, heading_with(line->outward));
  const double beyond = dot(offset, line->outward) + wheel.radius - before.radius;
  return along > 0 && along < line->length &&
         (wheel.radius < 0 ? -beyond : beyond) < -1e-11 * line->length;
}

void leave_out_missed(std::vector<BeltWheel>& wheels) {
  for (std::size_t i = 1; i < wheels.size() && wheels.size() > 2; ++i) {
    if (!is_missed(wheels[i - 1], wheels[i], wheels[(i + 1) % wheels.size()])) continue;
    wheels[i - 1].is_slack_after |= wheels[i].is_slack_after;
    wheels.erase(wheels.begin() + static_cast<std::ptrdiff_t>(i));
    i = 0;
  }
  if (wheels.size() > 2 && is_missed(wheels.back(), wheels[0], wheels[1])) {
    throw BeltFault("does not touch its first wheel; begin the list with one that it does");
  }
}

}  // namespace

Belt::Belt(std::vector<BeltWheel> wheels) {
  turn_anticlockwise(wheels);
  leave_out_missed(wheels);
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    const BeltWheel& next = wheels[(i + 1) % wheels.size()];
    const std::optional<Tangent> line = tangent_between(wheels[i], next);
    if (!line) {
      throw BeltFault(fmt::format("cannot pass from wheels[{}] to wheels[{}], as they overlap",
                                  wheels[i].number, next.number));
    }
    sections_.push_back({.wheel = wheels[i], .leaving = line->outward, .span = line->length});
  }
  double turn = 0;
  Vec3d arriving = sections_.back().leaving;
  for (BeltSection& section : sections_) {
    const double wrap = wrap_between(arriving, section.leaving, section.wheel);
    turn += section.wheel.radius < 0 ? -wrap : wrap;
    section.start = length_;
    section.arriving = arriving;
    section.arc = wrap * std::fabs(section.wheel.radius);
    length_ += section.arc + section.span;
    arriving = section.leaving;
  }
  if (std::fabs(turn - 2 * pi) > 1) {
    throw BeltFault("would cross itself; list its wheels in their order round the loop");
  }
}

Vec3d Belt::point(double along, double bulge) const {
  along = max(along - length_ * std::floor(along / length_), 0.0);
  const BeltSection& section =
      *(std::ranges::upper_bound(sections_, along, {}, &BeltSection::start) - 1);
  const BeltWheel& wheel = section.wheel;
  along -= section.start;
  if (along < section.arc) {
    const SineCosine turn = sine_cosine(along / wheel.radius);
    return wheel.centre +
           (section.arriving * turn.cosine + heading_with(section.arriving) * turn.sine) *
               wheel.radius;
  }
  along -= section.arc;
  const double bow = wheel.is_slack_after ? bulge * section.span *
                                                square(sine_cosine(pi * along / section.span).sine)
                                          : 0;
  return wheel.centre + section.leaving * (wheel.radius + bow) +
         heading_with(section.leaving) * along;
}

double Belt::seat(const std::optional<Vec3d>& direction, double pitch) const {
  const BeltSection& first = sections_.front();
  if (!direction) return first.arc / 2;
  const double radius = std::fabs(first.wheel.radius);
  const Vec3d outward = *direction / (scree::length(*direction) * (first.wheel.radius / radius));
  const double angle = wrap_between(first.arriving, outward, first.wheel);
  if (angle * radius <= first.arc) return angle * radius;
  const double sine = min(pitch / (2 * radius), 1.0);
  const double tooth = 2 * angle_from({1, 0, 0}, {std::sqrt(1 - sine * sine), sine, 0});
  return (angle + tooth * std::ceil((2 * pi - angle) / tooth) - 2 * pi) * radius;
}

}  // namespace scree
