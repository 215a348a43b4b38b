// One front's part in factoring a mechanism's Delassus operator W = J Φ Jᵀ as L D Lᵀ, where Φ is
// the mobility of its bodies.
//
// W is dense among all joints of one body, but that part of it has rank six. So a front keeps, in
// place of the rows that come after its own, the six coordinates of each body that those act on:
//
//   ⎡ J Φ Jᵀ   J Φ ⎤   J: its own rows
//   ⎣ Φ Jᵀ      Φ  ⎦   Φ: the mobility of its children's handles, and of its lone bodies
//
// Eliminating its rows leaves, in the lower right, the mobility of the new subassembly's handles.
// This is the assembly of Featherstone, "A Divide-and-Conquer Articulated-Body Algorithm for
// Parallel O(log(n)) Calculation of Rigid-Body Dynamics", done as a multifrontal factorisation.
// The pivots are those of W itself, so a body may be immovable in some directions, and a
// redundant row shows as a small pivot.
#pragma once

#include "kernels/device/packed.hpp"
#include "kernels/joints/double6.hpp"
#include "kernels/joints/rows.hpp"

namespace scree {

struct FrontState {
  bool is_stale = true;     ///< whether it has to be factored anew
  bool has_bounds = false;  ///< whether any of its rows can change its Hold
};

/// Views of the mechanisms that a rank solves.
struct MechanismArrays {
  Span<const MechanismRows> mechanisms;
  Span<const Index> members;
  Span<const Index> levels;
  Span<const Front> fronts;
  Span<const Index> handles;
  Span<const JointRows> joints;
  Span<FrontState> front_states;
  Span<double> factors;
  Span<double> inverses;  ///< as large as `factors`, if any row has a lag or needs its mobility

  // One for each row.
  Span<const JointRow> rows;
  Span<const double> diagonal;  ///< of W
  Span<RowLaw> laws;
  Span<RowState> states;
  Span<double> goals;  ///< the target change of speed if it is held, else its impulse
  Span<double> unknowns;
  Span<double> mobilities;  ///< see `FrontalMatrix::invert`

  // One for each named body.
  Span<const SharedBody> bodies;
  Span<Double6> changes;  ///< of velocity
  Span<Double6> exerted;  ///< the impulse of the joints
};

/// The dense matrix of one front. Once it is factored, the column of each row holds 1 ÷ D on the
/// diagonal and L D below it. A row that is not held has 0 on the diagonal, and so does not affect
/// later rows.
class FrontalMatrix {
 public:
  SCREE_INLINE FrontalMatrix(const MechanismArrays& all, Index number)
      : all_(all), own_(all.fronts[number]) {}

  /// Factors the front. Its children must be factored first.
  SCREE_NOINLINE void factor(double least_pivot) const {
    // A relative regularisation, equal on all rows so that redundant ones share a load evenly.
    constexpr double give = 1e-10;
    assemble();
    const Index count = own_.row_count;
    for (Index i = 0; i < count; ++i) {
      const Index row = own_.first_row + i;
      double* own = column(i);
      RowState& state = all_.states[row];
      if (state.hold != Hold::held) {
        all_.mobilities[row] = own[i];
        own[i] = state.softening = 0;
        continue;
      }
      const double alone = all_.diagonal[row];
      const double pivot = own[i] + alone * give + all_.laws[row].compliance;
      const double least = alone * max(least_pivot, give);
      state.softening = alone * give + max(least - pivot, 0.0);
      own[i] = 1 / max(pivot, least);
      for (Index k = i + 1; k < own_.size(); ++k) {
        double* later = column(k);
        const double factor = -own[k] * own[i];
        for (Index l = k; l < count; ++l) later[l] += own[l] * factor;
        for (Index l = count; l < own_.size(); l += 6)
          (Double6::at(later + l) + Double6::at(own + l) * factor).put(later + l);
      }
    }
  }

