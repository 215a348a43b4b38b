#include "src/step/named_impulses.hpp"

#include <algorithm>

#include "kernels/device/primitives.hpp"
#include "kernels/solve/named_sums.hpp"

namespace scree {
namespace {

static_assert(no_index == Reduction::absent);

std::vector<Index> bodies_of(const Mechanisms& mechanisms, const MechanismAssignment& assignment) {
  std::vector<Index> bodies;
  for (const Index place : assignment.mechanisms) {
    const std::vector<Index>& more = mechanisms.all()[place].bodies;
    bodies.insert(bodies.end(), more.begin(), more.end());
  }
  return bodies;
}

/// The indices of the bodies' words among the sums. Each absent body gets a dummy sum, from `spare`
/// on, which is never read.
std::vector<Index> words_of(const std::vector<Index>& bodies, Index spare) {
  std::vector<Index> words;
  for (const Index body : bodies) {
    const Index first = (body == no_index ? spare++ : body) * words_per_sum;
    for (Index word = 0; word < words_per_sum; ++word) words.push_back(first + word);
  }
  return words;
}

}  // namespace

NamedImpulses::NamedImpulses(const RankContext& context, const NamedBodies& named,
                             std::span<ConstraintSet* const> sets)
    : context_(context),
      named_(named),
      sets_(sets),
      channel_(context.transport.open(context.device, context.ranks)) {}

void NamedImpulses::begin(const MechanismAssignment& assignment, Index sphere_count) {
  Device& device = context_.device;
  sphere_count_ = sphere_count;
  own_bodies_ = bodies_of(named_.mechanisms(), assignment);
  own_on_device_.assign(device, own_bodies_);
  const auto count = static_cast<Index>(named_.all().size());
  const auto absent = static_cast<Index>(std::ranges::count(assignment.shared_bodies, no_index));
  travelling_words_.assign(device, words_of(assignment.shared_bodies, count));
  sums_.reset(device, (count + absent) * words_per_sum);
  impulses_.reset_to_zeros(device, count);
}

void NamedImpulses::start(const Sweep& sweep) {
  if (own_bodies_.empty() && travelling_words_.empty()) return;
  sums_.clear();
  for (ConstraintSet* set : sets_) set->sum_on_named(sweep, false, sums_.write());
  if (travelling_words_.empty()) return;
  const Index count = travelling_words_.size();
  auto* outbox = reinterpret_cast<std::uint64_t*>(channel_->outbox(sizeof(std::uint64_t) * count));
  for_each(context_.device, count,
           Gather<std::uint64_t>{sums_.read(), travelling_words_.read(), {outbox, count}});
  context_.exchanging([&] { channel_->start_sum(count); });
}

void NamedImpulses::finish(Array<Row>& rows) {
  if (const Index count = travelling_words_.size(); count > 0) {
    const std::byte* summed = context_.exchanging([&] { return channel_->finish(); });
    for_each(context_.device, count,
             Scatter<std::uint64_t>{{reinterpret_cast<const std::uint64_t*>(summed), count},
                                    travelling_words_.read(),
                                    sums_.write()});
  }
  update_free_bodies(rows);
}

void NamedImpulses::begin_without_contacts(Array<Row>& rows) {
  sums_.clear();
  update_free_bodies(rows);
}

void NamedImpulses::update_free_bodies(Array<Row>& rows) {
  if (own_bodies_.empty()) return;
  const Span<const SharedBody> bodies = named_.on_device().bodies;
  for_each(context_.device, own_on_device_.size(),
           ReadSums{own_on_device_.read(), bodies, sums_.read(), impulses_.write()});
  for (ConstraintSet* set : sets_) set->respond(impulses_);
  for_each(context_.device, own_on_device_.size(),
           MoveNamed{own_on_device_.read(), bodies, impulses_.read(),
                     rows.write().part(sphere_count_, bodies.size)});
}

void NamedImpulses::read_totals(Readback<Screw>& totals) const {
  totals.start(context_.device, own_bodies_.empty() ? Span<const Screw>{} : impulses_.read());
}

std::vector<Screw> NamedImpulses::own_totals(const Readback<Screw>& totals) const {
  std::vector<Screw> own(named_.all().size());
  for (const Index body : own_bodies_) own[body] = totals.all()[body];
  return own;
}

void NamedImpulses::pool(std::vector<Screw>& totals, Reduction& reduction) const {
  for (const Index body : own_bodies_) {
    if (!named_.mechanisms().is_at_home(body)) totals[body] = {};
  }
  reduction.sum_at(named_.mechanisms().shared().free_bodies, totals);
}

void NamedImpulses::read_contact_sums() {
  sums_.clear();
  for (ConstraintSet* set : sets_) set->sum_on_named({}, true, sums_.write());
  sums_on_host_.start(context_.device, sums_.read());
}

void NamedImpulses::add_contact_sums_to(Reduction& reduction) {
  const std::span<const std::uint64_t> words = sums_on_host_.all();
  contact_sums_.assign(words.begin(), words.end());
  reduction.sum_at(named_.mechanisms().shared().bodies, contact_sums_, words_per_sum);
}

std::vector<Screw> NamedImpulses::by_contacts() const {
  const Span<const SharedBody> bodies = named_.on_host().bodies;
  std::vector<Screw> impulses(bodies.size);
  for (Index i = 0; i < bodies.size; ++i)
    impulses[i] = summed_impulse(bodies[i], host_span(contact_sums_), i);
  return impulses;
}

}  // namespace scree
