// The periodic cell as a constraint set: it holds stresses by giving way to all contacts, after
// each sweep. kernels/solve/virial.hpp has the mechanics.
#pragma once

#include <memory>
#include <vector>

#include "kernels/solve/contact_set.hpp"
#include "kernels/solve/virial.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

/// What the cell asks of a step's solve, in the solver's units.
struct CellDrive {
  CellServo servo;
  double usual_virial = 1;  ///< no sound one is a hundred thousand times as large
  double usual_load = 0;    ///< m/s²: far more than the stress that it holds puts on any contact
  double least_impact_speed = 0;  ///< m/s
};

/// What the velocity pass has found.
struct CellLoad {
  Vec3d rate_change;    ///< 1/s: of its extension, from the planned one
  Triangular3d virial;  ///< of the contacts, the impacts and the grains' motion; it is symmetric
  std::uint64_t loaded_contacts = 0;
};

/// All that is not const is collective.
class CellSet final : public ConstraintSet {
 public:
  /// All of them must outlive it.
  CellSet(const RankContext& context, const NeighbourList& list,
          std::span<ContactSet* const> contacts);

  /// Before `prepare`, for a step with so many of those on all ranks.
  void aim(const CellDrive& drive, std::uint64_t contacts_and_grains);
  /// Before the velocity pass. The cell did not give way to them, but does so in that pass.
  void set_impacts(Span<const Impact> impacts);
  /// After it.
  [[nodiscard]] CellLoad load();
  /// 1/s: its response in the pass that has just ended.
  [[nodiscard]] Vec3d rate_change() const;

  void prepare(const SolverInput& /*input*/) override {}
  void find_step_lengths(const SolverInput& input) override;
  void follow(const Kinks& /*kinks*/, std::span<const Screw> /*of_named*/,
              std::span<const Screw> /*named_lags*/) override {}
  void aim_correction(const SolverInput& input, Span<const Row> rows,
                      Span<std::uint32_t> is_needed) override;
  void warm_start(Pass pass) override;
  [[nodiscard]] bool joins_all() const override { return !(servo_.yield == Vec3d{}); }
  void end_sweep() override;

 private:
  /// Leaves each set's in its place among the parts.
  template <bool is_whole>
  void sum_contacts();
  /// To the sum of the parts on all ranks.
  void respond();
  void respond_to(Span<const Virial> virial);

  RankContext context_;
  const NeighbourList& list_;
  std::span<ContactSet* const> contacts_;
  std::unique_ptr<Channel> channel_;
  CellServo servo_;
  double quantum_ = 1;
  VirialScale quanta_;
  std::vector<PackedArray<Branch>> memory_;
  std::vector<Packed<Branch>> branches_;  ///< of each set's slots
  Array<Virial> parts_;  ///< of each set, of the grains' motion, and of the impacts
  Array<Virial> total_;
  Array<CellResponse> response_;
};

}  // namespace scree
