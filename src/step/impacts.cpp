#include "src/step/impacts.hpp"

#include <utility>

namespace scree {
namespace {

std::deque<ImpactSet> impact_sets(Device& device, std::span<ContactSet* const> contacts) {
  std::deque<ImpactSet> sets;
  for (const ContactSet* set : contacts) sets.emplace_back(device, *set);
  return sets;
}

std::vector<ContactSet*> pointers_to(std::deque<ImpactSet>& sets) {
  std::vector<ContactSet*> pointers;
  pointers.reserve(sets.size());
  for (ImpactSet& set : sets) pointers.push_back(&set);
  return pointers;
}

/// The relative tolerance. It scales with 1 − e, since an error matters in proportion to what the
/// impact should lose.
double tolerance_for(const Scene& scene) {
  double restitution = 0;
  for (const SurfaceLaw& law : scene.laws) restitution = max(restitution, law.restitution);
  return 1e-5 + 1e-3 * (1 - restitution);
}

}  // namespace

Impacts::Impacts(const RankContext& context, const Model& model, const NamedBodies& named,
                 NeighbourList& list, JointSet& joints, std::span<ContactSet* const> contacts)
    : context_(context),
      named_(named),
      list_(list),
      joints_(joints),
      model_(model),
      friction_(model.solver.friction_model == FrictionModel::none ? FrictionModel::none
                                                                   : FrictionModel::coulomb),
      relative_tolerance_(tolerance_for(model.scene)),
      sets_(impact_sets(context.device, contacts)),
      sweeper_(context, named, list, {&joints}, pointers_to(sets_)),
      fastest_(context.device, 1) {}

void Impacts::release() {
  for (ImpactSet& set : sets_) set.release();
  sweeper_.release();
  restitution_.jumps = {};
  changes_ = {};
  lags_ = {};
  records_ = {};
}

void Impacts::resolve(const SolverInput& input, const MechanismAssignment& assignment) {
  elastic_energy_ = 0;
  restitution_.are_any = false;
  restitution_.jumps = {};
  restitution_.on_named.assign(named_.all().size(), {});
  records_.resize(context_.device, 0);
  if (!input.rules.has_restitution) return;
  for (ImpactSet& set : sets_) set.begin_step();
  double fastest = find(input);
  if (fastest > 0 && !model_.scene.joints.empty()) {
    align(input, assignment);
    fastest = find(input);
  }

  // Stop once the impacts fade. A blow that spreads into a bed fades from round to round; one that
  // runs along a chain of grains does not, however slow it is beside the others.
  constexpr int least_rounds = 4;
  const double faded = 0.1 * fastest;
  for (int rounds = 1; fastest > 0; ++rounds) {
    prepare(input, assignment);
    if (!solve_round(input.rules, fastest)) break;
    end_round(input);
    const double before = std::exchange(fastest, find(input));
    if (rounds >= least_rounds && fastest < min(faded, 0.7 * before)) break;
  }
}

void Impacts::keep() {
  Device& device = context_.device;
  flags_.reset(device, records_.size());
  for_each(device, flags_.size(), FlagLoadedImpacts{records_.read(), flags_.write()});
  select(device, flags_, loaded_);
  const Index first = impacts_.size();
  impacts_.resize(device, first + loaded_.size());
  for_each(device, loaded_.size(),
           Gather<Impact>{records_.read(), loaded_.read(),
                          impacts_.write().part(first, loaded_.size())});
}

void Impacts::scale_list(double factor) {
  for_each(context_.device, factor == 1 ? 0 : impacts_.size(),
           ScaleImpactImpulses{static_cast<float>(factor), impacts_.write()});
}

double Impacts::find(const SolverInput& input) {
  fastest_.clear();
  const Span<const float> remainders =
      restitution_.are_any ? remainders_.read() : Span<const float>{};
  for (ImpactSet& set : sets_) set.find(input, restitution_.jumps, remainders, fastest_.write());
  return context_.largest(fastest_);
}

void Impacts::prepare(SolverInput input, const MechanismAssignment& assignment) {
  input.pass = Pass::impact;
  input.method = Method::accelerated;
  input.omega = static_cast<float>(SolverSettings{}.omega);
  sweeper_.prepare(input, assignment);
  remainders_.reset_to_zeros(context_.device,
                             list_.row_count() + static_cast<Index>(named_.all().size()));
}

void Impacts::align(const SolverInput& input, const MechanismAssignment& assignment) {
  prepare(input, assignment);
  sweeper_.start(Pass::alignment, true);
  fill(context_.device, remainders_.write(), 1.0F);
  add_jumps(Pass::alignment, 1);
}

bool Impacts::solve_round(const Rules& rules, double fastest) {
  const double tolerance = relative_tolerance_ * fastest;
  sweeper_.start(Pass::impact, true);
  double residual = converge({Sweep::Action::measure, friction_}, tolerance);
  if (rules.has_elasticity)
    elastic_energy_ -= model_.joules_in(sweeper_.spring_work({}, model_.energy_quantum()).work);

  for (ImpactSet& set : sets_) set.expand();
  sweeper_.apply(friction_);
  if (friction_ != FrictionModel::none) {
    residual += converge(
        {.action = Sweep::Action::measure, .model = friction_, .holds_normal = true}, tolerance);
    sweeper_.settle();
  }
  return residual <= 100 * fastest;
}

/// Sweeps until the tolerance is met, and returns the last residual. The first test is after two
/// sweeps, which suffice to show that a lone pair of spheres is solved.
double Impacts::converge(const Sweep& kind, double tolerance) {
  constexpr int most_sweeps = 200;
  Momentum momentum;
  double residual = infinity;
  for (int done = 0; done < most_sweeps && residual > tolerance;) {
    const int count = clamp(done, 2, 10);
    residual = sweeper_.iterate(kind, momentum, count, false).residual;
    momentum.note_residual(residual);
    done += count;
  }
  return residual;
}

void Impacts::end_round(const SolverInput& input) {
  const auto share = static_cast<float>(sweeper_.work().safe_share());
  for (ImpactSet& set : sets_)
    set.end_round(input, list_.rows().members.read(), sweeper_.rows(), share, remainders_.write(),
                  records_);
  context_.exchanging([&] { list_.halo().exchange(remainders_); });
  add_jumps(Pass::impact, share);
}

void Impacts::add_jumps(Pass pass, float share) {
  Device& device = context_.device;
  const Index rows = remainders_.size();
  const std::vector<float> remainders = share_named_times();
  if (!std::exchange(restitution_.are_any, true)) {
    changes_.reset_to_zeros(device, rows);
    lags_.reset_to_zeros(device, rows);
    restitution_.jumps = {changes_.read(), lags_.read()};
  }
  for_each(device, rows,
           AddJumps{share, sweeper_.rows(), remainders_.read(), changes_.write(), lags_.write()});
  const std::vector<BodyImpulse> exerted = sweeper_.store(pass).on_named;
  joints_.store_impact(share);
  for (std::size_t i = 0; i < exerted.size(); ++i) {
    RestitutionImpulse& sum = restitution_.on_named[i];
    sum = {{sum.exerted.by_contacts + exerted[i].by_contacts * share,
            sum.exerted.total + exerted[i].total * share},
           sum.lag + exerted[i].total * (share * (remainders[i] - 1))};
  }
}

std::vector<float> Impacts::share_named_times() {
  const auto count = static_cast<Index>(named_.all().size());
  if (named_.mechanisms().in_scene().empty()) return std::vector<float>(count);
  std::vector<float> remainders = remainders_.download(list_.row_count(), count);
  const std::vector<Index>& shared = named_.mechanisms().shared().free_bodies;
  std::vector<float> of_shared(shared.size());
  for (Index i = 0; i < shared.size(); ++i)
    of_shared[i] = shared[i] == no_index ? 0 : remainders[shared[i]];
  if (!shared.empty()) context_.exchanging([&] { context_.ranks.max(of_shared); });
  for (Index i = 0; i < shared.size(); ++i) {
    if (shared[i] != no_index) remainders[shared[i]] = of_shared[i];
  }
  for (const Linkage& linkage : named_.mechanisms().all()) {
    float most = 0;
    for (const Index body : linkage.bodies) most = max(most, remainders[body]);
    for (const Index body : linkage.bodies) remainders[body] = most;
  }
  remainders_.upload(list_.row_count(), remainders);
  return remainders;
}

}  // namespace scree
