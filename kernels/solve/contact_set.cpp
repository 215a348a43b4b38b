#include "kernels/solve/contact_set.hpp"

#include "kernels/device/on_host.hpp"
#include "kernels/solve/named_sums.hpp"
#include "kernels/solve/prepare.hpp"
#include "kernels/solve/step_lengths.hpp"
#include "kernels/solve/sweep_kernels.hpp"

namespace scree {
namespace {

template <class T>
std::vector<T> copy_to_host(const Device& device, Span<const T> values) {
  std::vector<T> copy(values.size);
  device.download(copy.data(), values.data, sizeof(T) * values.size);
  return copy;
}

}  // namespace

void ContactSet::prepare(const SolverInput& input) {
  SlotLayout& layout = memory_.layout;
  if (input.tiling != nullptr) {
    layout.lay_out(device_, ends_, *input.tiling);
  } else {
    layout.lay_out(device_, ends_, input.layers);
  }
  const Extras extras = extras_for(input);
  const Index count = slot_count() * ends_.points;
  const auto count_if = [&](bool is_needed) { return is_needed ? count : 0; };
  arrays_ = {
      .slots = layout.slots(),
      .points = ends_.points,
      .manifold_sizes = manifold_sizes_,
      .constraints = memory_.constraints.reset(device_, count),
      .impulses = memory_.impulses.reset(device_, count),
      .gaps = memory_.gaps.reset(device_, count),
      .levers = memory_.levers.reset(device_, count_if(ends_.has_named)),
      .turnings = memory_.turnings.reset(device_, count_if(extras.turnings)),
      .torques = memory_.torques.reset(device_, count_if(extras.turnings)),
      .cohesions = memory_.cohesions.reset(device_, count_if(extras.cohesions)),
      .restitutions = memory_.restitutions.reset(device_, count_if(extras.restitutions)),
      .forcings = memory_.forcings.reset(device_, count_if(extras.restitutions && ends_.has_named)),
      .springs = memory_.springs.reset(device_, count_if(extras.springs)),
      .compliances = memory_.compliances.reset(
          device_, count_if(extras.springs && input.pass == Pass::velocity)),
      .beams = memory_.beams.reset(device_, count_if(extras.beams))};
  fill(input, arrays_);

  spheres_ = input.bodies.spheres;
  named_ = input.bodies.named;
  cell_mobility_ = input.cell_mobility;
  list_slots(input);
}

ContactSet::Extras ContactSet::extras_for(const SolverInput& input) {
  const Rules& rules = input.rules;
  return {rules.has_turning_resistance, rules.has_cohesion, rules.has_restitution,
          rules.has_elasticity};
}

Preparation ContactSet::preparation(const SolverInput& input, const ContactArrays& arrays) const {
  return {input.rules, input.passes.stabilisation, input.bodies,
          arrays,      wrenches().impulses,        input.has_sleepers};
}

void ContactSet::list_slots(const SolverInput& input) {
  Flags& named = memory_.named_flags;
  named.reset(device_, ends_.has_named ? slot_count() : 0);
  for_each(device_, named.size(),
           FlagNamedSlots{arrays_.slots, spheres_.size, named_, named.write()});
  named_selection_.start(device_, named, memory_.named_slots, 1, 2);
  const Flags none;
  free_selection_.start(device_, input.has_free_bodies ? named : none, memory_.free_slots, 2, 2);

  Flags& border = memory_.border_flags;
  border.reset(device_, input.is_split ? slot_count() : 0);
  for_each(device_, border.size(),
           FlagBorderSlots{arrays_.slots, input.layers, named_, border.write()});
  border_selection_.start(device_, border, memory_.border_slots, 1, 1);
}

void ContactSet::find_step_lengths(const SolverInput& input) {
  for_each_lane(device_, slot_count(),
                FindStepLengths{input.method, input.omega, input.bodies, arrays_});
  border_selection_.finish(device_, memory_.border_slots);
  free_selection_.finish(device_, memory_.free_slots);
  named_selection_.finish(device_, memory_.named_slots);
}

void ContactSet::follow(const VelocityJumps& jumps, std::span<const Screw> /*of_named*/,
                        std::span<const Screw> /*named_lags*/) {
  for_each_lane(device_, slot_count(), ApplyJumps{jumps, arrays_});
}

void ContactSet::set_up_correction(const SolverInput& input, Span<const Row> rows,
                                   Span<std::uint32_t> is_needed) {
  for_each_lane(device_, slot_count(), SetUpCorrection{input.passes, rows, arrays_, is_needed});
}

ImpulseWork ContactSet::work(Span<const Member> members, Span<const Row> rows) const {
  return reduce(device_, slot_count(), SumWork{arrays_, members, rows, spheres_, cell_mobility_});
}

void ContactSet::raise_load(Span<std::uint32_t> largest) const {
  for_each_lane(device_, slot_count(), FindLargestLoad{arrays_, largest});
}

void ContactSet::warm_start(Pass pass) {
  for_each_lane(device_, slot_count(),
                LoadImpulses{pass == Pass::velocity ? wrenches_.read() : Wrenches<const Vec3f>{},
                             arrays_for({.skips_extras = pass == Pass::correction})});
}

void ContactSet::clear_impulses() {
  for_each_lane(device_, slot_count(), LoadImpulses{{}, arrays_});
}

void ContactSet::keep_impulses() {
  for_each_lane(device_, slot_count(), StoreImpulses{arrays_, wrenches_.write()});
}

void ContactSet::seed_impulses(const Vec3f& fall) {
  for_each(device_, slot_count() * ends_.points, SeedImpulses{fall, arrays_});
}

void ContactSet::scale_impulses(Span<const float> changes) {
  for_each_lane(device_, slot_count(), ScaleByRows{changes, arrays_});
}

void ContactSet::raise_phase(const SpringSettings& settings, Span<std::uint32_t> largest) const {
  for_each_lane(device_, elastic_slots(), FindStiffestSpring{settings, arrays_, largest});
}

void ContactSet::find_compliances(const SpringSettings& settings, Span<std::uint32_t> excess) {
  for_each_lane(device_, elastic_slots(), FindCompliances{settings, arrays_, excess});
}

SpringWork ContactSet::spring_work(Span<const Member> members, Span<const Row> rows,
                                   double quantum) const {
  return reduce(device_, elastic_slots(), SumSpringWork{arrays_, members, rows, 1 / quantum});
}

ContactArrays ContactSet::arrays_for(const Sweep& sweep) const {
  ContactArrays arrays = arrays_;
  if (!sweep.skips_extras) return arrays;
  arrays.turnings = {};
  arrays.torques = {};
  arrays.cohesions = {};
  arrays.compliances = {};
  return arrays;
}

SetSweep ContactSet::sweep_of(const SweepRows& rows) const {
  return {arrays_for(rows.sweep), is_central_, spheres_, rows};
}

void ContactSet::sweep_tiles(const SweepRows& rows, IndexRange tiles, int thread) {
  const IndexRange slots = memory_.layout.slots_in(tiles);
  if (slots.first == slots.last) return;
  run_batches(SweepSlots{sweep_of(rows), first_waste_row(spheres_.size + named_.size, thread)},
              slots.first, slots.last);
}

void ContactSet::improve(const SweepRows& rows, Zone zone) {
  const auto listed = zone == Zone::border ? memory_.border_slots.read() : Span<const Index>{};
  const auto left_out =
      zone == Zone::interior ? memory_.border_flags.read() : Span<const std::uint8_t>{};
  sweep_of(rows).visit([&]<class Work>(const Work& work) {
    if constexpr (Work::has_impulses) {
      for_each(device_, zone == Zone::border ? listed.size : slot_count(),
               ImproveSlots<Work>{work, listed, left_out, rows.before, rows.residual});
    }
  });
}

void ContactSet::sum_on_grains(const SweepRows& rows, const ZoneRows& zone, Span<Row> sums,
                               bool is_last) {
  if (slot_count() == 0 && !is_last) return;
  sweep_of(rows).visit([&]<class Work>(const Work& work) {
    for_each(device_, zone.size(),
             SumOnGrains<Work>{work, memory_.layout.incidence(), zone, sums, rows.masses,
                               is_last ? rows.after : Span<Row>{}});
  });
}

void ContactSet::sum_on_named(const Sweep& sweep, bool on_all, Span<std::uint64_t> sums) {
  const Span<const Index> slots = (on_all ? memory_.named_slots : memory_.free_slots).read();
  if (slots.size == 0) return;
  for_each(device_, slots.size,
           SumOnNamed{{arrays_for(sweep), sweep}, slots, spheres_.size, named_, on_all, sums});
}

template <class Visit>
void ContactSet::visit_numbers(const Visit& visit) const {
  const std::vector<std::uint8_t> sizes = copy_to_host(device_, manifold_sizes_);
  for (const Index first : copy_to_host(device_, ends_.chosen)) {
    for (Index k = 0; k < (sizes.empty() ? 1 : sizes[first]); ++k) visit(first + k);
  }
}

std::vector<ContactPointRows> ContactSet::describe() const {
  Array<ContactPointRows> by_number = Array<ContactPointRows>::zeros(device_, ends_.pairs.size);
  for_each(device_, slot_count(), DescribeContacts{arrays_, by_number.write()});
  const OnHost on_host(device_, by_number);
  std::vector<ContactPointRows> described;
  visit_numbers([&](Index number) { described.push_back(on_host.all()[number]); });
  return described;
}

void ContactSet::assign(std::span<const Wrench> impulses) {
  std::vector<Vec3f> linear(ends_.pairs.size);
  std::vector<Vec3f> torques(ends_.pairs.size);
  auto next = impulses.begin();
  visit_numbers([&](Index number) {
    linear[number] = next->impulse;
    torques[number] = next++->torque;
  });
  const WrenchArray on_device{{device_, linear}, {device_, torques}};
  for_each_lane(device_, slot_count(), LoadImpulses{on_device.read(), arrays_});
}

ContactEnds SpherePairSet::choose() {
  const Array<Index>& chosen =
      contacts_.bonds.empty() ? contacts_.sphere_pairs.numbers : contacts_.unbonded;
  return adopt({.pairs = listed_.read(), .chosen = chosen.read(), .is_sorted = true});
}

void SpherePairSet::fill(const SolverInput& input, const ContactArrays& arrays) const {
  for_each_lane(device(), arrays.slots.sources.size,
                PrepareSpherePairs{preparation(input, arrays)});
}

ContactEnds ManifoldSet::choose() {
  const bool is_each_alone = points_ == of_spheres;
  each_.reset(device(), is_each_alone ? contacts_.pairs.size() : 0);
  for_each(device(), each_.size(), FillSequence{0, each_.write()});
  return adopt({.pairs = contacts_.pairs.read(),
                .chosen = chosen_.read(),
                .points = max<Index>(points_, 1),
                .is_sorted = is_each_alone,
                .has_named = true},
               points_ > 1 ? contacts_.manifold_sizes.read() : Span<const std::uint8_t>{});
}

void ManifoldSet::fill(const SolverInput& input, const ContactArrays& arrays) const {
  for_each(device(), arrays.slots.sources.size,
           PrepareManifolds{preparation(input, arrays), contacts_.points.read(),
                            input.pass != Pass::impact});
}

}  // namespace scree
