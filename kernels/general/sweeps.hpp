// The general contacts' share of a sweep. It has one schedule, on the CPU and on the GPU.
#pragma once

#include "kernels/general/sweep_kernels.hpp"

namespace scree {

/// A sweep improves these contacts before the fast path begins, and adds their effect to each
/// zone's rows once that has written them. So a body sums its plain contacts first, and then these.
class GeneralSweeps {
 public:
  /// It keeps views of the contacts. `problem.yields` is left for it to fill in.
  GeneralSweeps(Device& device, const GeneralProblem& problem, const Contacts& contacts);

  [[nodiscard]] const GeneralProblem& problem() const { return problem_; }
  [[nodiscard]] const Array<Yield>& yields() const { return yields_; }
  [[nodiscard]] const Array<Row>& named_rows() const { return named_rows_; }
  [[nodiscard]] std::uint32_t residual_bits() const { return residual_.download_last(); }

  void load_impulses(const Array<Wrench>& wrenches);
  void store_impulses(Array<Wrench>& wrenches);

  void improve(const Sweep& sweep, const Array<Row>& rows);
  void add_to(Array<Row>& rows, Zone zone) const;
  /// `bodies` is one of EndGroup's.
  void add_to(Array<std::uint64_t>& sums, Index bodies) const;
  /// Lets the chosen named bodies give way to all the impulses on them.
  void move_named(const Array<Index>& chosen, const Array<Screw>& impulses);

  /// As `SweepSchedule::begin_push`, and to be called before it.
  bool begin_push(const Push& push, const Array<Row>& rows);

 private:
  [[nodiscard]] GeneralState state();
  [[nodiscard]] BodyRows with_named(const Array<Row>& rows) const {
    return {rows.read(), named_rows_.read(), zones_.size};
  }

  Device& device_;
  GeneralProblem problem_;
  Span<const Zone> zones_;
  Array<Yield> yields_;
  Array<Pair> pairs_;
  Array<Tile<Levers>> levers_;
  Array<Tile<Turning>> turnings_;
  Array<Tile<Iterate>> impulses_;
  Array<Tile<Iterate>> torques_;
  Array<Index> ends_;
  Array<Index> first_ends_;
  std::vector<Index> first_named_ends_;  ///< the host's copy of the last of those
  Array<Row> end_loads_;
  Array<Row> named_rows_;
  Array<std::uint32_t> residual_;
};

}  // namespace scree
