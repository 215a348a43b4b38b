// The kernels of a sweep over general contacts: one thread for each, then one for each body.
#pragma once

#include "kernels/general/problem.hpp"
#include "kernels/solve/shared_sums.hpp"

namespace scree {

/// A contact's two ends are numbered 2i and 2i + 1. They are sorted by the sphere that they lie on;
/// these follow the spheres.
struct EndGroup {
  static constexpr Index on_free_bodies = 0;
  static constexpr Index on_driven_bodies = 1;
  static constexpr Index on_ghosts = 2;
  static constexpr Index count = 3;
};

/// The arrays of `turnings` and `torques` are empty if nothing resists turning.
struct GeneralState {
  Span<Pair> pairs;
  Span<Levers> levers;
  Span<Turning> turnings;
  Span<Iterate<float>> impulses;
  Span<Iterate<float>> torques;
};

struct PrepareGeneral {
  GeneralProblem problem;
  Span<const Zone> zones;
  GeneralState state;
  Span<std::uint64_t> keys;
  Span<Index> ends;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index i) const {
    const PreparedGeneral prepared = problem.prepare(i);
    const Pair pair = problem.contacts[i].pair;
    state.pairs[i] = pair;
    state.levers[i] = prepared.levers;
    if (state.turnings.size > 0) state.turnings[i] = prepared.turning;
    enlist(2 * i, pair.a);
    enlist(2 * i + 1, pair.b);
  }

  SCREE_INLINE void enlist(Index end, Index row) const {
    Index key = row;
    if (row >= zones.size) {
      key = zones.size + (problem.bodies[row - zones.size].is_free
                              ? Index{EndGroup::on_free_bodies}
                              : Index{EndGroup::on_driven_bodies});
    } else if (zones[row] == Zone::ghost) {
      key = zones.size + EndGroup::on_ghosts;
    }
    keys[end] = key;
    ends[end] = end;
    atomic_add(counts[key], 1);
  }
};

struct LoadWrenches {
  Span<const Wrench> wrenches;
  GeneralState state;

  SCREE_INLINE void operator()(Index i) const {
    state.impulses[i] = {wrenches[i].impulse, wrenches[i].impulse};
    if (state.torques.size > 0) state.torques[i] = {wrenches[i].torque, wrenches[i].torque};
  }
};

struct StoreWrenches {
  GeneralState state;
  Span<Wrench> wrenches;

  SCREE_INLINE void operator()(Index i) const {
    wrenches[i] = {state.impulses[i].impulse,
                   state.torques.size > 0 ? state.torques[i].impulse : Vec3f{}};
  }
};

template <FrictionModel model>
struct SweepGeneral {
  Sweep sweep;
  BodyRows rows;
  GeneralState state;
  Span<Row> end_loads;
  Span<std::uint32_t> residual_bits;

  SCREE_INLINE void operator()(Index i) const {
    const bool turns = state.turnings.size > 0;
    const Levers levers = state.levers[i];
    const Turning turning = turns ? state.turnings[i] : Turning{};
    Iterate<float> impulse = state.impulses[i];
    Iterate<float> torque = turns ? state.torques[i] : Iterate<float>{};

    if (sweep.action == Sweep::Action::apply) {
      impulse.trial = impulse.impulse;
      torque.trial = torque.impulse;
    } else {
      const Row a = rows[state.pairs[i].a];
      const Row b = rows[state.pairs[i].b];
      const Constraint<float>& contact = levers.constraint;
      // Cohesion moves the tip of the cone: the surfaces are pressed together by that much more.
      const Vec3f pull = contact.normal * levers.cohesion;
      const Vec3f start = carried_on(impulse, sweep);
      const Vec3f pressed =
          improved<model>(contact, start + pull, contact.bias + levers.velocity(a, b), sweep);
      note(residual_squared(contact, pressed - pull - start, sweep));
      advance(impulse, pressed - pull, sweep);
      if (turns) {
        const Vec3f first = carried_on(torque, sweep);
        const Vec3f next =
            turning.improved(first, turning.bias + turning.velocity(a, b), contact.normal,
                             max(dot(pressed, contact.normal), 0.0F), sweep);
        const Vec3f speed = (next - first) / (turning.step * sweep.step_factor);
        note(dot(speed, speed));
        advance(torque, next, sweep);
      }
    }

    state.impulses[i] = impulse;
    if (turns) state.torques[i] = torque;
    end_loads[2 * i] = {impulse.trial, 0,
                        cross(levers.a, impulse.trial) + torque.trial * turning.ratio_a, 0};
    end_loads[2 * i + 1] = {-impulse.trial, 0,
                            -(cross(levers.b, impulse.trial) + torque.trial * turning.ratio_b), 0};
  }

  SCREE_INLINE void note(float residual) const {
    if (sweep.action == Sweep::Action::measure)
      atomic_max(residual_bits[0], bits_as<std::uint32_t>(residual));
  }
};

/// Adds to the rows that the fast path has written.
struct SumEndsOnGrains {
  Zone zone;
  Span<const Zone> zones;
  Span<const Index> first_ends;
  Span<const Index> ends;
  Span<const Row> end_loads;
  Span<const Yield> yields;
  Span<Row> rows;

  SCREE_INLINE void operator()(Index i) const {
    if (zones[i] != zone || first_ends[i] == first_ends[i + 1]) return;
    Row sum;
    for (Index k = first_ends[i], last = first_ends[i + 1]; k < last; ++k) {
      const Row load = end_loads[ends[k]];
      sum.linear += load.linear;
      sum.spin += load.spin;
    }
    const Yield yield = yields[i];
    const Vec3f spin{dot(yield.spin.x, sum.spin), dot(yield.spin.y, sum.spin),
                     dot(yield.spin.z, sum.spin)};
    rows[i] = {rows[i].linear + sum.linear * yield.linear, 0, rows[i].spin + spin, 0};
  }
};

struct SumEndsOnNamed {
  Span<const Index> ends;
  Span<const Pair> pairs;
  Span<const Row> end_loads;
  Index sphere_count;
  Span<const SharedBody> bodies;
  Span<std::uint64_t> sums;

  SCREE_INLINE void operator()(Index i) const {
    const Index end = ends[i];
    const Index body = (end % 2 == 0 ? pairs[end / 2].a : pairs[end / 2].b) - sphere_count;
    add_to_sum(bodies[body], sums, body,
               {to_double(end_loads[end].linear), to_double(end_loads[end].spin)});
  }
};

struct MoveNamed {
  Span<const Index> chosen;
  Span<const SharedBody> bodies;
  Span<const Screw> impulses;
  Span<Row> named_rows;

  SCREE_INLINE void operator()(Index i) const {
    const Index body = chosen[i];
    const Screw change = bodies[body].mobility.response(impulses[body]);
    named_rows[body] = {to_float(change.linear), 0, to_float(change.angular), 0};
  }
};

struct AimGeneralPush {
  Push push;
  BodyRows rows;
  GeneralState state;
  Span<Index> needed;

  SCREE_INLINE void operator()(Index i) const {
    Levers& levers = state.levers[i];
    Constraint<float>& contact = levers.constraint;
    const Vec3f change = levers.velocity(rows[state.pairs[i].a], rows[state.pairs[i].b]);
    const float bias = push.bias(contact.normal, contact.bias, levers.overlap, change);
    contact.bias = contact.normal * bias;
    levers.cohesion = 0;
    state.impulses[i] = {};
    if (bias < 0) atomic_max(needed[0], 1);
  }
};

}  // namespace scree
