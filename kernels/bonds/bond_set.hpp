// The constraint set of bonds.
#pragma once

#include "kernels/bonds/bond_springs.hpp"
#include "kernels/solve/contact_set.hpp"

namespace scree {

/// The listed pairs of spheres that are cemented. Results see them as contacts that can pull.
class BondSet final : public ContactSet {
 public:
  /// The arrays and the contacts must outlive it.
  BondSet(Device& device, const Array<Member>& members, const Array<Pair>& listed,
          Contacts& contacts, Index tables)
      : ContactSet(device, contacts.sphere_wrenches, true),
        members_(members),
        listed_(listed),
        contacts_(contacts),
        broken_(Array<std::uint64_t>::zeros(device, tables)) {}

  ContactEnds choose() override;
  void fill(const SolverInput& input, const ContactArrays& arrays) const override;
  void follow(const VelocityJumps& jumps, std::span<const Screw> of_named,
              std::span<const Screw> named_lags) override;
  void set_up_correction(const SolverInput& input, Span<const Row> rows,
                         Span<std::uint32_t> is_needed) override;
  /// Also breaks the bonds that have failed.
  void keep_impulses() override;

  // Before the velocity pass, and after its warm start.
  /// See FindStiffestBond.
  void raise_stiffness(Span<std::uint32_t> largest) const;
  void load_beams();
  // After that pass.
  /// See StrainBeams.
  void strain_beams(bool is_exact, Span<const Row> rows);
  /// See FindLargestLoadChange.
  void raise_load_change(Span<std::uint32_t> largest) const;
  /// The number of bonds of each table that have broken on this rank since the last call.
  [[nodiscard]] std::vector<std::uint64_t> take_broken();

 private:
  [[nodiscard]] Extras extras_for(const SolverInput& input) override;
  [[nodiscard]] BondSlots slots() const { return {arrays(), own_, step_}; }

  const Array<Member>& members_;
  const Array<Pair>& listed_;
  Contacts& contacts_;
  Array<BondSprings> springs_;
  Span<BondSprings> own_;  ///< a view of `springs_`
  float step_ = 0;
  Array<std::uint64_t> broken_;
};

}  // namespace scree
