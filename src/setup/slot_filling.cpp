#include "src/setup/slot_filling.hpp"

#include "src/setup/philox.hpp"

namespace scree {
namespace {

/// Selects an independent random stream for each use.
enum class Purpose : std::uint64_t {
  grain,
  shuffle,
  poured_radius,
  site,
  site_order,
  orientation,
  poured_orientation,
  packed_place
};

/// The group is part of the key, so that tables with the same seed are independent.
std::array<std::uint64_t, 4> draw(std::uint64_t seed, Index group, Purpose purpose,
                                  std::uint64_t slot, std::uint64_t step = 0) {
  return philox({slot, static_cast<std::uint64_t>(purpose), step, 0}, {seed, group});
}

/// Uniform in (0, 1), and never ½.
double fraction(std::uint64_t bits) { return (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52; }

/// Maps the unit cube onto the unit ball, by scaling each point along its ray from the centre.
Vec3d into_unit_ball(const Vec3d& fractions) {
  const Vec3d point = fractions * 2.0 - Vec3d{1, 1, 1};
  const Vec3d size = highest(point, -point);
  return point * (max(size.x, max(size.y, size.z)) / length(point));
}

using Bits = std::array<std::uint64_t, 4>;

/// A uniformly random rotation: the quaternion is a point on each of two circles, whose squared
/// radii are a random split of 1.
Quaternion draw_orientation(const Bits& bits) {
  const double share = fraction(bits[0]);
  const SineCosine a = sine_cosine(2 * pi * fraction(bits[1]));
  const SineCosine b = sine_cosine(2 * pi * fraction(bits[2]));
  return normalised({root(share) * a.cosine,
                     {root(share) * a.sine, root(1 - share) * b.cosine, root(1 - share) * b.sine}});
}

/// A random centre, in world coordinates, within `room` of a slot's centre, such that a sphere of
/// `radius` stays in the volume.
Vec3d draw_centre(const Volume& volume, const Vec3d& slot_centre, double radius, double room,
                  const Bits& bits) {
  const Vec3d leeway = highest(lowest(volume.leeway(slot_centre, radius), {room, room, room}), {});
  const Vec3d jitter = into_unit_ball({fraction(bits[1]), fraction(bits[2]), fraction(bits[3])});
  return volume.to_world(slot_centre + scale(jitter, leeway));
}

}  // namespace

double poured_radius(const GrainBatch& table, std::uint64_t number) {
  if (!table.sieve) {
    return table.radius(fraction(draw(table.seed, table.group, Purpose::poured_radius, number)[0]));
  }
  // The sizes are a permutation of the table's, so that the whole pour follows the sieve curve.
  const Shuffle order(table.count, draw(table.seed, table.group, Purpose::poured_radius, 0));
  return clamp(table.sieve->radius(order(number % table.count)), table.min_radius,
               table.max_radius);
}

Quaternion poured_orientation(std::uint64_t seed, Index group, std::uint64_t step,
                              std::uint64_t number) {
  return draw_orientation(draw(seed, group, Purpose::poured_orientation, number, step));
}

Vec3d draw_in_unit_cube(std::uint64_t seed, Index group, std::uint64_t number) {
  const Bits bits = draw(seed, group, Purpose::packed_place, number);
  return {fraction(bits[0]), fraction(bits[1]), fraction(bits[2])};
}

std::vector<Vec3d> draw_sites(const Lattice& lattice, double radius, std::uint64_t seed,
                              Index group, std::uint64_t step, std::uint64_t tries) {
  const Shuffle order(lattice.end(), draw(seed, group, Purpose::site_order, 0, step));
  // At every other step the lattice is moved at random, so that all of a small inlet gets used.
  const auto bits = draw(seed, group, Purpose::site_order, 1, step);
  Vec3d offset;
  for (int axis = 0; axis < 3 && step % 2 == 0; ++axis) {
    const double play = clamp(lattice.volume().size()[axis] - 2 * radius, 0.0, 2 * lattice.pitch());
    offset[axis] = play * (fraction(bits[axis]) - 0.5);
  }
  std::vector<Vec3d> sites;
  for (std::uint64_t i = 0; i < min(tries, lattice.end()); ++i) {
    const std::uint64_t slot = order(i);
    const std::optional<Vec3d> centre = lattice.centre(slot);
    if (!centre || !lattice.volume().holds(*centre + offset, radius)) continue;
    sites.push_back(draw_centre(lattice.volume(), *centre + offset, radius,
                                lattice.pitch() / 2 - radius,
                                draw(seed, group, Purpose::site, slot, step)));
  }
  return sites;
}

SlotFilling::SlotFilling(GrainBatch batch, const Lattice& lattice)
    : batch_(std::move(batch)),
      lattice_(lattice),
      filled_(lattice.end()),
      confined_(lattice.end()) {}

Shuffle SlotFilling::shuffle(std::uint64_t count) const {
  return {count, draw(batch_.seed, batch_.group, Purpose::shuffle, 0, batch_.first)};
}

Quaternion SlotFilling::orientation(std::uint64_t slot) const {
  return draw_orientation(
      draw(batch_.seed, batch_.group, Purpose::orientation, slot, batch_.first));
}

void SlotFilling::insert(std::uint64_t slot, bool confined) {
  filled_.insert(slot);
  if (confined) confined_.insert(slot);
}

void SlotFilling::unite(const Communicator& ranks) {
  filled_.unite(ranks);
  confined_.unite(ranks);
}

bool SlotFilling::overlaps(const Ball& sphere) const {
  const auto grain_overlaps = [&](std::uint64_t slot, const Vec3d& slot_centre) {
    if (!filled_.contains(slot)) return false;
    const Ball other = grain(slot, slot_centre, confined_.contains(slot));
    return length(other.centre - sphere.centre) < other.radius + sphere.radius;
  };
  const Vec3d local = lattice_.volume().to_local(sphere.centre);
  return lattice_.any_slot_near(local, sphere.radius, grain_overlaps);
}

Ball SlotFilling::grain(std::uint64_t slot, const Vec3d& slot_centre, bool confined) const {
  const auto bits = draw(batch_.seed, batch_.group, Purpose::grain, slot, batch_.first);
  const double radius = batch_.radius(fraction(bits[0]));
  const double room = (confined ? batch_.max_radius : lattice_.pitch() / 2) - radius;
  return {draw_centre(lattice_.volume(), slot_centre, radius, room, bits), radius};
}

}  // namespace scree
