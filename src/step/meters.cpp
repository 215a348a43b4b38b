#include "src/step/meters.hpp"

#include "kernels/device/loops.hpp"
#include "kernels/flow/flow_kernels.hpp"

namespace scree {
namespace {

double heaviest_grain(const Model& model) {
  double mass = 0;
  for (std::size_t i = 0; i < model.scene.grains.size(); ++i) {
    const GrainsTable& table = model.scene.grains[i];
    mass = max(mass, model.scene.materials[table.material].density * table.fullness() *
                         sphere_volume(model.census.groups[i].max_radius));
  }
  return mass;
}

}  // namespace

Meters::Meters(const RankContext& context, const Model& model)
    : context_(context),
      model_(model),
      mass_quantum_(0x1p-40 * heaviest_grain(model) / model.mass_unit) {
  std::vector<Meter> meters;
  meters.reserve(model.scene.meters.size());
  for (const MeterTable& table : model.scene.meters) meters.push_back(table.meter);
  meters_.assign(context.device, meters);
}

void Meters::note_starts(const GrainStore& store) {
  if (meters_.empty()) return;
  starts_.reset(context_.device, store.size());
  for_each(context_.device, store.size(), NotePositions{store.grains.read(), starts_.write()});
}

void Meters::count(const Interactions& interactions, const GrainStore& store, StepReport& report) {
  if (meters_.empty()) return;
  sums_.reset_to_zeros(context_.device, 2 * meters_.size());
  for_each(context_.device, store.size(),
           CountCrossings{interactions.on_device(), mass_quantum_, meters_.read(), starts_.read(),
                          store.grains.read(), sums_.write()});
  std::vector<std::uint64_t> sums = sums_.download();
  context_.exchanging([&] { context_.ranks.sum(sums); });
  for (std::size_t i = 0; i < report.meters.size(); ++i) {
    report.meters[i].count += from_fixed(sums[2 * i]);
    report.meters[i].mass += from_fixed(sums[2 * i + 1]) * mass_quantum_ * model_.mass_unit;
  }
}

}  // namespace scree
