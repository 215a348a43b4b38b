// The constraint sets of contacts: pairs of spheres, and manifolds of points with lever arms.
#pragma once

#include <vector>

#include "kernels/device/selection.hpp"
#include "kernels/solve/constraint_set.hpp"
#include "kernels/solve/slot_layout.hpp"
#include "kernels/solve/springs.hpp"
#include "kernels/solve/work.hpp"

namespace scree {

struct Preparation;
struct SetSweep;

/// A self-contained copy of one contact point of a pass.
struct ContactPointRows {
  Pair pair;
  Constraint<float> constraint;
  LeverArms<float> levers;
  TurningConstraint<float> turning;
  float cohesion = 0;
  Wrench impulse;
};

/// The base of all sets of contacts: the arrays that sweeps read, and the operations on them. The
/// arrays are filled in each step, in memory that is reused.
class ContactSet : public ConstraintSet {
 public:
  void prepare(const SolverInput& input) final;
  void find_step_lengths(const SolverInput& input) final;
  void follow(const VelocityJumps& jumps, std::span<const Screw> of_named,
              std::span<const Screw> named_lags) override;
  void set_up_correction(const SolverInput& input, Span<const Row> rows,
                         Span<std::uint32_t> is_needed) override;
  void warm_start(Pass pass) final;
  void sweep_tiles(const SweepRows& rows, IndexRange tiles, int thread) final;
  void improve(const SweepRows& rows, Zone zone) final;
  void sum_on_grains(const SweepRows& rows, const ZoneRows& zone, Span<Row> sums,
                     bool is_last) final;
  void sum_on_named(const Sweep& sweep, bool on_all, Span<std::uint64_t> sums) final;

  /// Leaves the velocity pass's impulses with the contacts, for the results and the next solve.
  virtual void keep_impulses();
  /// Zeroes the impulses of the present pass, but not those kept with the contacts.
  void clear_impulses();
  // For the coarse correction: see coarse_sums.hpp.
  void seed_impulses(const Vec3f& fall);
  void scale_impulses(Span<const float> changes);

  // For a scene with elastic contacts. The first two follow the warm start; see springs.hpp.
  void raise_phase(const SpringSettings& settings, Span<std::uint32_t> largest) const;
  void find_compliances(const SpringSettings& settings, Span<std::uint32_t> excess);
  [[nodiscard]] SpringWork spring_work(Span<const Member> members, Span<const Row> rows,
                                       double quantum) const;

  /// The work of its impulses. `rows` are the velocity changes due to the impulses of all sets.
  [[nodiscard]] ImpulseWork work(Span<const Member> members, Span<const Row> rows) const;
  /// See FindLargestLoad.
  void raise_load(Span<std::uint32_t> largest) const;
  /// Copies its points to the host, in the order of their numbers.
  [[nodiscard]] std::vector<ContactPointRows> describe() const;
  /// Sets the impulse of each point, in the order of `describe`.
  void assign(std::span<const Wrench> impulses);
  /// Frees its memory until the next step.
  void release() { memory_ = {}; }

  /// Writes all but the step lengths and the impulses, for the slots of these arrays.
  virtual void fill(const SolverInput& input, const ContactArrays& arrays) const = 0;
  [[nodiscard]] const ContactEnds& ends() const { return ends_; }
  [[nodiscard]] const ContactArrays& arrays() const { return arrays_; }
  [[nodiscard]] Index slot_count() const { return memory_.layout.size(); }
  [[nodiscard]] Wrenches<const Vec3f> wrenches() const { return wrenches_.read(); }

 protected:
  /// Which of the optional ContactArrays its slots have.
  struct Extras {
    bool turnings = false;
    bool cohesions = false;
    bool restitutions = false;
    bool springs = false;
    bool beams = false;
  };

  /// `is_central` says that the normals pass through the centres of the grains.
  ContactSet(Device& device, WrenchArray& wrenches, bool is_central)
      : device_(device), wrenches_(wrenches), is_central_(is_central) {}
  /// Makes a set for a subset of the contacts of `whole`.
  ContactSet(Device& device, const ContactSet& whole)
      : ContactSet(device, whole.wrenches_, whole.is_central_) {}

  [[nodiscard]] Device& device() const { return device_; }
  /// Which optional arrays it needs. Called once its slots are laid out.
  [[nodiscard]] virtual Extras extras_for(const SolverInput& input);
  [[nodiscard]] Preparation preparation(const SolverInput& input,
                                        const ContactArrays& arrays) const;
  /// Takes these as the step's contacts, and returns them.
  ContactEnds adopt(const ContactEnds& ends, Span<const std::uint8_t> manifold_sizes = {}) {
    manifold_sizes_ = manifold_sizes;
    return ends_ = ends;
  }

