#include "src/step/named_impulses.hpp"

#include <algorithm>

#include "kernels/device/primitives.hpp"
#include "kernels/solve/named_sums.hpp"

namespace scree {
namespace {

std::vector<Index> bodies_of(const Mechanisms& mechanisms, const Duties& duties) {
  std::vector<Index> bodies;
  for (const Index number : duties.mechanisms) {
    const std::vector<Index>& more = mechanisms.all()[number].bodies;
    bodies.insert(bodies.end(), more.begin(), more.end());
  }
  return bodies;
}

std::vector<Index> words_of(const std::vector<Index>& bodies) {
  std::vector<Index> words;
  for (const Index body : bodies) {
    for (Index word = 0; word < words_per_sum; ++word) words.push_back(body * words_per_sum + word);
  }
  return words;
}

}  // namespace

NamedImpulses::NamedImpulses(const RankContext& context, const NamedBodies& named,
                             std::span<ConstraintSet* const> sets)
    : context_(context),
      named_(named),
      sets_(sets),
      sums_(context.device, static_cast<Index>(named.all().size()) * words_per_sum),
      impulses_(context.device, static_cast<Index>(named.all().size())),
      messages_(context.ranks) {}

void NamedImpulses::begin(const Duties& duties, Index sphere_count) {
  Device& device = context_.device;
  sphere_count_ = sphere_count;
  own_bodies_ = bodies_of(named_.mechanisms(), duties);
  own_on_device_.assign(device, own_bodies_);
  travelling_words_.assign(device, words_of(duties.shared_bodies));
  travelling_on_device_.reset(device, travelling_words_.size());
  impulses_.clear();
}

void NamedImpulses::start(const Sweep& sweep) {
  if (own_bodies_.empty() && travelling_words_.empty()) return;
  sums_.clear();
  for (ConstraintSet* set : sets_) set->sum_on_named(sweep, false, sums_.write());
  if (travelling_words_.empty()) return;
  for_each(
      context_.device, travelling_words_.size(),
      Gather<std::uint64_t>{sums_.read(), travelling_words_.read(), travelling_on_device_.write()});
  travelling_ = travelling_on_device_.download();
  context_.exchanging([&] { messages_.sum(travelling_); });
}

void NamedImpulses::finish(Array<Row>& rows) {
  if (!travelling_words_.empty()) {
    context_.exchanging([&] { messages_.wait(); });
    travelling_on_device_.upload(0, travelling_);
    for_each(context_.device, travelling_words_.size(),
             Scatter<std::uint64_t>{travelling_on_device_.read(), travelling_words_.read(),
                                    sums_.write()});
  }
  give_way(rows);
}

void NamedImpulses::begin_untouched(Array<Row>& rows) {
  sums_.clear();
  give_way(rows);
}

void NamedImpulses::give_way(Array<Row>& rows) {
  if (own_bodies_.empty()) return;
  const Span<const SharedBody> bodies = named_.on_device().bodies;
  for_each(context_.device, own_on_device_.size(),
           ReadSums{own_on_device_.read(), bodies, sums_.read(), impulses_.write()});
  for (ConstraintSet* set : sets_) set->respond(impulses_);
  for_each(context_.device, own_on_device_.size(),
           MoveNamed{own_on_device_.read(), bodies, impulses_.read(),
                     rows.write().part(sphere_count_, bodies.size)});
}

bool NamedImpulses::has_stray(const Rules& rules, const Rebounds& rebounds) const {
  if (own_bodies_.empty()) return false;
  const std::vector<Screw> impulses = impulses_.download();
  return std::ranges::any_of(own_bodies_, [&](Index body) {
    return named_.all()[body].has_left_envelope(rules,
                                                impulses[body] + rebounds.on_named[body].mean());
  });
}

std::vector<Screw> NamedImpulses::on_free_bodies() const {
  if (named_.mechanisms().all().empty()) return std::vector<Screw>(named_.all().size());
  std::vector<Screw> impulses = impulses_.download();
  for (const Index body : own_bodies_) {
    if (!named_.mechanisms().is_at_home(body)) impulses[body] = {};
  }
  context_.pool(impulses);
  return impulses;
}

std::vector<Screw> NamedImpulses::by_contacts() {
  const Span<const SharedBody> bodies = named_.on_host().bodies;
  if (bodies.size == 0) return {};
  sums_.clear();
  for (ConstraintSet* set : sets_) set->sum_on_named({}, true, sums_.write());
  std::vector<std::uint64_t> words = sums_.download();
  context_.exchanging([&] { context_.ranks.sum(words); });
  std::vector<Screw> impulses(bodies.size);
  for (Index i = 0; i < bodies.size; ++i)
    impulses[i] = summed_impulse(bodies[i], host_span(words), i);
  return impulses;
}

}  // namespace scree
