#include "src/step/averages.hpp"

#include "kernels/device/loops.hpp"
#include "kernels/measure/normal_forces.hpp"

namespace scree {
namespace {

/// The fixed-point quanta: the smallest powers of two with which a sum of `terms` cannot overflow.
TermScales quanta_for(const TermScales& largest, std::uint64_t terms) {
  const auto quantum = [&](double size) {
    return size > 0
               ? std::ldexp(1.0, max(std::ilogb(size * static_cast<double>(terms)) - 60, -1000))
               : 1;
  };
  return {quantum(largest.moment), quantum(largest.count), quantum(largest.volume),
          quantum(largest.mass), quantum(largest.momentum)};
}

}  // namespace

std::vector<float> normal_forces(const RankContext& context, double to_newtons, Index grains,
                                 const ContactFinder& finder) {
  Device& device = context.device;
  const ContactView loaded = finder.view();
  const TermScales largest =
      context.ranks.reduce(reduce(device, loaded.grain_contacts, ScaleImpulses{loaded}));
  const double quantum = quanta_for(largest, 2 * finder.totals().count).momentum;
  Array<std::uint64_t> sums = Array<std::uint64_t>::zeros(device, grains);
  for_each(device, loaded.grain_contacts, SumNormalImpulses{loaded, quantum, sums.write()});

  const double to_force = quantum * to_newtons;
  const OnHost on_host(device, sums);
  std::vector<float> forces;
  forces.reserve(grains);
  for (const std::uint64_t sum : on_host.all())
    forces.push_back(static_cast<float>(from_fixed(sum) * to_force));
  return forces;
}

Averages::Averages(const RankContext& context, double mass_unit, double to_newtons,
                   const Rules& rules, const GrainStore& store, const ContactFinder& finder,
                   Span<const Impact> impacts, const CellReport& cell)
    : context_(context),
      cell_(cell),
      mass_unit_(mass_unit),
      to_newtons_(to_newtons),
      loads_(Array<std::uint64_t>::zeros(context.device, store.size() * RegionSums::load_words)) {
  Device& device = context.device;
  const ContactView loaded = finder.view();
  const TermScales largest = context.ranks.reduce(
      combine(combine(reduce(device, loaded.grain_contacts, ScaleContacts{loaded}),
                      reduce(device, impacts.size, ScaleImpacts{impacts})),
              reduce(device, store.size(), ScaleGrains{rules, store.grains.read()})));
  const TermScales quanta = quanta_for(
      largest, context.ranks.sum(store.size() + 2 * impacts.size) + 2 * finder.totals().count);
  for_each(device, loaded.grain_contacts, SumLoads{loaded, quanta, loads_.write()});
  contributions_ = {rules, quanta, store.grains.read(), loads_.read(), impacts};
}

Means Averages::in(const Region& region) const {
  const Volume volume(region);
  const auto sum = [&](const Contributions& terms) {
    RegionSums sums = reduce(context_.device, terms.size(), SumRegion{terms, volume});
    context_.ranks.sum(sums.words);
    return std::vector{sums};
  };
  Means means = means_of(sum, volume.capacity()).front();
  add_flow(means, (volume.bounds().low + volume.bounds().high) / 2.0);
  return means;
}

std::vector<Means> Averages::on(const FieldTable& field) const {
  const auto count = static_cast<Index>(field.cells.x * field.cells.y * field.cells.z);
  const auto sum = [&](const Contributions& terms) {
    Array<RegionSums> on_device = Array<RegionSums>::zeros(context_.device, count);
    for_each(context_.device, terms.size(),
             SumCells{terms, field.box, field.cells, on_device.write()});
    std::vector<RegionSums> cells = on_device.download();
    context_.ranks.sum(
        {reinterpret_cast<std::uint64_t*>(cells.data()), cells.size() * RegionSums::word_count});
    return cells;
  };
  const Vec3d size = field.box.high - field.box.low;
  std::vector<Means> means = means_of(sum, size.x * size.y * size.z / count);
  const auto [across, deep, high] = field.cells;
  for (int i = 0; i < across * deep * high; ++i) {
    const Vec3<int> at{i % across, i / across % deep, i / (across * deep)};
    const Vec3d shares{(at.x + 0.5) / across, (at.y + 0.5) / deep, (at.z + 0.5) / high};
    add_flow(means[i], field.box.low + scale(size, shares));
  }
  return means;
}

void Averages::add_flow(Means& means, const Vec3d& middle) const {
  if (contributions_.rules.cell.is_on && means.grains > 0) means.velocity += cell_.flow_at(middle);
}

std::vector<Means> Averages::means_of(
    const std::function<std::vector<RegionSums>(const Contributions&)>& sum, double volume) const {
  std::vector<RegionSums> rest = sum(contributions_);
  std::vector<Means> means;
  means.reserve(rest.size());
  for (const RegionSums& sums : rest) means.push_back(means_of(sums, volume));

  // The last table needs no sum of its own: it is the total less all the other tables.
  const Index tables = contributions_.rules.kinds.size;
  Contributions of_table = contributions_;
  of_table.impacts = {};
  for (of_table.only_group = 0; of_table.only_group < tables; ++of_table.only_group) {
    const std::vector<RegionSums> own = of_table.only_group + 1 < tables ? sum(of_table) : rest;
    for (std::size_t cell = 0; cell < own.size(); ++cell) {
      const auto take = [&](Index word) {
        rest[cell].words[word] -= own[cell].words[word];
        return from_fixed(own[cell].words[word]);
      };
      means[cell].by_table.push_back({take(RegionSums::grains) * of_table.quanta.count,
                                      take(RegionSums::mass) * of_table.quanta.mass * mass_unit_});
    }
  }
  return means;
}

Means Averages::means_of(const RegionSums& sums, double volume) const {
  const TermScales& quanta = contributions_.quanta;
  const auto one = [&](Index word) { return from_fixed(sums.words[word]); };
  const auto three = [&](Index word) { return Vec3d{one(word), one(word + 1), one(word + 2)}; };
  const double to_stress = quanta.moment * to_newtons_ / volume;
  Means means{.grains = one(RegionSums::grains) * quanta.count,
              .solid_fraction = one(RegionSums::volume) * quanta.volume / volume,
              .normal_stress = three(RegionSums::moment_xx) * to_stress,
              .shear_stress = three(RegionSums::moment_xy) * to_stress};
  if (one(RegionSums::grains) > 0 && one(RegionSums::mass) > 0) {
    means.coordination_number = one(RegionSums::loaded_contacts) / one(RegionSums::grains);
    means.velocity =
        three(RegionSums::momentum_x) * (quanta.momentum / (one(RegionSums::mass) * quanta.mass));
  }
  return means;
}

}  // namespace scree
