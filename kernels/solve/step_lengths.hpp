// The step length of each contact: the change of impulse in a sweep for a unit of velocity.
#pragma once

#include "kernels/solve/contact_arrays.hpp"
#include "kernels/solve/solver_bodies.hpp"

namespace scree {

/// The normal and two tangents. The second of those is at right angles to the world's x, or to its
/// y if the normal is near x. They are all zero if the normal is.
template <class Real>
SCREE_INLINE Vec3<Vec3<Real>> axes_about(const Vec3<Real>& n) {
  const Vec3<Real> askew =
      where(magnitude(n.x) < 0.8F, Vec3<Real>{Real{}, n.z, -n.y}, Vec3<Real>{-n.z, Real{}, n.x});
  const Vec3<Real> second = askew / max(length(askew), Real{} + 0.125F);
  return {n, cross(second, n), second};
}

/// A contact's 3×3 block of the Delassus operator, in those axes.
template <class Real>
struct DelassusBlock {
  Vec3<Real> diagonal;
  Vec3<Real> across;  ///< the entries 12, 13 and 23

  /// One end's contribution to the block.
  SCREE_INLINE static DelassusBlock of(const InverseMass<Real>& mass, const Vec3<Real>& lever,
                                       const Vec3<Vec3<Real>>& axes) {
    const auto row = [&](const Vec3<Real>& axis) SCREE_INLINE_LAMBDA {
      return RowLanes<Real>{axis, cross(lever, axis)};
    };
    const auto entry = [&](const RowLanes<Real>& p, const RowLanes<Real>& q) SCREE_INLINE_LAMBDA {
      return dot(p.linear, scale(mass.linear, q.linear)) + dot(p.spin, mass.spin_from(q.spin));
    };
    const RowLanes<Real> x = row(axes.x);
    const RowLanes<Real> y = row(axes.y);
    const RowLanes<Real> z = row(axes.z);
    return {{entry(x, x), entry(y, y), entry(z, z)}, {entry(x, y), entry(x, z), entry(y, z)}};
  }

  SCREE_INLINE static DelassusBlock sum(const DelassusBlock& a, Real weight_a,
                                        const DelassusBlock& b, Real weight_b) {
    return {a.diagonal * weight_a + b.diagonal * weight_b,
            a.across * weight_a + b.across * weight_b};
  }

  [[nodiscard]] SCREE_INLINE Real mean() const {
    return (diagonal.x + diagonal.y + diagonal.z) / 3;
  }

  /// A bound on its largest eigenvalue, once the tangents are scaled by their shorter step.
  [[nodiscard]] SCREE_INLINE Real stiffest() const {
    const Real tangent = larger_eigenvalue(diagonal.y, diagonal.z, square(across.z));
    const Real coupling = square(across.x) + square(across.y);
    return larger_eigenvalue(diagonal.x, tangent / tangent_mobility, coupling / tangent_mobility);
  }
};

/// An end's inverse mass and its mass-splitting factor.
template <class Real>
struct SplitMass {
  Real inverse_mass;
  Real factor;
};

struct FindStepLengths {
  Method method;
  float omega;
  SolverBodies bodies;
  ContactArrays arrays;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    const EndLanes<Real> ends = RowAccess<Real>::ends(arrays.slots, slot);
    if (arrays.levers.empty()) {
      for_spheres(slot, ends);
    } else {
      for_manifold(slot, ends);
    }
  }

 private:
  /// The step length, from a block's largest eigenvalue with mass splitting (`split`) and without
  /// (`alone`), and its `mean` one. Tasora and Anitescu's (`pgj`) is ω ÷ mean. Otherwise it is ω ÷
  /// split, but never longer than the one that solves a lone contact.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real step_of(Real split, Real alone, Real mean) const {
    const Real step = omega / (method == Method::pgj ? mean : max(split, omega * alone));
    return alone > 0 ? step : Real{} + 1;  // arbitrary if neither end can move
  }

  template <class Real>
  SCREE_INLINE void set_step(Index i, Real step) const {
    Constraint<Real> contact = arrays.constraints.template get<Real>(i);
    contact.step = step;
    arrays.constraints.set(i, contact);
  }

  /// Sets the step length for turning. `a` and `b` hold each end's inverse inertia × radius².
  template <class Real>
  SCREE_INLINE void set_turning_step(Index i, const SplitMass<Real>& a,
                                     const SplitMass<Real>& b) const {
    TurningConstraint<Real> turning = arrays.turnings.template get<Real>(i);
    const Real of_a = a.inverse_mass * square(turning.ratio_a);
    const Real of_b = b.inverse_mass * square(turning.ratio_b);
    turning.step = step_of(a.factor * of_a + b.factor * of_b, of_a + of_b, of_a + of_b);
    arrays.turnings.set(i, turning);
  }

  template <class Real>
  SCREE_INLINE void for_spheres(Index slot, const EndLanes<Real>& ends) const {
    const auto masses = [&](const Index* rows) SCREE_INLINE_LAMBDA {
      return Lanes<Real>::template collect<SplitMass>([&](Index lane) SCREE_INLINE_LAMBDA {
        return SplitMass<float>{bodies.masses.inverse_masses[rows[lane]],
                                bodies.splitting_factors[rows[lane]]};
      });
    };
    const SplitMass<Real> a = masses(ends.a);
    const SplitMass<Real> b = masses(ends.b);
    const Real alone = a.inverse_mass + b.inverse_mass;
    set_step(slot, step_of(a.factor * a.inverse_mass + b.factor * b.inverse_mass, alone,
                           alone * ((1 + 2 * tangent_mobility) / 3)));
    if (arrays.turnings.empty()) return;
    set_turning_step<Real>(slot, {a.inverse_mass * spin_mobility, a.factor},
                           {b.inverse_mass * spin_mobility, b.factor});
  }

  template <class Real>
  struct End {
    InverseMass<Real> mass;
    Real factor;

    [[nodiscard]] SCREE_INLINE SplitMass<Real> of_spin() const {
      return {largest_row_sum(mass.spin), factor};
    }
  };

  template <class Real>
  SCREE_INLINE void for_manifold(Index slot, const EndLanes<Real>& ends) const {
    const auto masses = [&](const Index* rows) SCREE_INLINE_LAMBDA {
      return Lanes<Real>::template collect<End>([&](Index lane) SCREE_INLINE_LAMBDA {
        return End<float>{bodies.inverse_mass(rows[lane]), bodies.splitting_factor(rows[lane])};
      });
    };
    using Block = DelassusBlock<Real>;
    const End<Real> a = masses(ends.a);
    const End<Real> b = masses(ends.b);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const LeverArms<Real> levers = arrays.levers.template get<Real>(i);
      const Vec3<Vec3<Real>> axes = axes_about(arrays.constraints.template get<Real>(i).normal);
      const Block of_a = Block::of(a.mass, levers.a, axes);
      const Block of_b = Block::of(b.mass, levers.b, axes);
      const Block alone = Block::sum(of_a, Real{} + 1, of_b, Real{} + 1);
      set_step(i, step_of(Block::sum(of_a, a.factor, of_b, b.factor).stiffest(), alone.stiffest(),
                          alone.mean()));
      if (!arrays.turnings.empty()) set_turning_step(i, a.of_spin(), b.of_spin());
    }
  }
};

}  // namespace scree
