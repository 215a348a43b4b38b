#include "src/step/matrices/ties.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "kernels/device/loops.hpp"

namespace scree {
namespace {

/// Alike for the two copies of a contact.
auto identity_of(const ContactTie& tie) {
  const Vec3f& normal = tie.levers.constraint.normal;
  const Vec3f& a = tie.levers.a;
  const Vec3f& b = tie.levers.b;
  return std::tuple(tie.bodies[0].key, tie.bodies[1].key,
                    std::array{normal.x, normal.y, normal.z, a.x, a.y, a.z, b.x, b.y, b.z});
}

template <class Kind>
auto prepared_on_host(Device& device, const Kind& problem, Index count) {
  using Prepared = decltype(problem.prepare(0));
  Array<Prepared> prepared(device, count);
  for_each(device, count, PrepareEach<Kind, Prepared>{problem, prepared.write()});
  return prepared.download();
}

/// How each sphere gives way, ghosts too.
std::vector<TiedBody> tied_grains(const std::vector<Member>& members,
                                  const Array<float>& inverse_masses,
                                  const GeneralSweeps* general) {
  const std::vector<float> linear = inverse_masses.download();
  const std::vector<Yield> yields =
      general == nullptr ? std::vector<Yield>{} : general->yields().download();
  std::vector<TiedBody> grains(members.size());
  for (std::size_t i = 0; i < members.size(); ++i) {
    const float spin = spin_mobility * linear[i];
    const Yield of_sphere{{{spin, 0, 0}, {0, spin, 0}, {0, 0, spin}}, linear[i]};
    grains[i] = {members[i].id, (yields.empty() ? of_sphere : yields[i]).mobility()};
  }
  return grains;
}

void reverse(ContactTie& tie) {
  std::swap(tie.bodies[0], tie.bodies[1]);
  std::swap(tie.levers.a, tie.levers.b);
  Constraint<float>& constraint = tie.levers.constraint;
  constraint.normal = -constraint.normal;
  constraint.bias = -constraint.bias;
}

template <class Tie>
std::vector<Tie> sent_to_root(const std::vector<Tie>& own, const Communicator& ranks) {
  std::vector<std::uint64_t> counts(ranks.size());
  counts[0] = own.size();
  return ranks.all_to_all(own, counts);
}

}  // namespace

Ties gathered_on_root(const Ties& own, const Communicator& ranks) {
  Ties all{sent_to_root(own.contacts, ranks), sent_to_root(own.joints, ranks)};
  std::vector<Index> order(all.contacts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index i) { return identity_of(all.contacts[i]); });
  std::vector<ContactTie> sorted(order.size());
  std::ranges::transform(order, sorted.begin(), [&](Index i) { return all.contacts[i]; });
  all.contacts = std::move(sorted);
  std::ranges::stable_sort(all.joints, {}, &JointTie::joint);
  return all;
}

ContactTies::ContactTies(Device& device, const Problem& plain, const Array<float>& inverse_masses,
                         const GeneralSweeps* general, const Contacts& contacts,
                         Span<const SharedBody> bodies) {
  const std::vector<Member> members = contacts.members.download();
  const std::vector<TiedBody> grains = tied_grains(members, inverse_masses, general);
  const auto named = [&](Index body) {
    return TiedBody{TiedBody::key_of_named(body), bodies[body].mobility};
  };
  const auto is_first = [&](const Pair& pair) {
    return pair.a >= members.size() || is_first_copy(host_span(members), pair);
  };
  const Index spheres = contacts.sphere_count();
  std::vector<ContactTie> copies;

  const std::vector<Touch> touches = contacts.touches.download();
  const std::vector<Pair> pairs = contacts.pairs.download();
  const auto plain_body = [&](Index end) {
    return end < spheres ? grains[end] : named(touches[end - spheres].body);
  };
  const auto lever = [&](Index end, const Vec3f& of_sphere) {
    return end < spheres ? of_sphere : to_float(touches[end - spheres].arm);
  };
  for (const PreparedContact& prepared : prepared_on_host(device, plain, contacts.pairs.size())) {
    const Pair pair = pairs[copies.size()];
    const Vec3f normal = prepared.constraint.normal;
    ContactTie tie{{plain_body(pair.a), plain_body(pair.b)},
                   {.constraint = prepared.constraint,
                    .a = lever(pair.a, -normal),
                    .b = lever(pair.b, normal)}};
    const bool is_reversed = tie.bodies[1].key < tie.bodies[0].key;
    if (is_reversed) reverse(tie);
    seats_.push_back({.is_reversed = is_reversed, .is_first_copy = is_first(pair)});
    copies.push_back(tie);
  }

  if (general != nullptr) {
    const std::vector<GeneralContact> others = contacts.general.download();
    const auto body = [&](Index end) { return end < spheres ? grains[end] : named(end - spheres); };
    for (const PreparedGeneral& prepared :
         prepared_on_host(device, general->problem(), contacts.general.size())) {
      const Pair pair = others[copies.size() - pairs.size()].pair;
      seats_.push_back({.is_first_copy = is_first(pair)});
      copies.push_back({{body(pair.a), body(pair.b)}, prepared.levers, prepared.turning});
    }
  }
  seat(copies);
}

/// First copies keep the kernels' order, in which neighbours are near. Shapes that coincide give
/// equal contacts, so second copies are matched to them one for one.
void ContactTies::seat(const std::vector<ContactTie>& copies) {
  std::vector<Index> firsts;
  std::vector<Index> seconds;
  for (Index i = 0; i < copies.size(); ++i) {
    (seats_[i].is_first_copy ? firsts : seconds).push_back(i);
    if (!seats_[i].is_first_copy) continue;
    seats_[i].tie = static_cast<Index>(ties_.size());
    ties_.push_back(copies[i]);
  }
  if (seconds.empty()) return;
  const auto identity = [&](Index i) { return identity_of(copies[i]); };
  std::ranges::stable_sort(firsts, {}, identity);
  std::ranges::stable_sort(seconds, {}, identity);
  auto first = firsts.begin();
  for (const Index second : seconds) {
    first = std::ranges::lower_bound(first, firsts.end(), identity(second), {}, identity);
    if (first != firsts.end() && identity(*first) == identity(second))
      seats_[second].tie = seats_[*first++].tie;
  }
}

std::vector<ContactTie> ContactTies::with(const Impulses& impulses) const {
  const std::vector<Vec3f> plain = impulses.plain.download();
  const std::vector<Wrench> general = impulses.general.download();
  std::vector<ContactTie> ties = ties_;
  for (std::size_t i = 0; i < seats_.size(); ++i) {
    if (!seats_[i].is_first_copy) continue;
    ties[seats_[i].tie].impulse = i < plain.size()
                                      ? Wrench{seats_[i].is_reversed ? -plain[i] : plain[i]}
                                      : general[i - plain.size()];
  }
  return ties;
}

void ContactTies::give(const std::vector<ContactTie>& solved, Impulses& impulses) const {
  std::vector<Vec3f> plain(impulses.plain.size());
  std::vector<Wrench> general(impulses.general.size());
  for (std::size_t i = 0; i < seats_.size(); ++i) {
    const Wrench& wrench = solved.at(seats_[i].tie).impulse;
    if (i < plain.size()) {
      plain[i] = seats_[i].is_reversed ? -wrench.impulse : wrench.impulse;
    } else {
      general[i - plain.size()] = wrench;
    }
  }
  impulses.plain.upload(0, plain);
  impulses.general.upload(0, general);
}

}  // namespace scree
