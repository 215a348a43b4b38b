#include "src/step/cell_set.hpp"

namespace scree {

CellSet::CellSet(const RankContext& context, const NeighbourList& list,
                 std::span<ContactSet* const> contacts)
    : context_(context),
      list_(list),
      contacts_(contacts),
      channel_(context.transport.open(context.device, context.ranks)),
      memory_(contacts.size()),
      branches_(contacts.size()),
      parts_(context.device, static_cast<Index>(contacts.size()) + 2),
      total_(context.device, 1),
      response_(context.device, 1) {}

void CellSet::aim(const CellDrive& drive, std::uint64_t contacts_and_grains) {
  servo_ = drive.servo;
  quantum_ = std::ldexp(1.0, std::ilogb(drive.usual_virial) - 40);
  // The factor leaves room for contacts that also have several impacts.
  const double terms = 16 * static_cast<double>(contacts_and_grains);
  quanta_ = {static_cast<float>(1 / quantum_), static_cast<float>(0x1p62 / terms)};
  parts_.clear();
  response_.clear();
}

void CellSet::find_step_lengths(const SolverInput& input) {
  reduce_into(
      context_.device, list_.row_count(),
      SumKineticVirial{input.rules, input.bodies.spheres, list_.rows().members.read(), quanta_},
      parts_.write().part(parts_.size() - 2, 1));
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    const Index count = contacts_[i]->slot_count();
    branches_[i] = memory_[i].reset(context_.device, count);
    for_each(context_.device, count,
             FindBranches{contacts_[i]->arrays().slots, input.bodies.spheres,
                          list_.rows().members.read(), quanta_.per_quantum, branches_[i]});
  }
}

void CellSet::set_impacts(Span<const Impact> impacts) {
  reduce_into(context_.device, impacts.size, SumImpactVirial{impacts, quanta_},
              parts_.write().part(parts_.size() - 1, 1));
}

void CellSet::set_up_correction(const SolverInput& input, Span<const Row> /*rows*/,
                                Span<std::uint32_t> /*is_needed*/) {
  constexpr double longest_correction = 0.01;  // as a strain
  const double most = longest_correction / input.rules.step;
  servo_ = {servo_.mobility, {}, {-most, -most, -most}, {most, most, most}};
  parts_.clear();
  response_.clear();
}

void CellSet::warm_start(Pass /*pass*/) {
  if (!joins_all()) return;
  // Clear the contact sets' virials: no contact has acted yet.
  context_.device.clear(parts_.write().data, sizeof(Virial) * contacts_.size());
  update_rates();
}

template <bool is_whole>
void CellSet::sum_contacts() {
  for (Index i = 0; i < contacts_.size(); ++i) {
    if (contacts_[i]->slot_count() == 0) continue;
    reduce_into(context_.device, contacts_[i]->slot_count(),
                SumVirial<is_whole>{contacts_[i]->arrays(), branches_[i], quanta_},
                parts_.write().part(i, 1));
  }
}

void CellSet::end_sweep() {
  sum_contacts<false>();
  update_rates();
}

void CellSet::update_rates() {
  if (context_.ranks.size() == 1) {
    for_each(context_.device, 1, AddVirials{parts_.read(), total_.write()});
    return respond_to(total_.read());
  }
  auto* outbox = reinterpret_cast<Virial*>(channel_->outbox(sizeof(Virial)));
  for_each(context_.device, 1, AddVirials{parts_.read(), {outbox, 1}});
  const std::byte* summed = context_.exchanging([&] {
    channel_->start_sum(Virial::words);
    return channel_->finish();
  });
  respond_to({reinterpret_cast<const Virial*>(summed), 1});
}

void CellSet::respond_to(Span<const Virial> virial) {
  for_each(context_.device, 1, MoveCell{servo_, quantum_, virial, response_.write()});
  for (std::size_t i = 0; i < contacts_.size(); ++i) {
    for_each_lane(context_.device, contacts_[i]->slot_count(),
                  FollowCell{contacts_[i]->arrays(), branches_[i], response_.read()});
  }
}

CellLoad CellSet::load() {
  sum_contacts<true>();
  for_each(context_.device, 1, AddVirials{parts_.read(), total_.write()});
  const Virial own = total_.download().front();
  const Virial all = context_.exchanging([&] { return context_.ranks.reduce(own); });
  return {rate_change(),
          scaled(Triangular3d{from_fixed(all.normal), from_fixed(all.shear)}, quantum_),
          all.loaded_contacts};
}

Vec3d CellSet::rate_change() const {
  return joins_all() ? to_double(response_.download().front().whole) : Vec3d{};
}

}  // namespace scree
