// Steps along a belt by equal chords, and finds the pitch or the slack at which they close.
#include <fmt/format.h>

#include "src/scene/assemblies/belt.hpp"
#include "src/scene/assemblies/plane_geometry.hpp"

namespace scree {
namespace {

struct Walk {
  std::vector<Vec3d> pins;
  double overrun = 0;  ///< how far along the belt the last link ends beyond the first pin
};

Walk walk_along(const Belt& belt, const BeltRequest& request, double pitch, double bulge) {
  const double start = belt.seat(request.first_pin, pitch);
  Walk walk;
  double along = start;
  for (std::size_t link = 0; link < request.count; ++link) {
    const Vec3d pin = walk.pins.emplace_back(belt.point(along, bulge));
    const auto excess = [&](double next) { return length(belt.point(next, bulge) - pin) - pitch; };
    double beyond = along + pitch / 2;
    while (excess(beyond) < 0 && beyond < along + belt.length()) beyond += pitch / 2;
    along = find_crossing(excess, beyond - pitch / 2, beyond);
  }
  walk.overrun = along - start - belt.length();
  return walk;
}

double find_taut_pitch(const Belt& belt, const BeltRequest& request) {
  const double arc = belt.length() / static_cast<double>(request.count);
  return find_crossing([&](double pitch) { return walk_along(belt, request, pitch, 0).overrun; },
                       arc / 4, arc);
}

double find_bulge(const Belt& belt, const BeltRequest& request, double pitch) {
  const double side = request.sags_inward ? -1 : 1;
  // The extra length grows with the square of the bulge, so solve for that square.
  const auto shortfall = [&](double squared) {
    return -walk_along(belt, request, pitch, side * std::sqrt(squared)).overrun;
  };
  const double when_taut = shortfall(0);
  if (std::fabs(when_taut) <= 1e-12 * belt.length()) return 0;
  if (when_taut > 0) {
    throw BeltFault(fmt::format(
        "is too short by {:.4g} m to go round its wheels; it needs count = {:.0f}, or "
        "pitch = {:.6g}",
        when_taut, static_cast<double>(request.count) + std::ceil(when_taut / pitch - 1e-10),
        find_taut_pitch(belt, request) * (1 + 1e-5)));
  }
  constexpr double largest_bulge = 2;
  double enough = 0x1p-10;
  while (shortfall(enough) < 0) {
    enough *= 4;
    if (enough <= square(largest_bulge)) continue;
    throw BeltFault(
        fmt::format("is {:.4g} m longer than the way round its wheels, which is more than its "
                    "slack spans can take",
                    -when_taut));
  }
  return side * std::sqrt(find_crossing(shortfall, 0, enough));
}

}  // namespace

BeltPins lay_pins(const Belt& belt, const BeltRequest& request) {
  const double pitch = request.pitch ? *request.pitch : find_taut_pitch(belt, request);
  const double bulge = request.pitch ? find_bulge(belt, request, pitch) : 0;
  Walk walk = walk_along(belt, request, pitch, bulge);
  for (std::size_t link = 0; link < request.count; ++link) {
    const double chord = length(walk.pins[(link + 1) % request.count] - walk.pins[link]);
    if (std::fabs(chord - pitch) <= 1e-10 * belt.length()) continue;
    throw BeltFault(
        fmt::format("cannot be closed, as links of {:.4g} m are too long for its bends; use more "
                    "and shorter ones",
                    pitch));
  }
  return {pitch, std::move(walk.pins)};
}

}  // namespace scree
