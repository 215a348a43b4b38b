#include "src/setup/region_grains.hpp"

#include "src/setup/vacancies.hpp"

namespace scree {
namespace {

/// This rank's part of `count` slots that are drawn from the vacant ones, in ascending order. Ranks
/// divide the vacant slots, not the lattice, so that an obstacle does not unbalance them.
std::vector<std::uint64_t> choose_slots(const SlotSet& vacant, const SlotFilling& filling,
                                        std::uint64_t count, const Communicator& ranks) {
  const std::uint64_t vacant_count = vacant.size();
  const Shuffle shuffle = filling.shuffle(vacant_count);
  std::vector<std::uint64_t> chosen;
  vacant.for_each(portion_of(vacant_count, ranks), [&](std::uint64_t ordinal, std::uint64_t slot) {
    if (shuffle(ordinal) < count) chosen.push_back(slot);
  });
  return chosen;
}

SlotFilling place_batch(const GrainBatch& batch, const GrainsTable& table,
                        const Vacancies& vacancies, const Obstacles& obstacles,
                        const Communicator& ranks, std::vector<Grain>& grains) {
  SlotFilling filling(batch, vacancies.lattice);
  const std::vector<std::uint64_t> slots =
      choose_slots(vacancies.slots, filling, batch.count, ranks);
  BodyId id = batch.first + ranks.sum_before(slots.size());
  grains.reserve(grains.size() + slots.size());
  for (const std::uint64_t slot : slots) {
    Ball sphere = filling.grain(slot, false);
    // A confined grain stays within the sphere that was found to be vacant.
    const bool confined = obstacles.overlap(sphere);
    if (confined) sphere = filling.grain(slot, true);
    filling.insert(slot, confined);
    grains.push_back(
        {.position = sphere.centre,
         .orientation = table.orientation ? *table.orientation : filling.orientation(slot),
         .radius = sphere.radius,
         .id = id++,
         .group = batch.group});
  }
  filling.unite(ranks);
  return filling;
}

}  // namespace

void add_region_grains(const Scene& scene, const Communicator& ranks,
                       std::span<const Grain> inherited, std::vector<Grain>& grains) {
  const std::vector<Mixture> mixtures = plan_mixtures(scene);
  std::vector<Region> regions;
  std::size_t batches = 0;
  for (const Mixture& mixture : mixtures) {
    regions.push_back(mixture.region);
    batches += mixture.batches.size();
  }
  const GivenGrains given(scene, regions, grains, inherited, ranks);
  std::vector<SlotFilling> placed;
  placed.reserve(batches);  // obstacles refer to its elements while it grows
  for (const Mixture& mixture : mixtures) {
    const Obstacles obstacles(scene, starting_shapes(scene, mixture.bodies), placed, &given);
    Vacancies vacancies = find_vacancies(scene, mixture, obstacles, ranks);
    for (const GrainBatch& batch : mixture.batches) {
      placed.push_back(
          place_batch(batch, scene.grains[batch.group], vacancies, obstacles, ranks, grains));
      vacancies.slots.erase(placed.back().filled());
    }
  }
}

}  // namespace scree
