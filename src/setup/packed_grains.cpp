#include "src/setup/packed_grains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <tuple>

#include "kernels/failure.hpp"
#include "src/setup/mixture.hpp"
#include "src/setup/packing.hpp"

namespace scree {
namespace {

/// Puts a table's grains at random positions inside `room`, where they may overlap other grains.
/// Their radii are evenly spaced quantiles of the table's distribution, so that their total volume
/// is not left to chance.
std::vector<PackingSphere> scatter(const Scene& scene, Index group, const Confinement& room,
                                   const GivenGrains& given) {
  const GrainsTable& table = scene.grains[group];
  GrainFill fill = fill_of(scene, group);
  const double mean_volume = fill.mean_mass / scene.materials[table.material].density;
  const double count = std::round(fill.solid_fraction * room.open_volume(given) / mean_volume);
  fill.count = static_cast<std::uint64_t>(count);
  const GrainBatch sizes = batch_of(fill, group);

  std::vector<PackingSphere> balls;
  for (std::uint64_t draws = 0; balls.size() < fill.count; ++draws) {
    const Ball ball{room.point_at(draw_in_unit_cube(fill.seed, group, draws)),
                    sizes.radius((static_cast<double>(balls.size()) + 0.5) / count)};
    if (room.holds(ball) && !given.overlap({ball.centre, ball.radius / 4}))
      balls.push_back({ball, &room});
    if (draws < 100'000 + 1000 * balls.size()) continue;
    throw InputError(
        table.place,
        fmt::format("the region of grains.{} is too narrow for a grain of radius {:g} m",
                    table.name, ball.radius));
  }
  // Sort spatially, so that neighbours are close in memory.
  const auto row_of = [width = 4 * fill.max_radius](const PackingSphere& each) {
    const Vec3d& centre = each.ball.centre;
    return std::tuple(std::floor(centre.z / width), std::floor(centre.y / width), centre.x);
  };
  std::ranges::stable_sort(balls, {}, row_of);
  return balls;
}

InputError jammed_packing(const GrainsTable& table, double solid_fraction) {
  return {
      table.place,
      fmt::format("grains.{} jam before they reach a solid_fraction of {:g}. Equal spheres reach "
                  "about 0.63 far from walls, and less in a region that is under 20 diameters "
                  "wide. Tables that share a region add up{}",
                  table.name, solid_fraction,
                  table.shape ? fmt::format(". A shaped grain takes the room of the sphere "
                                            "around it, of which it fills {:.2g}",
                                            table.fullness())
                              : "")};
}

}  // namespace

void add_packed_grains(const Scene& scene, const Communicator& ranks,
                       std::span<const Grain> inherited, std::vector<Grain>& grains) {
  std::vector<Index> groups;
  std::vector<Region> regions;
  for (Index group = 0; group < scene.grains.size(); ++group) {
    const auto* fill = std::get_if<GrainFill>(&scene.grains[group].source);
    if (fill == nullptr || fill->solid_fraction == 0) continue;
    groups.push_back(group);
    regions.push_back(fill->region);
  }
  if (groups.empty()) return;
  const GivenGrains given(scene, regions, grains, inherited, ranks);

  std::deque<Confinement> rooms;
  std::vector<PackingSphere> balls;
  std::vector<std::size_t> firsts{0};
  for (const Index group : groups) {
    const Confinement& room = rooms.emplace_back(scene, group, fill_of(scene, group).region);
    std::ranges::copy(scatter(scene, group, room, given), std::back_inserter(balls));
    firsts.push_back(balls.size());
  }
  // The order of the fixed spheres sets the order in which forces are summed, so it must not depend
  // on which rank held which.
  std::vector<Ball> fixed = given.balls();
  std::ranges::sort(fixed, {}, [](const Ball& ball) {
    return std::tuple(ball.centre.z, ball.centre.y, ball.centre.x, ball.radius);
  });
  for (const Ball& ball : fixed) balls.push_back({ball});
  if (!pack(balls, scene.periodicity)) {
    const auto fraction_of = [&](Index group) { return fill_of(scene, group).solid_fraction; };
    const Index densest = std::ranges::max(groups, {}, fraction_of);
    throw jammed_packing(scene.grains[densest], fraction_of(densest));
  }

  for (std::size_t i = 0; i < groups.size(); ++i) {
    const GrainsTable& table = scene.grains[groups[i]];
    const std::uint64_t seed = fill_of(scene, groups[i]).seed;
    const Portion own = portion_of(firsts[i + 1] - firsts[i], ranks);
    for (std::uint64_t number = own.first; number < own.last; ++number) {
      const Ball& ball = balls[firsts[i] + number].ball;
      grains.push_back({.position = ball.centre,
                        .orientation = table.orientation
                                           ? *table.orientation
                                           : poured_orientation(seed, groups[i], 0, number),
                        .radius = ball.radius,
                        .id = number,
                        .group = groups[i]});
    }
  }
}

}  // namespace scree
