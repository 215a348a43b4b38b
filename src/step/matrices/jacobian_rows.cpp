#include "src/step/matrices/jacobian_rows.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace scree {
namespace {

/// A key that is the same for the two copies of a contact.
auto identity_of(const ContactJacobian& contact) {
  const Vec3f& normal = contact.constraint.normal;
  const Vec3f& a = contact.levers.a;
  const Vec3f& b = contact.levers.b;
  return std::tuple(contact.bodies[0].key, contact.bodies[1].key,
                    std::array{normal.x, normal.y, normal.z, a.x, a.y, a.z, b.x, b.y, b.z});
}

Wrench reversed(const Wrench& wrench) { return {-wrench.impulse, -wrench.torque}; }

void reverse(ContactJacobian& contact) {
  std::swap(contact.bodies[0], contact.bodies[1]);
  std::swap(contact.levers.a, contact.levers.b);
  std::swap(contact.turning.ratio_a, contact.turning.ratio_b);
  contact.constraint.normal = -contact.constraint.normal;
  contact.constraint.bias = -contact.constraint.bias;
  contact.turning.bias = -contact.turning.bias;
  contact.impulse = reversed(contact.impulse);
}

template <class Rows>
std::vector<Rows> sent_to_root(const std::vector<Rows>& own, const Communicator& ranks) {
  std::vector<std::uint64_t> counts(ranks.size());
  counts[0] = own.size();
  return ranks.all_to_all(own, counts);
}

}  // namespace

JacobianRows gathered_on_root(const JacobianRows& own, const Communicator& ranks) {
  JacobianRows all{sent_to_root(own.contacts, ranks), sent_to_root(own.joints, ranks)};
  std::vector<Index> order(all.contacts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index i) { return identity_of(all.contacts[i]); });
  std::vector<ContactJacobian> sorted(order.size());
  std::ranges::transform(order, sorted.begin(), [&](Index i) { return all.contacts[i]; });
  all.contacts = std::move(sorted);
  std::ranges::stable_sort(all.joints, {}, &JointJacobian::joint);
  return all;
}

ContactJacobians::ContactJacobians(const std::vector<std::vector<ContactPointRows>>& described,
                                   const std::vector<Member>& members,
                                   const std::vector<float>& inverse_masses,
                                   const std::vector<Vec3<Vec3f>>& inverse_inertias,
                                   Span<const SharedBody> named) {
  const GrainMasses masses{host_span(inverse_masses), host_span(inverse_inertias)};
  const auto body_at = [&](Index row) -> JacobianBody {
    if (row >= members.size()) {
      const auto body = static_cast<Index>(row - members.size());
      return {JacobianBody::key_of_named(named[body].group), named[body].mobility};
    }
    const auto [linear, spin] = masses.of(row);
    return {members[row].id,
            {to_double(linear), {to_double(spin.x), to_double(spin.y), to_double(spin.z)}}};
  };
  std::vector<ContactJacobian> copies;
  for (const std::vector<ContactPointRows>& set : described) {
    for (const ContactPointRows& point : set) {
      ContactJacobian contact{point, {body_at(point.pair.a), body_at(point.pair.b)}};
      const bool is_reversed = contact.bodies[1].key < contact.bodies[0].key;
      if (is_reversed) reverse(contact);
      places_.push_back({no_index, is_reversed, is_first_copy(host_span(members), point.pair)});
      copies.push_back(contact);
    }
    set_starts_.push_back(copies.size());
  }
  match(copies);
}

/// First copies keep the kernels' order, in which neighbours are near. Shapes that coincide give
/// equal contacts, so second copies are matched to them one for one.
void ContactJacobians::match(const std::vector<ContactJacobian>& copies) {
  std::vector<Index> firsts;
  std::vector<Index> seconds;
  for (Index i = 0; i < copies.size(); ++i) {
    (places_[i].is_first_copy ? firsts : seconds).push_back(i);
    if (!places_[i].is_first_copy) continue;
    places_[i].number = static_cast<Index>(first_copies_.size());
    first_copies_.push_back(copies[i]);
  }
  if (seconds.empty()) return;
  const auto identity = [&](Index i) { return identity_of(copies[i]); };
  std::ranges::stable_sort(firsts, {}, identity);
  std::ranges::stable_sort(seconds, {}, identity);
  auto first = firsts.begin();
  for (const Index second : seconds) {
    first = std::ranges::lower_bound(first, firsts.end(), identity(second), {}, identity);
    if (first != firsts.end() && identity(*first) == identity(second))
      places_[second].number = places_[*first++].number;
  }
}

std::vector<Wrench> ContactJacobians::impulses_of(
    std::size_t set, const std::vector<ContactJacobian>& solved) const {
  std::vector<Wrench> impulses;
  for (std::size_t i = set_starts_[set]; i < set_starts_[set + 1]; ++i) {
    const Wrench& wrench = solved.at(places_[i].number).impulse;
    impulses.push_back(places_[i].is_reversed ? reversed(wrench) : wrench);
  }
  return impulses;
}

}  // namespace scree