  /// Forward substitution, after its children. It finds the impulses that would meet its rows'
  /// `goals` if no later row acted, and adds their effect to the `changes` of its handles.
  SCREE_INLINE void substitute_forwards(const double* goals) const {
    with_row_count([&](auto row_count) SCREE_INLINE_LAMBDA {
      const Index count = row_count;
      double* x = &all_.unknowns[own_.first_row];
      const double* goal = goals + own_.first_row;
      const JointRow* rows = &all_.rows[own_.first_row];
      const double* entries = column(0);
      const Index size = own_.size();
      for_joints(row_count,
                 [&](const JointRows& joint, Index first, Index end) SCREE_INLINE_LAMBDA {
                   const Double6 a = of_body(all_.changes, joint.bodies[0]);
                   const Double6 b = of_body(all_.changes, joint.bodies[1]);
                   SCREE_UNROLL
                   for (Index i = first; i < end; ++i) {
                     double left = goal[i] - total(products(Double6::at(&rows[i].on[0]), a) +
                                                   products(Double6::at(&rows[i].on[1]), b));
                     for (Index k = 0; k < i; ++k) left -= entries[k * size + i] * x[k];
                     const double inverse_pivot = entries[i * size + i];
                     x[i] = inverse_pivot == 0 ? goal[i] : left * inverse_pivot;
                   }
                 });
      for (Index h = 0; h < own_.handle_count; ++h) {
        Double6 change = all_.changes[handle(h)];
        SCREE_UNROLL
        for (Index i = 0; i < count; ++i)
          change = change + Double6::at(entries + i * size + count + 6 * h) * x[i];
        all_.changes[handle(h)] = change;
      }
    });
  }

  /// Back substitution, after its parent. It corrects those impulses for what the later rows have
  /// `exerted` on its handles, and exerts them too.
  SCREE_INLINE void substitute_backwards() const {
    with_row_count([&](auto row_count) SCREE_INLINE_LAMBDA {
      const Index count = row_count;
      double* x = &all_.unknowns[own_.first_row];
      const JointRow* rows = &all_.rows[own_.first_row];
      const double* entries = column(0);
      const Index size = own_.size();
      SCREE_UNROLL
      for (Index back = 0; back < count; ++back) {
        const Index i = count - 1 - back;
        const double* own = entries + i * size;
        Double2 by_handles{};
        for (Index h = 0; h < own_.handle_count; ++h)
          by_handles =
              by_handles + products(Double6::at(own + count + 6 * h), all_.exerted[handle(h)]);
        double change = total(by_handles);
        for (Index k = count - 1; k > i; --k) change += own[k] * x[k];
        x[i] -= change * own[i];
      }
      for_joints(row_count,
                 [&](const JointRows& joint, Index first, Index end) SCREE_INLINE_LAMBDA {
                   for (Index side = 0; side < 2; ++side) {
                     if (joint.bodies[side] == no_index) continue;
                     Double6 sum = all_.exerted[joint.bodies[side]];
                     SCREE_UNROLL
                     for (Index i = first; i < end; ++i)
                       sum = sum + Double6::at(&rows[i].on[side]) * x[i];
                     all_.exerted[joint.bodies[side]] = sum;
                   }
                 });
    });
  }

  /// Computes the front's part Z of W⁻¹ by Takahashi's recurrence, after its parent. In the
  /// coordinates of the handles, Z is Jᵀ W⁻¹ J over all later rows. It also sets each row's
  /// mobility: that which remains with all other held rows enforced, plus its own compliance if it
  /// is held.
  SCREE_NOINLINE void invert() const {
    for (Index i = own_.row_count; i-- > 0;) {
      const double* own = column(i);
      double hindered = 0;  // cᵀ Z c, for its column c of L D
      for (Index k = i + 1; k < own_.size(); ++k) {
        double sum = 0;
        for (Index l = i + 1; l < own_.size(); ++l) sum += inverse(k)[l] * own[l];
        hindered += sum * own[k];
        inverse(k)[i] = inverse(i)[k] = -sum * own[i];
      }
      inverse(i)[i] = own[i] + hindered * square(own[i]);
      double& mobility = all_.mobilities[own_.first_row + i];
      mobility = own[i] == 0 ? max(mobility - hindered, 0.0) : 1 / inverse(i)[i];
    }
    for (const Index child : own_.children) {
      if (child != no_index) hand_inverse_to(FrontalMatrix(all_, child));
    }
  }

