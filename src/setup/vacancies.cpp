#include "src/setup/vacancies.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"

namespace scree {
namespace {

SlotSet scan(const Lattice& lattice, double radius, const Obstacles& obstacles,
             const Communicator& ranks) {
  const Volume& volume = lattice.volume();
  SlotSet vacant(lattice.end());
  const Portion own = portion_of(lattice.end(), ranks);
  for (std::uint64_t slot = own.first; slot < own.last; ++slot) {
    const std::optional<Vec3d> centre = lattice.centre(slot);
    if (!centre || !volume.holds(*centre, radius)) continue;
    if (!obstacles.overlap({volume.to_world(*centre), radius - volume.rounding()})) {
      vacant.insert(slot);
    }
  }
  vacant.unite(ranks);
  return vacant;
}

/// The error for a region with only `room` vacant slots. It names the first table that does not
/// fit.
InputError too_small(const Scene& scene, const Mixture& mixture, std::uint64_t room) {
  auto batch = mixture.batches.begin();
  for (; batch->count <= room; ++batch) room -= batch->count;
  const GrainsTable& table = scene.grains[batch->group];
  const GrainFill& fill = fill_of(scene, batch->group);
  if (batch->sieve) {
    return {table.place,
            fmt::format("the region of grains.{} is too small for its {} grains: it is full after "
                        "the largest {}, at a radius of {:g}. Lower `count`, or enlarge `region`",
                        table.name, fill.count, batch->first + room, batch->max_radius)};
  }
  const bool is_alone = mixture.bodies.empty() && scene.grains.size() == 1;
  return {table.place,
          fmt::format("the region of grains.{} is too small for {} grains of radius {}: about {} "
                      "fit{}. Lower `count` or `radius`, or enlarge `region`",
                      table.name, fill.count, fill.max_radius, room,
                      is_alone ? "" : " beside the bodies and other grains in it")};
}

InputError mostly_blocked(const GrainsTable& table, double open_fraction) {
  return {
      table.place,
      fmt::format("grains.{} finds room in only {:.2g}% of the box around its region: the region "
                  "is too thin for its grains, or bodies and other grains fill it. Fit `region` "
                  "to the open space",
                  table.name, 100 * open_fraction)};
}

}  // namespace

Vacancies find_vacancies(const Scene& scene, const Mixture& mixture, const Obstacles& obstacles,
                         const Communicator& ranks) {
  const Volume volume(mixture.region);
  const double touching = 2 * mixture.radius;
  const auto count = static_cast<double>(mixture.count);
  // Without a limit, fine grains in a vast region that is blocked would be scanned for ever.
  const double most_slots = 0x1p22 + 64 * count;

  for (double wanted = count;;) {
    const Lattice lattice = Lattice::loosest(volume, wanted, touching);
    SlotSet vacant = scan(lattice, mixture.radius, obstacles, ranks);
    const std::uint64_t room = vacant.size();
    if (room >= mixture.count) return {lattice, std::move(vacant)};
    if (lattice.pitch() == touching) throw too_small(scene, mixture, room);

    const double open_fraction = static_cast<double>(room) / lattice.slot_count();
    if (wanted >= most_slots)
      throw mostly_blocked(scene.grains[mixture.batches[0].group], open_fraction);
    const double shortfall = count / max(static_cast<double>(room), count / 8);
    wanted = min(1.02 * shortfall * lattice.slot_count(), most_slots);
  }
}

}  // namespace scree
