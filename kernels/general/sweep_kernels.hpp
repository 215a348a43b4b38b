// The kernels of a sweep over general contacts: one thread for each, then one for each body.
#pragma once

#include "kernels/general/problem.hpp"
#include "kernels/general/sweep.hpp"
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

struct PrepareGeneral {
  GeneralProblem problem;
  Span<const Zone> zones;
  GeneralState state;
  Span<std::uint64_t> keys;
  Span<Index> ends;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index i) const {
    const Index contact = min(i, problem.contacts.size - 1);
    const PreparedGeneral prepared = problem.prepare(contact);
    const Pair pair = problem.contacts[contact].pair;
    state.pairs[i] = pair;
    write_tiled(state.levers, i, prepared.levers);
    if (state.turnings.size > 0) write_tiled(state.turnings, i, prepared.turning);
    if (i != contact) return;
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
    const auto [impulse, torque] = wrenches[min(i, wrenches.size - 1)];
    write_tiled(state.impulses, i, Iterate<float>{impulse, impulse});
    if (state.torques.size > 0) write_tiled(state.torques, i, Iterate<float>{torque, torque});
  }
};

struct StoreWrenches {
  GeneralState state;
  Span<Wrench> wrenches;

  SCREE_INLINE void operator()(Index i) const {
    wrenches[i] = {read_tiled<float>(state.impulses, i).impulse,
                   state.torques.size > 0 ? read_tiled<float>(state.torques, i).impulse : Vec3f{}};
  }
};

/// As a GPU runs it.
template <FrictionModel model>
struct SweepGeneral : GeneralSweep {
  Span<std::uint32_t> residual_bits;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = state.pairs[i];
    const Row a = rows[pair.a];
    const Row b = rows[pair.b];
    const auto [on_a, on_b] = improve<model, float>(
        i, {a.linear, a.spin}, {b.linear, b.spin},
        [&](float residual) { atomic_max(residual_bits[0], bits_as<std::uint32_t>(residual)); });
    end_loads[2 * i] = {on_a.linear, 0, on_a.spin, 0};
    end_loads[2 * i + 1] = {on_b.linear, 0, on_b.spin, 0};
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
    Levers<float> levers = read_tiled<float>(state.levers, i);
    Constraint<float>& contact = levers.constraint;
    const Vec3f change = levers.velocity(rows[state.pairs[i].a], rows[state.pairs[i].b]);
    const float bias = push.bias(contact.normal, contact.bias, levers.overlap, change);
    contact.bias = contact.normal * bias;
    levers.cohesion = 0;
    write_tiled(state.levers, i, levers);
    write_tiled(state.impulses, i, Iterate<float>{});
    if (bias < 0) atomic_max(needed[0], 1);
  }
};

}  // namespace scree
