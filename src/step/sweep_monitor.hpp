// Measures the convergence of a solve, on all ranks, while the device goes on working.
#pragma once

#include <span>

#include "comm/reduction.hpp"
#include "kernels/device/readback.hpp"
#include "kernels/solve/contact_set.hpp"
#include "src/step/increments.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// What to measure besides the residual.
struct MonitorRequest {
  bool of_load = false;
  /// If these two are set, checks whether any body is leaving its envelope.
  const SolverInput* input = nullptr;
  const RestitutionResult* restitution = nullptr;
};

/// The convergence measures of a sweep, over all ranks.
struct SweepMeasures {
  double residual = 0;  ///< m/s: the largest in the last sweep that measured
  double load = 0;      ///< m/s: see FindLargestLoad
  bool has_left_envelope = false;
};

class SweepMonitor {
 public:
  /// The bodies and the sets must outlive it.
  SweepMonitor(Device& device, const NamedBodies& named, std::span<ContactSet* const> contacts);

  /// Call before the sweep that is to be measured.
  void clear() { bits_.clear(); }
  /// Where that sweep writes its largest squared residual, as the bits of a float.
  [[nodiscard]] Span<std::uint32_t> residual() { return bits_.write().part(residual_place, 1); }

  /// Queues the measurements of the present impulses and of the velocity increments in `rows`.
  void start(const MonitorRequest& request, Span<const Row> rows);
  /// Waits for the device, and adds the results to a reduction. `own_bodies` are the free named
  /// bodies that this rank solves.
  void add_to(Reduction& reduction, std::span<const Index> own_bodies);
  /// The results, once the reduction has finished.
  [[nodiscard]] SweepMeasures measures() const {
    return {root(squared_residual_), load_, envelope_exits_ != 0};
  }

 private:
  static constexpr Index residual_place = 0;
  static constexpr Index load_place = 1;
  static constexpr Index envelope_exit_place = 2;

  [[nodiscard]] bool has_named_left_envelope(std::span<const Index> own_bodies) const;

  Device& device_;
  const NamedBodies& named_;
  std::span<ContactSet* const> contacts_;
  MonitorRequest request_;
  Array<std::uint32_t> bits_;
  Readback<std::uint32_t> bits_on_host_;
  Readback<Row> named_rows_;

  double squared_residual_ = 0;
  double load_ = 0;
  std::uint64_t envelope_exits_ = 0;
};

}  // namespace scree
