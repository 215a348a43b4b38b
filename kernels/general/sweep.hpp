// A sweep at general contacts, for one of them or for a batch.
#pragma once

#include "kernels/detect/pair.hpp"
#include "kernels/device/tile.hpp"
#include "kernels/general/law.hpp"

namespace scree {

/// Copies of the last contact fill the last tile. `turnings` and `torques` are empty if nothing
/// resists turning.
struct GeneralState {
  Span<Pair> pairs;
  Span<Tile<Levers>> levers;
  Span<Tile<Turning>> turnings;
  Span<Tile<Iterate>> impulses;
  Span<Tile<Iterate>> torques;
};

template <class Real>
struct EndLoads {
  RowLanes<Real> on_a;
  RowLanes<Real> on_b;
};

struct GeneralSweep {
  Sweep sweep;
  BodyRows rows;
  GeneralState state;
  Span<Row> end_loads;

  /// Improves the i-th contact, whose ends move as `a` and `b`. If the sweep measures, it calls
  /// `note` with each squared residual.
  template <FrictionModel model, class Real, class Note>
  [[nodiscard]] SCREE_INLINE EndLoads<Real> improve(Index i, const RowLanes<Real>& a,
                                                    const RowLanes<Real>& b,
                                                    const Note& note) const {
    const bool measures = sweep.action == Sweep::Action::measure;
    const bool iterates = sweep.action != Sweep::Action::apply;
    const Levers<Real> levers = read_tiled<Real>(state.levers, i);
    const Constraint<Real>& contact = levers.constraint;
    Iterate<Real> impulse = read_tiled<Real>(state.impulses, i);
    Real load{};
    if (iterates) {
      // Cohesion moves the tip of the cone: the surfaces are pressed together by that much more.
      const Vec3<Real> pull = contact.normal * levers.cohesion;
      const Vec3<Real> start = carried_on(impulse, sweep);
      const Vec3<Real> pressed =
          improved<model>(contact, start + pull, contact.bias + levers.velocity(a, b), sweep);
      if (measures) note(residual_squared(contact, pressed - pull - start, sweep));
      advance(impulse, pressed - pull, sweep);
      load = max(dot(pressed, contact.normal), Real{});
    } else {
      impulse.trial = impulse.impulse;
    }
    write_tiled(state.impulses, i, impulse);

    Vec3<Real> moment_a = cross(levers.a, impulse.trial);
    Vec3<Real> moment_b = cross(levers.b, impulse.trial);
    if (state.turnings.size > 0) {
      const Turning<Real> turning = read_tiled<Real>(state.turnings, i);
      Iterate<Real> torque = read_tiled<Real>(state.torques, i);
      if (iterates) {
        const Vec3<Real> start = carried_on(torque, sweep);
        const Vec3<Real> next = turning.improved(start, turning.bias + turning.velocity(a, b),
                                                 contact.normal, load, sweep);
        if (measures) {
          const Vec3<Real> speed = (next - start) / (turning.step * sweep.step_factor);
          note(dot(speed, speed));
        }
        advance(torque, next, sweep);
      } else {
        torque.trial = torque.impulse;
      }
      write_tiled(state.torques, i, torque);
      moment_a += torque.trial * turning.ratio_a;
      moment_b += torque.trial * turning.ratio_b;
    }
    return {{impulse.trial, moment_a}, {-impulse.trial, -moment_b}};
  }
};

}  // namespace scree