 private:
  /// Where to read a body's mobility, as it is before this front's joints act.
  struct Port {
    Index body = no_index;
    const double* matrix = nullptr;  ///< the handle block of a child's matrix; null for a lone body
    Index size = 0;                  ///< of that child's matrix
    Index place = 0;                 ///< the index of its first coordinate in that block
  };

  template <Index value>
  struct Fixed {
    SCREE_INLINE constexpr operator Index() const { return value; }
  };

  /// Most fronts are one hinge or slide, with or without a drive. Their loops are unrolled.
  template <class Work>
  SCREE_INLINE void with_row_count(const Work& work) const {
    const bool is_one_joint = own_.end_joint - own_.first_joint == 1;
    if (is_one_joint && own_.row_count == 6) return work(Fixed<6>{});
    if (is_one_joint && own_.row_count == 5) return work(Fixed<5>{});
    work(own_.row_count);
  }

  /// Calls `work(joint, first, end)` for each joint, with its rows numbered within this front.
  template <Index count, class Work>
  SCREE_INLINE void for_joints(Fixed<count> /*count*/, const Work& work) const {
    work(all_.joints[own_.first_joint], 0, count);
  }
  template <class Work>
  SCREE_INLINE void for_joints(Index /*count*/, const Work& work) const {
    for (Index j = own_.first_joint; j < own_.end_joint; ++j) {
      const JointRows& joint = all_.joints[j];
      work(joint, joint.first_row - own_.first_row, joint.end_row - own_.first_row);
    }
  }

  SCREE_INLINE static Screw unit(int axis) {
    Screw screw;
    (axis < 3 ? screw.linear : screw.angular)[axis % 3] = 1;
    return screw;
  }
  SCREE_INLINE static Double6 of_body(Span<Double6> all, Index body) {
    return body == no_index ? Double6{} : all[body];
  }
  [[nodiscard]] SCREE_INLINE Index handle(Index h) const {
    return all_.handles[own_.first_handle + h];
  }
  [[nodiscard]] SCREE_INLINE const JointRow& row(Index i) const {
    return all_.rows[own_.first_row + i];
  }
  [[nodiscard]] SCREE_INLINE double* column(Index i) const {
    return &all_.factors[own_.first_entry + i * own_.size()];
  }
  [[nodiscard]] SCREE_INLINE double* inverse(Index i) const {
    return &all_.inverses[own_.first_entry + i * own_.size()];
  }
  /// The index of a body's first coordinate in the matrix, or `no_index` if it is not a handle.
  [[nodiscard]] SCREE_INLINE Index place_of(Index body) const {
    for (Index h = 0; h < own_.handle_count; ++h) {
      if (handle(h) == body) return own_.row_count + 6 * h;
    }
    return no_index;
  }

  [[nodiscard]] SCREE_INLINE Port port_of(Index body) const {
    for (const Index number : own_.children) {
      if (number == no_index) continue;
      const FrontalMatrix child(all_, number);
      const Index place = child.place_of(body);
      const Index corner = child.own_.row_count;
      if (place != no_index)
        return {body, child.column(corner) + corner, child.own_.size(), place - corner};
    }
    return {body};
  }

  SCREE_INLINE static bool are_coupled(const Port& a, const Port& b) {
    return a.matrix == b.matrix &&
           (a.matrix != nullptr || (a.body == b.body && a.body != no_index));
  }

  /// The change of velocity `at` one port, by an impulse `on` another.
  [[nodiscard]] SCREE_INLINE Double6 response(const Port& at, const Port& on,
                                              const Screw& impulse) const {
    if (!are_coupled(at, on)) return {};
    if (on.matrix == nullptr) return Double6::of(all_.bodies[on.body].mobility.response(impulse));
    const double* block = on.matrix + on.place * on.size + at.place;
    const auto part = [&](Index first, const Vec3d& by) SCREE_INLINE_LAMBDA {
      return Double6::at(block + first * on.size) * by.x +
             Double6::at(block + (first + 1) * on.size) * by.y +
             Double6::at(block + (first + 2) * on.size) * by.z;
    };
    return part(0, impulse.linear) + part(3, impulse.angular);
  }

