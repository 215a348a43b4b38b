// The kernels that set up bonds before the sweeps, and update them afterwards.
#pragma once

#include "kernels/bonds/bond_springs.hpp"
#include "kernels/bonds/bond_sweep.hpp"
#include "kernels/solve/passes.hpp"
#include "kernels/solve/prepare.hpp"

namespace scree {

/// The nonlinear part of rotating `vector` by the rotation vector `turn`: the rotated
/// vector − (vector + turn × vector). It uses Cayley's rotation, which preserves length.
SCREE_INLINE Vec3f beyond_tangent(const Vec3f& vector, const Vec3f& turn) {
  const Vec3f half = turn * 0.5F;
  const Vec3f tangent = cross(turn, vector);
  return (cross(half, tangent) - tangent * dot(half, half)) / (1 + dot(half, half));
}

/// Fills in the constraints, stiffnesses and strengths of each bond's slot.
struct PrepareBonds : Preparation {
  Span<const Bond> bonds;
  float last_step;  ///< s
  Span<BondSprings> springs;

  SCREE_INLINE void operator()(Index slot) const {
    const EndLanes<float> ends = RowAccess<float>::ends(arrays.slots, slot);
    const SpherePair<float> pair = sphere_pair<float>(ends);
    const Sphere& a = bodies.spheres[ends.a[0]];
    const Sphere& b = bodies.spheres[ends.b[0]];
    const auto [normal, gap] = pair.at_start();
    const float reach = 1 + gap / pair.geometry.touching;
    const Vec3f velocity = pair.velocity + cross(normal, pair.spin) * reach;

    const Vec3f spin =
        to_float((to_double(a.spin) / a.radius + to_double(b.spin) / b.radius) / 2.0);
    // Bodies move in straight lines within a step. A rigid rotation of the pair must not count as a
    // strain.
    const Vec3f ahead = beyond_tangent(pair.geometry.offset, spin * static_cast<float>(rules.step));
    const auto friction = static_cast<float>(rules.law(a.group, b.group).friction);
    arrays.constraints.set(slot, Constraint<float>{normal, velocity - ahead, 0, friction});
    arrays.gaps.set(slot, Single<float>{gap});

    const double radii = a.radius + b.radius;
    TurningConstraint<float> turning{
        {}, 0, static_cast<float>(b.radius / radii), static_cast<float>(a.radius / radii), 1, 1};
    turning.bias = turning.velocity({{{}, a.spin}, {{}, b.spin}});
    arrays.turnings.set(slot, turning);

    BondSprings own{.turn = spin * last_step, .bond = bonds[arrays.number(slot, 0)]};
    arrays.beams.set(slot, beam_between(a, b, reach, own));
    springs[slot] = own;
  }

 private:
  /// Returns the bond's strengths, and writes its stiffnesses to `own`.
  SCREE_INLINE Beam<float> beam_between(const Sphere& a, const Sphere& b, float reach,
                                        BondSprings& own) const {
    constexpr double shear_ratio = 0.4;  // G ÷ E, for a Poisson's ratio of 1/4
    constexpr double shear_coefficient = 0.9;
    const Cement& cement = rules.cements[own.bond.table];
    const double radius = cement.radius_ratio * min(a.radius, b.radius);
    const double area = pi * square(radius);
    const double span = (a.radius + b.radius) * reach;
    const double reduced = a.radius * b.radius / (a.radius + b.radius);
    const double stretching = cement.youngs_modulus * area / span;
    const double bending = stretching * square(radius / reduced) / 4;
    const auto in_step = [&](double value) { return static_cast<float>(value * rules.kick); };
    own.of_force.along = in_step(stretching);
    own.of_force.across =
        in_step(stretching / (square(span / radius) / 3 + 1 / (shear_coefficient * shear_ratio)));
    own.of_moment.along = in_step(2 * shear_ratio * bending);
    own.of_moment.across = in_step(bending);
    const double inverse_mass =
        1 / rules.mass(a.group, a.radius) + 1 / rules.mass(b.group, b.radius);
    own.frequency = static_cast<float>(root(stretching * inverse_mass));
    return {.reach = reach,
            .tension = in_step(cement.tensile_strength * area),
            .shear = in_step(cement.shear_strength * area),
            .arm = static_cast<float>(radius / (4 * reduced)),
            .crushing = in_step(0.1 * cement.youngs_modulus * area)};
  }
};

/// Finds the largest `BondSlots::phase_squared`, as the bits of a float.
struct FindStiffestBond : BondSlots {
  Span<std::uint32_t> largest;

