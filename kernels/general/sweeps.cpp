#include "kernels/general/sweeps.hpp"

#include <bit>

#include "kernels/device/primitives.hpp"
#include "kernels/solve/cpu_packs.hpp"

namespace scree {

GeneralSweeps::GeneralSweeps(Device& device, const GeneralProblem& problem,
                             const Contacts& contacts)
    : device_(device),
      problem_(problem),
      zones_(contacts.zones.read()),
      yields_(device, zones_.size),
      pairs_(device, tiles_for(contacts.general.size()) * tile_size),
      levers_(device, pairs_.size() / tile_size),
      turnings_(device, problem.rules.has_turning_resistance ? levers_.size() : 0),
      impulses_(device, levers_.size()),
      torques_(device, turnings_.size()),
      ends_(device, 2 * contacts.general.size()),
      first_ends_(Array<Index>::zeros(device, zones_.size + EndGroup::count + 1)),
      named_rows_(device, problem.bodies.size),
      residual_(device, 1) {
  for_each(
      device, zones_.size,
      FindYields{problem.rules, problem.spheres, contacts.orientations.read(), yields_.write()});
  problem_.yields = yields_.read();

  Array<std::uint64_t> keys(device, ends_.size());
  for_each(
      device, pairs_.size(),
      PrepareGeneral{problem_, zones_, state(), keys.write(), ends_.write(), first_ends_.write()});
  counts_to_offsets(device, first_ends_);
  sort_by_key(device, keys, ends_, static_cast<int>(std::bit_width(first_ends_.size())));
  first_named_ends_ = first_ends_.download(zones_.size, EndGroup::count);
  end_loads_ = Array<Row>(device, 2 * pairs_.size());
}

GeneralState GeneralSweeps::state() {
  return {pairs_.write(), levers_.write(), turnings_.write(), impulses_.write(), torques_.write()};
}

void GeneralSweeps::load_impulses(const Array<Wrench>& wrenches) {
  named_rows_.clear();
  for_each(device_, pairs_.size(), LoadWrenches{wrenches.read(), state()});
}

void GeneralSweeps::store_impulses(Array<Wrench>& wrenches) {
  for_each(device_, wrenches.size(), StoreWrenches{state(), wrenches.write()});
}

void GeneralSweeps::improve(const Sweep& sweep, const Array<Row>& rows) {
  if (sweep.action == Sweep::Action::measure) residual_.clear();
  const GeneralSweep general{sweep, with_named(rows), state(), end_loads_.write()};
  const Span<std::uint32_t> residual = residual_.write();
  if (device_.backend() == Backend::cpu) {
    return in_shares(device_, pairs_.size(), [&](int /*thread*/, Share share) {
      const Index first = tiles_for(share.first) * tile_size;
      const Index end = tiles_for(share.last) * tile_size;
      atomic_max(residual[0], pack_sweeper().sweep_general(general, first, end));
    });
  }
  with_model(sweep.model, [&](auto model) {
    for_each(device_, pairs_.size(), SweepGeneral<decltype(model)::value>{general, residual});
  });
}

void GeneralSweeps::add_to(Array<Row>& rows, Zone zone) const {
  for_each(device_, zones_.size,
           SumEndsOnGrains{zone, zones_, first_ends_.read(), ends_.read(), end_loads_.read(),
                           yields_.read(), rows.write()});
}

void GeneralSweeps::add_to(Array<std::uint64_t>& sums, Index bodies) const {
  const Index first = first_named_ends_[bodies];
  const Span<const Index> ends = ends_.read().part(first, first_named_ends_[bodies + 1] - first);
  for_each(device_, ends.size,
           SumEndsOnNamed{ends, pairs_.read(), end_loads_.read(), zones_.size, problem_.bodies,
                          sums.write()});
}

void GeneralSweeps::move_named(const Array<Index>& chosen, const Array<Screw>& impulses) {
  for_each(device_, chosen.size(),
           MoveNamed{chosen.read(), problem_.bodies, impulses.read(), named_rows_.write()});
}

bool GeneralSweeps::begin_push(const Push& push, const Array<Row>& rows) {
  turnings_ = {};
  torques_ = {};
  Array<Index> needed = Array<Index>::zeros(device_, 1);
  for_each(device_, pairs_.size(), AimGeneralPush{push, with_named(rows), state(), needed.write()});
  named_rows_.clear();
  return needed.download_last() != 0;
}

}  // namespace scree
