// The kernels of the GPU's schedule: a thread for each contact, then a thread for each sphere.
//
// A sweep is bound by memory, so a contact's numbers are kept in 16-byte words that neighbouring
// threads read side by side.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/solve/problem.hpp"

namespace scree {

struct alignas(16) Word {
  Vec3f vector;
  float scalar;
};

struct alignas(8) HalfWord {
  float y;
  float z;
};

struct ContactWords {
  Span<Word> normal_and_step;
  Span<Word> bias_and_friction;
  Span<Word> trial_and_impulse_x;
  Span<HalfWord> impulse_yz;

  [[nodiscard]] SCREE_INLINE Constraint<float> constraint(Index i) const {
    const Word first = normal_and_step[i];
    const Word second = bias_and_friction[i];
    return {first.vector, second.vector, first.scalar, second.scalar};
  }
  [[nodiscard]] SCREE_INLINE Iterate<float> iterate(Index i) const {
    const Word first = trial_and_impulse_x[i];
    const HalfWord second = impulse_yz[i];
    return {{first.scalar, second.y, second.z}, first.vector};
  }
  SCREE_INLINE void set(Index i, const Constraint<float>& constraint) const {
    normal_and_step[i] = {constraint.normal, constraint.step};
    bias_and_friction[i] = {constraint.bias, constraint.friction};
  }
  SCREE_INLINE void set(Index i, const Iterate<float>& iterate) const {
    trial_and_impulse_x[i] = {iterate.trial, iterate.impulse.x};
    impulse_yz[i] = {iterate.impulse.y, iterate.impulse.z};
  }
};

struct PrepareContacts {
  Problem problem;
  ContactWords words;
  Span<float> overlaps;
  Span<std::uint64_t> ends_b;  ///< keys, by which to sort `numbers`
  Span<Index> numbers;
  Span<Index> counts_as_b;

  SCREE_INLINE void operator()(Index i) const {
    const PreparedContact contact = problem.prepare(i);
    words.set(i, contact.constraint);
    overlaps[i] = contact.overlap;
    const Index b = min(problem.pairs[i].b, problem.spheres.size);
    ends_b[i] = b;
    numbers[i] = i;
    if (b < problem.spheres.size) atomic_add(counts_as_b[b], 1);
  }
};

struct LoadImpulses {
  Span<const Vec3f> impulses;
  ContactWords words;

  SCREE_INLINE void operator()(Index i) const {
    words.set(i, Iterate<float>{impulses[i], impulses[i]});
  }
};

struct StoreImpulses {
  ContactWords words;
  Span<Vec3f> impulses;

  SCREE_INLINE void operator()(Index i) const { impulses[i] = words.iterate(i).impulse; }
};

template <FrictionModel model>
struct SweepContacts {
  Sweep sweep;
  Span<const Pair> pairs;
  Span<const Row> rows;
  Index sphere_count;
  ContactWords words;
  Span<Vec3f> touch_impulses;
  Span<std::uint32_t> residual_bits;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = pairs[i];
    Iterate<float> iterate = words.iterate(i);
    if (sweep.action == Sweep::Action::apply) {
      iterate.trial = iterate.impulse;
    } else {
      const Constraint<float> contact = words.constraint(i);
      const Row a = rows[pair.a];
      const Row b = rows[pair.b];
      const Vec3f velocity = slip<model>(contact, a.linear - b.linear, a.spin + b.spin);
      const Vec3f start = carried_on(iterate, sweep);
      const Vec3f impulse = improved<model>(contact, start, velocity, sweep);
      if (sweep.action == Sweep::Action::measure) {
        const float residual = residual_squared(contact, impulse - start, sweep);
        atomic_max(residual_bits[0], bits_as<std::uint32_t>(residual));
      }
      advance(iterate, impulse, sweep);
    }
    words.set(i, iterate);
    if (pair.a >= sphere_count) touch_impulses[pair.a - sphere_count] = iterate.trial;
    if (pair.b >= sphere_count) touch_impulses[pair.b - sphere_count] = -iterate.trial;
  }
};

/// Adds up a sphere's impulses. The contacts in which it is end b all come before its own.
struct SweepSpheres {
  Zone zone;
  bool spins;
  Span<const Zone> zones;
  Span<const Index> first_as_b;
  Span<const Index> contacts_by_b;
  Span<const Index> first_as_a;
  Span<const Word> normals;
  Span<const Word> trials;
  Span<const float> inverse_masses;
  Span<Row> rows;

  SCREE_INLINE void operator()(Index thread) const {
    // The last contacts are those still in the cache.
    const Index i = zones.size - 1 - thread;
    const Extent as_b{first_as_b[i], first_as_b[i + 1] - first_as_b[i]};
    const Extent as_a{first_as_a[i], first_as_a[i + 1] - first_as_a[i]};
    const float inverse_mass = inverse_masses[i];
    if (zones[i] != zone) return;
    Row sum;
    add(sum, as_b, -1, [&](Index k) { return contacts_by_b[k]; });
    add(sum, as_a, 1, [](Index k) { return k; });
    rows[i] = {sum.linear * inverse_mass, 0, sum.spin * (spin_mobility * inverse_mass), 0};
  }

  /// Two at a time, so that their loads wait together. Adding a zero changes no bit.
  template <class ContactAt>
  SCREE_INLINE void add(Row& sum, Extent list, float sign, const ContactAt& contact_at) const {
    struct Term {
      Word trial;
      Word normal;
    };
    const auto load = [&](Index k) {
      const Index contact = contact_at(list.first + k);
      return Term{trials[contact], spins ? normals[contact] : Word{}};
    };
    const auto take = [&](const Term& term) {
      sum.linear += term.trial.vector * sign;
      if (spins) sum.spin += moment_of(term.trial.vector, term.normal.vector);
    };
    for (Index k = 0; k < list.count; k += 2) {
      const Term first = load(k);
      const Term second = k + 1 < list.count ? load(k + 1) : Term{};
      take(first);
      take(second);
    }
  }
};

struct AimPush {
  Push push;
  Span<const Pair> pairs;
  Span<const Row> rows;
  Span<const float> overlaps;
  ContactWords words;
  Span<Index> needed;

  SCREE_INLINE void operator()(Index i) const {
    Constraint<float> contact = words.constraint(i);
    const Vec3f linear = rows[pairs[i].a].linear - rows[pairs[i].b].linear;
    const float bias = push.bias(contact.normal, contact.bias, overlaps[i], linear);
    contact.bias = contact.normal * bias;
    words.set(i, contact);
    words.set(i, Iterate<float>{});
    if (bias < 0) atomic_max(needed[0], 1);
  }
};

}  // namespace scree