  SCREE_INLINE void operator()(Index slot) const {
    Lanes<float>::raise(largest[0], phase_squared(slot));
  }
};

/// Sets each bond's softness and rest impulse for this step. The arrays must hold the last step's
/// impulses.
struct LoadBeams : BondSlots {
  static constexpr float damping_ratio = 0.1F;

  SCREE_INLINE void operator()(Index slot) const {
    const Constraint<float> frame = arrays.constraints.get(slot);
    const float turning_step = arrays.turnings.get(slot).step;
    BondSprings& own = springs[slot];
    Bond& bond = own.bond;
    const auto turned = [&](const Vec3f& vector) {
      return vector + cross(own.turn, vector) + beyond_tangent(vector, own.turn);
    };
    own.of_force.last = turned(arrays.impulses.get(slot).impulse);
    own.of_moment.last = turned(arrays.torques.get(slot).impulse);
    bond.shift = turned(bond.shift);
    bond.twist = turned(bond.twist);
    if (bond.rest_gap == Bond::unset) {
      // A new bond takes over the force of its contact, but not that of one which has just broken.
      if (dot(own.of_force.last, frame.normal) > 0)
        bond.shift = own.of_force.way_for(own.of_force.last, frame.normal);
      bond.rest_gap = arrays.gaps.get(slot).value * step + dot(bond.shift, frame.normal);
    }

    own.lead = step * (1 - 1 / max(phase_squared(slot), 1.0F)) + 2 * damping_ratio / own.frequency;
    const auto loaded = [&](const SpringPair& pair, const Vec3f& way, float along, float across) {
      return BeamSprings<float>{along / (along + pair.along * own.lead),
                                across / (across + pair.across * own.lead),
                                pair.impulse_for(way, frame.normal)};
    };
    Beam<float> beam = arrays.beams.get(slot);
    beam.of_force =
        loaded(own.of_force, bond.shift, frame.step, BondSweep::step_across(frame, beam.reach));
    beam.of_moment = loaded(own.of_moment, bond.twist, turning_step, turning_step);
    arrays.beams.set(slot, beam);
  }
};

/// Advances the springs to the end of the step. `rows` holds the velocity pass's increments.
struct StrainBeams : BondSlots {
  /// Whether the deflections are simply integrated. After too few sweeps that would feed an
  /// oscillation, so they are then first reset to match the solved impulses.
  bool is_exact;
  Span<const Row> rows;

  SCREE_INLINE void operator()(Index slot) const {
    const RowPair<float> ends = RowAccess<float>::both(rows, arrays.slots, slot);
    const Constraint<float> frame = arrays.constraints.get(slot);
    const TurningConstraint<float> turning = arrays.turnings.get(slot);
    BondSprings& own = springs[slot];
    const auto advance = [&](Vec3f& way, const SpringPair& pair, const Packed<Iterate>& exerted,
                             const Vec3f& velocity) {
      if (!is_exact)
        way = pair.way_for(exerted.get(slot).impulse, frame.normal) + velocity * own.lead;
      way = way - velocity * step;
    };
    advance(own.bond.shift, own.of_force, arrays.impulses,
            frame.bias + bond_velocity(ends, frame.normal, arrays.beams.get(slot).reach));
    advance(own.bond.twist, own.of_moment, arrays.torques, turning.bias + turning.velocity(ends));
  }
};

/// Adds the velocity jumps of the step's impacts to the bonds' biases, for the velocity pass.
struct ApplyJumpsToBonds {
  Span<const Row> changes;
  ContactArrays arrays;