 private:
  struct Memory {
    SlotLayout layout;
    PackedArray<Constraint> constraints;
    PackedArray<Iterate> impulses;
    PackedArray<Single> gaps;
    PackedArray<LeverArms> levers;
    PackedArray<TurningConstraint> turnings;
    PackedArray<Iterate> torques;
    PackedArray<Cohesion> cohesions;
    PackedArray<Single> restitutions;
    PackedArray<Forcing> forcings;
    PackedArray<Spring> springs;
    PackedArray<Compliance> compliances;
    PackedArray<Beam> beams;
    Flags named_flags;
    Array<Index> named_slots;
    Array<Index> free_slots;
    Flags border_flags;
    Array<Index> border_slots;
  };

  [[nodiscard]] Index elastic_slots() const { return arrays_.springs.empty() ? 0 : slot_count(); }
  void list_slots(const SolverInput& input);
  [[nodiscard]] ContactArrays arrays_for(const Sweep& sweep) const;
  [[nodiscard]] SetSweep sweep_of(const SweepRows& rows) const;
  /// Calls `visit(number)` for each point, in order.
  template <class Visit>
  void visit_numbers(const Visit& visit) const;

  Device& device_;
  WrenchArray& wrenches_;
  bool is_central_;
  ContactEnds ends_;
  Span<const std::uint8_t> manifold_sizes_;
  Memory memory_;
  // The three lists of slots in `memory_`, pending from `prepare` until `find_step_lengths`.
  PendingSelection named_selection_;
  PendingSelection free_selection_;
  PendingSelection border_selection_;
  ContactArrays arrays_;
  Span<const Sphere> spheres_;
  Span<const SharedBody> named_;
  Vec3d cell_mobility_;
};

/// The contacts between spherical grains that are not bonded.
class SpherePairSet final : public ContactSet {
 public:
  /// `listed` and `contacts` must outlive it.
  SpherePairSet(Device& device, const Array<Pair>& listed, Contacts& contacts)
      : ContactSet(device, contacts.sphere_wrenches, true), listed_(listed), contacts_(contacts) {}

  ContactEnds choose() override;
  void fill(const SolverInput& input, const ContactArrays& arrays) const override;

 private:
  const Array<Pair>& listed_;
  const Contacts& contacts_;
};

/// The manifolds for which a slot of `points` points is the smallest that fits.
class ManifoldSet final : public ContactSet {
 public:
  /// The value of `points` for spheres on named bodies, where each point has a slot of its own.
  static constexpr Index of_spheres = 0;

  /// The contacts must outlive it.
  ManifoldSet(Device& device, Contacts& contacts, Index points)
      : ContactSet(device, list_for(contacts, points).wrenches, points == of_spheres),
        contacts_(list_for(contacts, points)),
        points_(points),
        chosen_(points == of_spheres ? each_ : contacts.manifolds[points / 2]) {}

  ContactEnds choose() override;
  void fill(const SolverInput& input, const ContactArrays& arrays) const override;

 private:
  static PointContacts& list_for(Contacts& contacts, Index points) {
    return points == of_spheres ? contacts.walls : contacts.shapes;
  }

  const PointContacts& contacts_;
  Index points_;
  Array<Index> each_;  ///< 0, 1, 2 and so on
  const Array<Index>& chosen_;
};

struct DescribeContacts {
  ContactArrays arrays;
  Span<ContactPointRows> described;  ///< by number

  SCREE_INLINE void operator()(Index slot) const {
    for (Index k = 0; k < arrays.points && arrays.slots.sources[slot].is_original(); ++k) {
      if (arrays.number(slot, k) == no_index) return;
      const Index i = arrays.point(slot, k);
      const Constraint<float> contact = arrays.constraints.get(i);
      const bool turns = !arrays.turnings.empty();
      described[arrays.number(slot, k)] = {
          arrays.slots.pair(slot),
          contact,
          arrays.levers_of(i),
          turns ? arrays.turnings.get(i) : TurningConstraint<float>{},
          arrays.cohesions.empty() ? 0 : arrays.cohesions.get(i).pull,
          {arrays.impulses.get(i).impulse, turns ? arrays.torques.get(i).impulse : Vec3f{}}};
    }
  }
};

}  // namespace scree
