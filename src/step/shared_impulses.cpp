#include "src/step/shared_impulses.hpp"

#include <algorithm>

#include "kernels/device/primitives.hpp"
#include "kernels/solve/shared_sums.hpp"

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

SharedImpulses::SharedImpulses(const Workplace& workplace, const NamedBodies& named,
                               JointSolver& joints, const Detection& detection,
                               GeneralSweeps* general)
    : workplace_(workplace),
      named_(named),
      joints_(joints),
      contacts_(detection.contacts),
      general_(general),
      own_bodies_(bodies_of(named.mechanisms(), detection.duties)),
      own_on_device_(workplace.device, own_bodies_),
      free_touches_(own_bodies_.empty() ? Array<Index>{} : list_touches(true)),
      sums_(Array<std::uint64_t>::zeros(workplace.device,
                                        named.on_host().bodies.size * words_per_sum)),
      impulses_(Array<Screw>::zeros(workplace.device, named.on_host().bodies.size)),
      travelling_words_(workplace.device, words_of(detection.duties.shared_bodies)),
      messages_(workplace.ranks) {}

Array<Index> SharedImpulses::list_touches(bool on_free_bodies) const {
  Array<Index> flags(workplace_.device, contacts_.touches.size() + 1);
  for_each(workplace_.device, contacts_.touches.size(),
           FlagTouches{contacts_.touches.read(), named_.on_device().bodies, on_free_bodies,
                       flags.write()});
  return positions_of_ones(workplace_.device, std::move(flags));
}

void SharedImpulses::add(const Array<Index>& chosen, const Array<Vec3f>& touch_impulses) {
  for_each(workplace_.device, chosen.size(),
           SumTouches{chosen.read(), contacts_.touches.read(), touch_impulses.read(),
                      named_.on_device().bodies, sums_.write()});
}

void SharedImpulses::start(const Array<Vec3f>& touch_impulses) {
  if (own_bodies_.empty() && travelling_words_.empty()) return;
  sums_.clear();
  add(free_touches_, touch_impulses);
  if (general_ != nullptr) general_->add_to(sums_, EndGroup::on_free_bodies);
  if (travelling_words_.empty()) return;
  travelling_ = gathered(workplace_.device, sums_, travelling_words_).download();
  workplace_.exchanging([&] { messages_.sum(travelling_); });
}

void SharedImpulses::finish(Array<Row>& rows) {
  if (!travelling_words_.empty()) {
    workplace_.exchanging([&] { messages_.wait(); });
    const Array<std::uint64_t> arrived(workplace_.device, travelling_);
    for_each(workplace_.device, arrived.size(),
             Scatter<std::uint64_t>{arrived.read(), travelling_words_.read(), sums_.write()});
  }
  give_way(rows);
}

void SharedImpulses::begin_untouched(Array<Row>& rows) {
  sums_.clear();
  give_way(rows);
}

void SharedImpulses::give_way(Array<Row>& rows) {
  if (own_bodies_.empty()) return;
  const Span<const SharedBody> bodies = named_.on_device().bodies;
  for_each(workplace_.device, own_on_device_.size(),
           ReadSums{own_on_device_.read(), bodies, sums_.read(), impulses_.write()});
  joints_.respond(impulses_);
  if (general_ != nullptr) general_->move_named(own_on_device_, impulses_);
  for_each(workplace_.device, free_touches_.size(),
           MoveTouches{free_touches_.read(), contacts_.touches.read(), bodies, impulses_.read(),
                       rows.write().part(contacts_.sphere_count(), contacts_.touches.size())});
}

bool SharedImpulses::has_outrunner(const Rules& rules) const {
  if (own_bodies_.empty()) return false;
  const std::vector<Screw> impulses = impulses_.download();
  return std::ranges::any_of(own_bodies_, [&](Index body) {
    return named_.all()[body].has_outrun_envelope(rules, impulses[body]);
  });
}

std::vector<Screw> SharedImpulses::on_free_bodies() const {
  if (named_.mechanisms().all().empty()) return std::vector<Screw>(named_.all().size());
  std::vector<Screw> impulses = impulses_.download();
  for (const Index body : own_bodies_) {
    if (!named_.mechanisms().is_at_home(body)) impulses[body] = {};
  }
  workplace_.pool(impulses);
  return impulses;
}

std::vector<Exerted> SharedImpulses::on_all_bodies(const Array<Vec3f>& touch_impulses) {
  sums_.clear();
  add(free_touches_, touch_impulses);
  add(list_touches(false), touch_impulses);
  if (general_ != nullptr) {
    general_->add_to(sums_, EndGroup::on_free_bodies);
    general_->add_to(sums_, EndGroup::on_driven_bodies);
  }
  std::vector<std::uint64_t> words = sums_.download();
  workplace_.exchanging([&] { workplace_.ranks.sum(words); });

  const Span<const SharedBody> bodies = named_.on_host().bodies;
  const std::vector<Screw> totals = on_free_bodies();
  std::vector<Exerted> exerted(bodies.size);
  for (Index i = 0; i < bodies.size; ++i)
    exerted[i] = {summed_impulse(bodies[i], host_span(words), i), totals[i]};
  return exerted;
}

}  // namespace scree
