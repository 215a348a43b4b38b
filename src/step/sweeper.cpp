#include "src/step/sweeper.hpp"

#include <algorithm>
#include <array>

#include "kernels/solve/ghost_row.hpp"
#include "kernels/solve/mass_splitting.hpp"

namespace scree {
namespace {

std::vector<ConstraintSet*> joined(std::vector<ConstraintSet*> sets,
                                   std::span<ContactSet* const> more) {
  sets.insert(sets.end(), more.begin(), more.end());
  return sets;
}

}  // namespace

Sweeper::Sweeper(const RankContext& context, const NamedBodies& named, NeighbourList& list,
                 const std::vector<ConstraintSet*>& others, std::span<ContactSet* const> contacts)
    : context_(context),
      list_(list),
      contacts_(contacts.begin(), contacts.end()),
      sets_(joined(others, contacts)),
      monitor_(context.device, named, contacts_),
      measuring_(context.ranks),
      schedule_(context.device, sets_, monitor_.residual()),
      named_impulses_(context, named, sets_),
      largest_(context.device, 1) {}

void Sweeper::prepare(SolverInput& input, const MechanismAssignment& assignment) {
  named_impulses_.begin(assignment, list_.row_count());
  splitting_factors_.reset(context_.device, list_.row_count());
  input.bodies.splitting_factors = splitting_factors_.read();
  input.has_free_bodies = !named_impulses_.own_bodies().empty();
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
  schedule_.split(input);
}

void Sweeper::start(Pass pass, bool is_cold) {
  for (ConstraintSet* set : sets_) set->warm_start(pass);
  if (!is_cold) return;
  schedule_.rows().clear();
  named_impulses_.begin_without_contacts(schedule_.rows());
}

void Sweeper::apply(FrictionModel model) { run(std::array{Sweep{Sweep::Action::apply, model}}); }

SweepMeasures Sweeper::iterate(const Sweep& kind, Momentum& momentum, int count, bool is_final,
                               const MonitorRequest& request) {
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
  if (kind.action != Sweep::Action::measure || count == 0) {
    run(planned_);
    return {};
  }
  monitor_.clear();
  run(planned_, &request);
  context_.exchanging([&] { measuring_.finish(); });
  return monitor_.measures();
}

void Sweeper::settle() {
  const Sweep& last = planned_.back();
  if (last.momentum > 0)
    run(std::array{Sweep{.model = last.model, .skips_extras = last.skips_extras}});
}

ImpulseWork Sweeper::work() {
  ImpulseWork here;
  for (const ContactSet* set : contacts_)
    here = combine(here, set->work(list_.rows().members.read(), rows()));
  return context_.exchanging([&] { return context_.ranks.reduce(here); });
}

SweepMeasures Sweeper::measure(const MonitorRequest& request) {
  monitor_.clear();
  monitor_.start(request, rows());
  monitor_.add_to(measuring_, named_impulses_.own_bodies());
  context_.exchanging([&] { measuring_.run(); });
  return monitor_.measures();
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

Sweeper::Outcome Sweeper::store(Pass pass, const MonitorRequest& request,
                                const std::function<void(Reduction&)>& add_more) {
  named_impulses_.read_contact_sums();
  named_impulses_.read_totals(totals_);
  monitor_.clear();
  monitor_.start(request, rows());

  Reduction reduction(context_.ranks);
  monitor_.add_to(reduction, named_impulses_.own_bodies());
  named_impulses_.add_contact_sums_to(reduction);
  std::vector<Screw> totals = named_impulses_.own_totals(totals_);
  for (ConstraintSet* set : sets_) set->store(pass, totals);
  named_impulses_.pool(totals, reduction);
  if (add_more) add_more(reduction);
  context_.exchanging([&] { reduction.run(); });

  const std::vector<Screw> by_contacts = named_impulses_.by_contacts();
  std::vector<BodyImpulse> exerted(totals.size());
  for (std::size_t i = 0; i < totals.size(); ++i) exerted[i] = {by_contacts[i], totals[i]};
  return {exerted, monitor_.measures()};
}

void Sweeper::run(std::span<const Sweep> sweeps, const MonitorRequest* request) {
  const bool is_global = !sweeps.empty() && sweeps[0].has_impulses() &&
                         std::ranges::any_of(sets_, &ConstraintSet::joins_all);
  const std::size_t depth = is_global ? 1 : schedule_.depth();
  // The host cannot wait for a measurement inside a GPU graph, so a graph leaves out the last
  // sweep.
  const auto run_batches_until = [&](std::size_t left) {
    while (sweeps.size() > left) {
      // Equal batches tile better than full ones and a short remainder.
      const std::size_t batches = (sweeps.size() + depth - 1) / depth;
      const std::span<const Sweep> batch = sweeps.first((sweeps.size() + batches - 1) / batches);
      for (std::size_t k = 0; k < batch.size(); ++k)
        sweep(batch, k, k + 1 == sweeps.size() ? request : nullptr);
      schedule_.end_batch(batch);
      sweeps = sweeps.subspan(batch.size());
      if (!is_global) continue;
      schedule_.join();
      for (ConstraintSet* set : sets_) set->end_sweep();
    }
  };
  constexpr std::size_t least_for_a_graph = 4;
  if (sweeps.size() >= least_for_a_graph && !is_global && schedule_.suits_a_graph())
    context_.device.gpu().as_graph([&] { run_batches_until(1); });
  run_batches_until(0);
  schedule_.join();
}

void Sweeper::sweep(SweepSchedule::Batch batch, std::size_t k, const MonitorRequest* request) {
  Halo& halo = list_.halo();
  Array<Row>& rows = schedule_.rows(k + 1);
  const auto on_border_stream = [&](const auto& work) {
    const OnStream stream(context_.device, schedule_.border_stream());
    if (batch[k].has_impulses()) work();
  };
  const auto with_ghosts = [&](const auto& work) {
    if (!halo.empty()) context_.exchanging(work);
  };

  schedule_.sweep_border(batch, k);
  on_border_stream([&] {
    with_ghosts([&] { halo.start<Row, GhostRow>(rows); });
    named_impulses_.start(batch[k]);
  });
  schedule_.improve_interior(batch, k);
  if (request != nullptr) monitor_.start(*request, schedule_.rows(k).read());
  schedule_.sum_interior(batch, k);

  // All of the sweep's kernels are queued, so the host may wait from here on.
  with_ghosts([&] { halo.post(); });
  named_impulses_.post();
  if (request != nullptr) {
    monitor_.add_to(measuring_, named_impulses_.own_bodies());
    context_.exchanging([&] { measuring_.start(); });
  }
  on_border_stream([&] {
    with_ghosts([&] { halo.finish<Row, GhostRow>(rows); });
    named_impulses_.finish(rows);
  });
}

}  // namespace scree