  SCREE_INLINE void operator()(Index slot) const {
    const RowPair<float> ends = RowAccess<float>::both(changes, arrays.slots, slot);
    Constraint<float> frame = arrays.constraints.get(slot);
    frame.bias += bond_velocity(ends, frame.normal, arrays.beams.get(slot).reach);
    arrays.constraints.set(slot, frame);
    TurningConstraint<float> turning = arrays.turnings.get(slot);
    turning.bias += turning.velocity(ends);
    arrays.turnings.set(slot, turning);
  }
};

/// Finds the largest possible change of a bond's load in the step ÷ its strength, as the bits of a
/// float. A step longer than the bond's vibration hides the peak of an impact: at the frequency ω,
/// the impulse J may have had the force J ω.
struct FindLargestLoadChange : BondSlots {
  Span<std::uint32_t> largest;

  SCREE_INLINE void operator()(Index slot) const {
    const BondSprings& own = springs[slot];
    const Constraint<float> frame = arrays.constraints.get(slot);
    const Beam<float> beam = arrays.beams.get(slot);
    const Vec3f& normal = frame.normal;
    const Vec3f impulse = arrays.impulses.get(slot).impulse;
    const Vec3f force = impulse - own.of_force.last;
    const Vec3f moment = (arrays.torques.get(slot).impulse - own.of_moment.last) / beam.arm;
    const auto across = [&](const Vec3f& v) { return length(v - normal * dot(v, normal)); };
    const float pressing = max(dot(impulse, normal), 0.0F);
    const float share =
        max((magnitude(dot(force, normal)) + across(moment)) / (beam.tension + pressing),
            (across(force) + magnitude(dot(moment, normal)) / 2) /
                beam.most_shear(pressing, frame.friction));
    const float blow = share * max(own.frequency * step, 1.0F);
    Lanes<float>::raise(largest[0], blow > 0 ? blow : 0);
  }
};

/// After the velocity pass: stores each bond's state, or breaks the bond and counts it.
struct KeepBonds : BondSlots {
  Span<const Member> members;
  Span<Bond> bonds;
  Span<Vec3f> torques;
  Span<std::uint64_t> broken;  ///< by table

  SCREE_INLINE void operator()(Index slot) const {
    if (!arrays.slots.sources[slot].is_original()) return;
    const Index number = arrays.number(slot, 0);
    const Bond& bond = springs[slot].bond;
    bonds[number] = bond;
    if (!fails(slot)) return;
    if (arrays.slots.is_first_copy(members, slot)) atomic_add(broken[bond.table], 1);
    bonds[number] = {};
    torques[number] = {};
  }
};

/// Sets up the position correction, which restores each bond to the length that matches its force.
/// `rows` holds the increments of the velocity pass.
struct SetUpBondCorrection : BondSlots {
  float dead_band;
  Span<const Row> rows;
  Span<std::uint32_t> is_needed;

  SCREE_INLINE void operator()(Index slot) const {
    Constraint<float> frame = arrays.constraints.get(slot);
    Beam<float> beam = arrays.beams.get(slot);
    const BondSprings& own = springs[slot];
    const RowPair<float> ends = RowAccess<float>::both(rows, arrays.slots, slot);
    const float parting = dot(frame.bias + ends.a.linear - ends.b.linear, frame.normal);
    const float wanted = own.bond.rest_gap - dot(own.bond.shift, frame.normal);
    const float error = arrays.gaps.get(slot).value + parting - wanted / step;
    const bool holds = !fails(slot);
    const float bias =
        holds ? PassSettings::gain * (error - clamp(error, -dead_band, dead_band)) : 0;
    if (bias != 0) atomic_max(is_needed[0], 1);
    frame.bias = frame.normal * bias;
    beam.arm = holds ? beam.arm : 0;
    arrays.constraints.set(slot, frame);
    arrays.beams.set(slot, beam);
  }
};

}  // namespace scree
