#include "src/setup/layout_grains.hpp"

#include "src/setup/slot_filling.hpp"

namespace scree {
namespace {

Vec3d centre_in(const GrainLayout& layout, std::uint64_t number) {
  const std::uint64_t in_two_layers = layout.in_layer(0) + layout.in_layer(1);
  std::uint64_t layer = number / in_two_layers * 2;
  number %= in_two_layers;
  if (number >= layout.in_layer(0)) {
    number -= layout.in_layer(0);
    ++layer;
  }
  const std::uint64_t in_row = layout.in_layer(layer) / layout.counts.y;
  const std::uint64_t row = number / in_row;
  const Vec3d steps{static_cast<double>(number % in_row) + (layout.is_shifted(layer) ? 0.5 : 0),
                    static_cast<double>(row), static_cast<double>(layer)};
  return layout.origin + scale(steps, layout.spacing);
}

}  // namespace

void add_layout_grains(const Scene& scene, const Communicator& ranks, std::vector<Grain>& grains) {
  for (Index group = 0; group < scene.grains.size(); ++group) {
    const GrainsTable& table = scene.grains[group];
    const auto* fill = std::get_if<GrainFill>(&table.source);
    if (fill == nullptr || !fill->layout) continue;
    const GrainBatch sizes = batch_of(*fill, group);
    const Portion own = portion_of(fill->count, ranks);
    for (std::uint64_t number = own.first; number < own.last; ++number) {
      grains.push_back({.position = centre_in(*fill->layout, number),
                        .orientation = table.orientation
                                           ? *table.orientation
                                           : poured_orientation(fill->seed, group, 0, number),
                        .radius = poured_radius(sizes, number),
                        .id = number,
                        .group = group});
    }
  }
}

}  // namespace scree
