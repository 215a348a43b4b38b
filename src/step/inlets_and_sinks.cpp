#include "src/step/inlets_and_sinks.hpp"

#include <algorithm>

#include "comm/sparse.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/flow/flow_kernels.hpp"
#include "kernels/math/exact_sum.hpp"

namespace scree {
namespace {

struct SinkTotal {
  std::uint64_t count = 0;
  ExactSum mass;
};

SinkTotal combine(const SinkTotal& a, const SinkTotal& b) {
  return {a.count + b.count, combine(a.mass, b.mass)};
}

struct Recycled {
  BodyId id;
  double radius;
  Index group;
};

std::vector<BodyShape> shapes_in_the_way(const Rules& rules, const NamedBodies& named,
                                         Index group) {
  std::vector<BodyShape> shapes;
  for (const NamedBody& body : named.all()) {
    if (!rules.can_collide(group, rules.kinds.size + body.number())) continue;
    for (const BodyShape& part : body.table().shapes) {
      shapes.push_back({part.shape, body.pose() * part.pose});
    }
  }
  return shapes;
}

}  // namespace

InletsAndSinks::InletsAndSinks(const RankContext& context, const Model& model,
                               const SolverState& solver_state)
    : context_(context),
      model_(model),
      next_id_(max(solver_state.next_id, model.census.first_body_id + model.scene.bodies.size())) {
  for (Index group = 0; group < model.scene.grains.size(); ++group) {
    inlets_.emplace_back(context, model, group,
                         solver_state.inlets.empty() ? InletState{} : solver_state.inlets[group]);
  }
}

void InletsAndSinks::plan(Readings now, Readings next) {
  for (Inlet& inlet : inlets_) inlet.plan(now, next);
  open_sinks_.clear();
  for (Index sink = 0; sink < model_.scene.sinks.size(); ++sink) {
    if (model_.scene.sinks[sink].active(now) != 0) open_sinks_.push_back(sink);
  }
}

void InletsAndSinks::drain(const Interactions& interactions, GrainStore& store,
                           StepReport& report) {
  if (open_sinks_.empty()) return;
  Device& device = context_.device;
  const Communicator& ranks = context_.ranks;
  std::vector<Volume> volumes;
  for (const Index sink : open_sinks_) volumes.emplace_back(model_.scene.sinks[sink].region);
  volumes_.assign(device, volumes);
  flags_.reset(device, store.size());
  for_each(device, store.size(),
           FlagSunkGrains{interactions.on_device(), volumes_.read(), store.grains.read(),
                          flags_.write()});
  select(device, flags_, sunk_);
  const std::vector<Grain> taken = gathered(device, store.grains, sunk_).download();
  store.remove(device, sunk_);

  const Rules rules = interactions.on_host();
  const std::size_t tables = model_.scene.grains.size();
  std::vector<SinkTotal> sink_totals(open_sinks_.size() * tables);
  std::vector<Recycled> recycled;
  for (const Grain& grain : taken) {
    const Index open = sink_taking(rules, host_span(volumes), grain);
    SinkTotal& own = sink_totals[open * tables + grain.group];
    own = combine(own, {1, ExactSum(rules.mass(grain.group, grain.radius))});
    if (model_.scene.sinks[open_sinks_[open]].recycles) {
      recycled.push_back({grain.id, grain.radius, grain.group});
    }
  }

  const auto phase = context_.clock.enter(Phase::exchange);
  std::vector<std::uint64_t> counts;  // for each sink and table, and then of the recycled grains
  counts.reserve(sink_totals.size() + 1);
  for (const SinkTotal& each : sink_totals) counts.push_back(each.count);
  counts.push_back(recycled.size());
  ranks.sum(counts);
  for (std::size_t i = 0; i < sink_totals.size(); ++i) {
    if (counts[i] == 0) continue;
    const SinkTotal all = ranks.reduce(sink_totals[i]);
    const double mass = all.mass.value() * model_.mass_unit;
    SinkReport& sink = report.sinks[open_sinks_[i / tables]];
    sink.count += all.count;
    sink.mass += mass;
    sink.by_table[i % tables].count += static_cast<double>(all.count);
    sink.by_table[i % tables].mass += mass;
    report.removed += all.count;
  }
  recycled = gather_few(ranks, recycled, counts.back());
  std::ranges::sort(recycled, {}, &Recycled::id);
  for (const Recycled& grain : recycled) inlets_[grain.group].recycle(grain.radius);
}

void InletsAndSinks::pour(const Interactions& interactions, const Cuts& cuts, double time,
                          BodyStore& bodies, StepReport& report) {
  report.waiting = 0;
  // Tables that share a crowded inlet take turns to go first.
  for (std::size_t turn = 0; turn < inlets_.size(); ++turn) {
    const auto group = static_cast<Index>((turn + report.step) % inlets_.size());
    Inlet& inlet = inlets_[group];
    inlet.accrue(time);
    if (interactions.is_active(group) && inlet.due() > 0) {
      const Obstacles obstacles(model_.scene,
                                shapes_in_the_way(interactions.on_host(), bodies.named(), group));
      Migrants own;
      for (Grain& grain : inlet.pour(report.step, obstacles, bodies.grains())) {
        grain.id = next_id_++;
        ++report.inserted;
        if (cuts.owner(grain.position) == context_.ranks.rank()) own.grains.push_back(grain);
      }
      bodies.grains().admit(context_.device, own);
    }
    report.waiting += inlet.due();
  }
}

}  // namespace scree
