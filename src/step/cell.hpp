// A periodic cell that deforms: its shape, and the flow and the drive of each step.
// docs/theory/cell-and-bonds.md has the method.
#pragma once

#include "src/step/cell_set.hpp"
#include "src/step/clock.hpp"
#include "src/step/interactions.hpp"

namespace scree {

/// It is the same on all ranks, and does nothing in a scene without a `[cell]`.
class DeformingCell {
 public:
  /// The model, the clock and the interactions must outlive it. A resumed run has one `saved`.
  DeformingCell(const Model& model, const Clock& clock, Interactions& interactions,
                std::span<const CellReport> saved);

  [[nodiscard]] bool is_on() const { return model_.scene.cell.has_value(); }
  [[nodiscard]] const CellReport& report() const { return report_; }

  /// Gives the rules the flow of the coming step. Throws a RunError if it cannot be taken.
  /// `kinetic_energy` is that of the grains, in J.
  void plan(Readings now, double kinetic_energy);
  [[nodiscard]] const CellDrive& drive() const { return drive_; }
  /// s: the longest step that suits that plan.
  [[nodiscard]] double step_limit() const { return step_limit_; }
  /// Throws a RunError if the step is far too long even so, and then gives the rules no flow.
  void require_small_strain();

  /// Deforms it by the step that has been solved, and gives the rules its new shape. `correction`
  /// is the rate of extension of the position correction.
  CellStrain advance(const CellLoad& load, const Vec3d& correction);

 private:
  [[nodiscard]] Triangular3d prescribed_rate(Readings midway) const;
  /// Pa: along each axis, or 0.
  [[nodiscard]] Vec3d held_stresses(Readings midway) const;
  /// 1/s: the fastest that a stress drives its axis.
  [[nodiscard]] double fastest_rate(double stress, double prescribed, double kinetic_energy) const;
  [[nodiscard]] double longest_step(double held) const;
  /// s: in which this stress moves a free grain by about its `diameter`.
  [[nodiscard]] double inertial_time(double stress, double diameter) const;
  void require_room() const;
  void take_shape(const CellShape& shape);

  const Model& model_;
  const Clock& clock_;
  Interactions& interactions_;
  double solid_volume_ = 0;
  double density_ = 0;  ///< kg/m³: the mean of the grains
  double inertia_ = 0;  ///< kg m²
  CellReport report_;
  Triangular3d planned_;
  CellDrive drive_;
  double step_limit_ = infinity;
};

}  // namespace scree