  /// Fills the columns of its rows from the diagonal down, and the handles' corner.
  SCREE_INLINE void assemble() const {
    const Index count = own_.row_count;
    for_joints(count, [&](const JointRows& joint, Index first, Index end) {
      const Port ends[2] = {port_of(joint.bodies[0]), port_of(joint.bodies[1])};
      const auto felt = [&](const Port& at, Index i) SCREE_INLINE_LAMBDA {
        return response(at, ends[0], row(i).on[0]) + response(at, ends[1], row(i).on[1]);
      };
      for_joints(count, [&](const JointRows& other, Index other_first, Index other_end) {
        if (other_end <= first) return;
        const Port others[2] = {port_of(other.bodies[0]), port_of(other.bodies[1])};
        for (Index i = first; i < end; ++i) {
          const Double6 a = felt(others[0], i);
          const Double6 b = felt(others[1], i);
          for (Index k = max(i, other_first); k < other_end; ++k) {
            column(i)[k] = total(products(Double6::at(&row(k).on[0]), a) +
                                 products(Double6::at(&row(k).on[1]), b));
          }
        }
      });
      for (Index h = 0; h < own_.handle_count; ++h) {
        const Port at = port_of(handle(h));
        for (Index i = first; i < end; ++i) felt(at, i).put(column(i) + count + 6 * h);
      }
    });
    for (Index across = 0; across < own_.handle_count; ++across) {
      const Port on = port_of(handle(across));
      for (Index h = 0; h < own_.handle_count; ++h)
        copy_mobility(port_of(handle(h)), on, column(count + 6 * across) + count + 6 * h);
    }
  }

  SCREE_INLINE void copy_mobility(const Port& at, const Port& on, double* block) const {
    for (int axis = 0; axis < 6; ++axis, block += own_.size()) {
      if (!are_coupled(at, on)) {
        Double6{}.put(block);
      } else if (on.matrix != nullptr) {
        Double6::at(on.matrix + (on.place + axis) * on.size + at.place).put(block);
      } else {
        response(at, on, unit(axis)).put(block);
      }
    }
  }

  /// Calls `visit(k, screw)` for each row or coordinate k of this front that depends on the body's
  /// velocity v, as screw · v. These screws are the rows of a matrix T.
  template <class Visit>
  SCREE_INLINE void visit_shares(Index body, const Visit& visit) const {
    const Index place = place_of(body);
    for (int axis = 0; axis < 6 && place != no_index; ++axis) visit(place + axis, unit(axis));
    for_joints(own_.row_count, [&](const JointRows& joint, Index first, Index end) {
      for (Index side = 0; side < 2; ++side) {
        for (Index k = first; k < end && joint.bodies[side] == body; ++k) visit(k, row(k).on[side]);
      }
    });
  }

  /// Sets the handle block of the child's Z to Tᵀ Z T.
  SCREE_INLINE void hand_inverse_to(const FrontalMatrix& child) const {
    const Index corner = child.own_.row_count;
    for (Index across = 0; across < child.own_.handle_count; ++across) {
      for (Index h = 0; h < child.own_.handle_count; ++h) {
        double* block = child.inverse(corner + 6 * across) + corner + 6 * h;
        const Index size = child.own_.size();
        for (Index axis = 0; axis < 6; ++axis) Double6{}.put(block + axis * size);
        visit_shares(child.handle(across), [&](Index k, const Screw& share) {
          Double6 part;
          visit_shares(child.handle(h), [&](Index l, const Screw& other) {
            part = part + Double6::of(other) * inverse(k)[l];
          });
          for (int axis = 0; axis < 6; ++axis) {
            const double factor = (axis < 3 ? share.linear : share.angular)[axis % 3];
            (Double6::at(block + axis * size) + part * factor).put(block + axis * size);
          }
        });
      }
    }
  }

  const MechanismArrays& all_;
  const Front& own_;
};

}  // namespace scree
