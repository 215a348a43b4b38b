#include "src/step/sweeper.hpp"

#include <array>

#include "kernels/solve/mass_splitting.hpp"

namespace scree {
namespace {

std::vector<ConstraintSet*> joined(ConstraintSet& first, std::span<ContactSet* const> others) {
  std::vector<ConstraintSet*> sets{&first};
  sets.insert(sets.end(), others.begin(), others.end());
  return sets;
}

}  // namespace

Sweeper::Sweeper(const RankContext& context, const NamedBodies& named, NeighbourList& list,
                 ConstraintSet& joints, std::span<ContactSet* const> contacts)
    : context_(context),
      list_(list),
      contacts_(contacts.begin(), contacts.end()),
      sets_(joined(joints, contacts)),
      schedule_(context.device, sets_),
      named_impulses_(context, named, sets_),
      largest_(context.device, 1) {}

void Sweeper::prepare(SolverInput& input, const Duties& duties) {
  named_impulses_.begin(duties, list_.row_count());
  splitting_factors_.reset(context_.device, list_.row_count());
  input.bodies.splitting_factors = splitting_factors_.read();
  input.has_free_bodies = named_impulses_.has_free_bodies();
  Halo& halo = list_.halo();
  schedule_.divide(list_.rows().members.read(), list_.row_order(), halo.sent().read(),
                   context_.ranks.size() > 1, input);
  for (ConstraintSet* set : sets_) set->prepare(input);

  run(std::array{Sweep{Sweep::Action::sum_normals}, Sweep{Sweep::Action::sum_products}});
  for_each_lane(context_.device, list_.row_count(),
                FindSplittingFactors{schedule_.rows(1).read(), schedule_.rows().read(),
                                     splitting_factors_.write()});
  context_.exchanging([&] { halo.exchange(splitting_factors_); });
  for (ConstraintSet* set : sets_) set->find_step_lengths(input);
}

void Sweeper::start(Pass pass, bool is_cold) {
  for (ConstraintSet* set : sets_) set->warm_start(pass);
  if (!is_cold) return;
  schedule_.rows().clear();
  named_impulses_.begin_untouched(schedule_.rows());
}

void Sweeper::apply(FrictionModel model) { run(std::array{Sweep{Sweep::Action::apply, model}}); }

void Sweeper::iterate(const Sweep& kind, Momentum& momentum, int count, bool is_final) {
  planned_.assign(count, kind);
  for (Sweep& sweep : planned_) {
    const bool is_last = &sweep == &planned_.back();
    sweep.action = is_last ? kind.action : Sweep::Action::iterate;
    if (kind.keep_trial) continue;
    sweep.tangent_ratio = 1 / tangent_mobility;
    sweep.step_factor *= momentum.step_factor();
    sweep.unfelt = momentum.unfelt();
    if (!(is_last && is_final)) sweep.momentum = momentum.next();
  }
  schedule_.residual().clear();
  run(planned_);
}

void Sweeper::settle() {
  if (planned_.back().momentum > 0) apply(planned_.back().model);
}

ImpulseWork Sweeper::work() {
  ImpulseWork here;
  for (const ContactSet* set : contacts_)
    here = combine(here, set->work(list_.rows().members.read(), rows()));
  return context_.exchanging([&] { return context_.ranks.reduce(here); });
}

double Sweeper::largest_load() {
  largest_.clear();
  for (const ContactSet* set : contacts_) set->raise_load(largest_.write());
  return context_.largest(largest_);
}

double Sweeper::largest_phase_squared(const SpringSettings& settings) {
  largest_.clear();
  for (const ContactSet* set : contacts_) set->raise_phase(settings, largest_.write());
  return context_.largest(largest_);
}

SpringWork Sweeper::spring_work(Span<const Row> rows, double quantum) const {
  SpringWork here;
  for (const ContactSet* set : contacts_)
    here = combine(here, set->spring_work(list_.rows().members.read(), rows, quantum));
  return context_.exchanging([&] { return context_.ranks.reduce(here); });
}

CoarseSums Sweeper::sum_for_coarse(FrictionModel model) {
  run(std::array{Sweep{Sweep::Action::sum_forces, model, 1, 1 / tangent_mobility},
                 Sweep{Sweep::Action::sum_stresses}});
  return {schedule_.rows(1).read(), schedule_.rows().read()};
}

std::vector<Exerted> Sweeper::store(Pass pass) {
  const std::vector<Screw> by_contacts = named_impulses_.by_contacts();
  const std::vector<Screw> totals = named_impulses_.on_free_bodies();
  for (ConstraintSet* set : sets_) set->store(pass, totals);
  std::vector<Exerted> exerted(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) exerted[i] = {by_contacts[i], totals[i]};
  return exerted;
}

void Sweeper::run(std::span<const Sweep> sweeps) {
  Halo& halo = list_.halo();
  while (!sweeps.empty()) {
    // Batches of one size go deeper than full ones and a remainder.
    const std::size_t batches = (sweeps.size() + schedule_.depth() - 1) / schedule_.depth();
    const std::span<const Sweep> batch = sweeps.first((sweeps.size() + batches - 1) / batches);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const bool has_ghosts = batch[k].has_impulses() && !halo.empty();
      Array<Row>& rows = schedule_.rows(k + 1);
      schedule_.sweep_border(batch, k);
      if (context_.ranks.size() > 1) context_.device.synchronize();
      if (has_ghosts) context_.exchanging([&] { halo.start(rows); });
      if (batch[k].has_impulses()) named_impulses_.start(batch[k]);
      schedule_.sweep_interior(batch, k);
      if (has_ghosts) context_.exchanging([&] { halo.finish(rows); });
      if (batch[k].has_impulses()) named_impulses_.finish(rows);
    }
    schedule_.end_batch(batch);
    sweeps = sweeps.subspan(batch.size());
  }
}

double Sweeper::residual() { return root(double{context_.largest(schedule_.residual())}); }

}  // namespace scree
