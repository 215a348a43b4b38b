#include "src/step/impacts.hpp"

#include <utility>

namespace scree {
namespace {

std::deque<StrikingSet> striking_sets(Device& device, std::span<ContactSet* const> contacts) {
  std::deque<StrikingSet> sets;
  for (const ContactSet* set : contacts) sets.emplace_back(device, *set);
  return sets;
}

std::vector<ContactSet*> pointers_to(std::deque<StrikingSet>& sets) {
  std::vector<ContactSet*> pointers;
  for (StrikingSet& set : sets) pointers.push_back(&set);
  return pointers;
}

/// An error matters as far as it compares with what the impact is meant to lose.
double tolerance_for(const Scene& scene) {
  double restitution = 0;
  for (const SurfaceLaw& law : scene.laws) restitution = max(restitution, law.restitution);
  return 1e-5 + 1e-3 * (1 - restitution);
}

}  // namespace

Impacts::Impacts(const RankContext& context, const Model& model, const NamedBodies& named,
                 NeighbourList& list, ConstraintSet& joints, std::span<ContactSet* const> contacts)
    : context_(context),
      named_(named),
      list_(list),
      model_(model.solver.friction_model == FrictionModel::none ? FrictionModel::none
                                                                : FrictionModel::coulomb),
      relative_tolerance_(tolerance_for(model.scene)),
      sets_(striking_sets(context.device, contacts)),
      sweeper_(context, named, list, joints, pointers_to(sets_)),
      fastest_(context.device, 1) {}

void Impacts::release() {
  for (StrikingSet& set : sets_) set.release();
  sweeper_.release();
  rebounds_.kinks = {};
  changes_ = {};
  lags_ = {};
  records_ = {};
}

void Impacts::resolve(const SolverInput& input, const Duties& duties) {
  Device& device = context_.device;
  rebounds_.are_any = false;
  rebounds_.kinks = {};
  rebounds_.on_named.assign(named_.all().size(), {});
  impacts_.resize(device, 0);
  if (!input.rules.has_restitution) return;
  records_.resize(device, 0);
  for (StrikingSet& set : sets_) set.begin_step();

  // A blow that spreads into a bed soon fades, and one that runs along a row does not.
  constexpr int least_rounds = 3;
  constexpr double faded = 0.1;
  const double first = find(input);
  double fastest = first;
  for (int rounds = 1; fastest > 0; ++rounds) {
    if (!solve_round(input, duties, fastest, relative_tolerance_ * first)) break;
    end_round(input);
    fastest = find(input);
    if (rounds >= least_rounds && fastest < faded * first) break;
  }

  flags_.reset(device, records_.size());
  for_each(device, flags_.size(), FlagLoadedImpacts{records_.read(), flags_.write()});
  select(device, flags_, loaded_);
  impacts_.reset(device, loaded_.size());
  for_each(device, loaded_.size(),
           Gather<Impact>{records_.read(), loaded_.read(), impacts_.write()});
}

double Impacts::find(const SolverInput& input) {
  fastest_.clear();
  for (StrikingSet& set : sets_) set.find(input, rebounds_.kinks, fastest_.write());
  return context_.largest(fastest_);
}

bool Impacts::solve_round(SolverInput input, const Duties& duties, double fastest,
                          double tolerance) {
  input.pass = Pass::impact;
  input.method = Method::accelerated;
  input.omega = static_cast<float>(SolverSettings{}.omega);
  sweeper_.prepare(input, duties);
  sweeper_.start(Pass::impact, true);
  double residual = converge({Sweep::Action::measure, model_}, tolerance);

  for (StrikingSet& set : sets_) set.expand();
  sweeper_.apply(model_);
  if (model_ != FrictionModel::none) {
    residual += converge({.action = Sweep::Action::measure, .model = model_, .holds_normal = true},
                         tolerance);
    sweeper_.settle();
  }
  return residual <= 100 * fastest;
}

/// Returns the last residual. The second sweep shows that a lone pair of spheres is solved.
double Impacts::converge(const Sweep& kind, double tolerance) {
  constexpr int most_sweeps = 200;
  Momentum momentum;
  double residual = infinity;
  for (int done = 0; done < most_sweeps && residual > tolerance;) {
    const int count = clamp(done, 2, 10);
    sweeper_.iterate(kind, momentum, count, false);
    residual = sweeper_.residual();
    momentum.note_residual(residual);
    done += count;
  }
  return residual;
}

void Impacts::end_round(const SolverInput& input) {
  Device& device = context_.device;
  const Span<const Member> members = list_.rows().members.read();
  const auto share = static_cast<float>(sweeper_.work().safe_share());

  const Index rows = members.size + static_cast<Index>(named_.all().size());
  remainders_.reset_to_zeros(device, rows);
  for (StrikingSet& set : sets_)
    set.end_round(input, members, share, remainders_.write(), records_);
  context_.exchanging([&] { list_.halo().exchange(remainders_); });
  const std::vector<float> remainders = share_named_times();

  if (!std::exchange(rebounds_.are_any, true)) {
    changes_.reset_to_zeros(device, rows);
    lags_.reset_to_zeros(device, rows);
    rebounds_.kinks = {changes_.read(), lags_.read()};
  }
  for_each(device, rows,
           AddKinks{share, sweeper_.rows(), remainders_.read(), changes_.write(), lags_.write()});
  const std::vector<Exerted> exerted = sweeper_.store(Pass::impact);
  for (std::size_t i = 0; i < exerted.size(); ++i) {
    Rebound& sum = rebounds_.on_named[i];
    sum = {{sum.exerted.by_contacts + exerted[i].by_contacts * share,
            sum.exerted.total + exerted[i].total * share},
           sum.lag + exerted[i].total * (share * (remainders[i] - 1))};
  }
}

std::vector<float> Impacts::share_named_times() {
  const auto count = static_cast<Index>(named_.all().size());
  if (named_.mechanisms().all().empty()) return std::vector<float>(count);
  std::vector<float> remainders = remainders_.download(list_.row_count(), count);
  context_.exchanging([&] { context_.ranks.max(remainders); });
  for (const Linkage& linkage : named_.mechanisms().all()) {
    float most = 0;
    for (const Index body : linkage.bodies) most = max(most, remainders[body]);
    for (const Index body : linkage.bodies) remainders[body] = most;
  }
  remainders_.upload(list_.row_count(), remainders);
  return remainders;
}

}  // namespace scree
