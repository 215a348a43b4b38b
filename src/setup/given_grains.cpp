#include "src/setup/given_grains.hpp"

#include <algorithm>

namespace scree {
namespace {

std::vector<Ball> balls_in_regions(const Scene& scene, const std::vector<Region>& regions,
                                   std::span<const Grain> own, std::span<const Grain> more) {
  std::vector<Box> boxes;
  boxes.reserve(regions.size());
  for (const Region& region : regions) boxes.push_back(Volume(region).bounds());
  std::vector<Ball> balls;
  for (const std::span<const Grain> grains : {own, more}) {
    for (const Grain& grain : grains) {
      const auto reaches_into = [&](const Box& box) {
        const Vec3d offset =
            scene.periodicity.shortest(grain.position - (box.low + box.high) / 2.0);
        const Vec3d gap = highest(offset, -offset) - (box.high - box.low) / 2.0;
        return max(gap.x, max(gap.y, gap.z)) < grain.radius;
      };
      if (std::ranges::any_of(boxes, reaches_into)) balls.push_back({grain.position, grain.radius});
    }
  }
  return balls;
}

}  // namespace

GivenGrains::GivenGrains(const Scene& scene, const std::vector<Region>& regions,
                         std::span<const Grain> own, std::span<const Grain> more,
                         const Communicator& ranks)
    : periodicity_(scene.periodicity),
      balls_(ranks.concatenate(balls_in_regions(scene, regions, own, more))),
      bvh_(balls_, periodicity_) {}

bool GivenGrains::overlap(const Ball& sphere) const {
  return bvh_.any_near(sphere, [&](Index i) {
    const Ball& grain = balls_[i];
    return length(periodicity_.shortest(sphere.centre - grain.centre)) <
           sphere.radius + grain.radius;
  });
}

}  // namespace scree
